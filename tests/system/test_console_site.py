"""The console with several cameras: one site, one shot, and regions with limits."""

import json
import os
import signal
import tomllib

import numpy as np
import pytest
import tifffile
from harness import eventually
from operating import end_recording, grab

CAMERAS = ("wide", "divertor", "edge")


def tile(console, name):
    console.click_on(console.see(f"Tile {name}$"))
    console.see(f"Source of {name}$")


def verdicts(desktop, shot):
    """Each camera's, once the shot is whole."""
    folder = desktop.shots / shot

    def whole():
        found = {
            each.name: desktop.run("info", each, "--json", status=None).json
            for each in folder.glob("*/")
        }
        return found if found and all(each.get("complete") for each in found.values()) else None

    return eventually(whole, f"{shot} being complete")


def test_three_cameras_are_set_up_saved_tripped_and_brought_back(desktop):
    # One frame in 400 has a flash, which the 30 shown each second would nearly always miss.
    footage = np.full((400, 48, 64), 10, "u1")
    footage[399, 24, 32] = 250
    tifffile.imwrite(desktop.folder / "flash.tif", footage)
    tifffile.imwrite(desktop.folder / "other.tif", np.zeros((5, 20, 30), "u1"))
    (desktop.folder / ".config/ringside/profiles/paced.toml").write_text("rate = 200\n")

    console = desktop.console("--ring", "wide")
    for name, file in zip(CAMERAS, (None, "flash.tif", "other.tif"), strict=True):
        if file:
            console.press("ctrl+n")
            console.fill("Camera name", "no/good")
            console.click("Add")
            console.see('.*"no/good"')
            console.fill("Camera name", name)
            console.click("Add")
            console.see(f"Source of {name}$")
            console.choose("Source", "A file")
            console.type_into_dialog("Replay a file", desktop.folder / file)
        console.choose("Profile", "paced" if file else "slow")
        console.fill("Slots", 20000)
    console.fill("Pre", 0.1)
    console.fill("Post", 0.1)
    console.choose("Fire on", "a limit")
    console.click("Start all")
    console.see(r"State: RUNNING \(3 of 3 cameras")

    tile(console, "divertor")
    console.press("e")
    eventually(lambda: not console.find("Tile wide"))
    console.tab("Regions")
    console.click("Polygon")
    for corner in ((0.42, 0.3), (0.58, 0.3), (0.6, 0.7), (0.4, 0.7)):
        console.point("Picture", at=corner)
        desktop.xdotool("click", 1)
    console.press("Return")
    console.fill("Region name", "inner")
    console.see_row("Regions", r"^inner \| 10 ")
    console.fill("Limit", "hot")
    console.see("The limit is not a number")
    console.fill("Limit", 251)
    console.see("Limits: ok")
    console.see(r"Legend: inner.max \(counts\), limit 251")

    console.click("Arm")
    console.see(r"State: ARMED \(Shot 0001 · 3 of 3 cameras")
    console.click("Latch", "check box")
    console.fill("Limit", 200)
    console.see(r".*ALARM.*divertor: frame \d+ trips inner.max above 200 counts, at 250")
    console.see("Limits: TRIPPED")
    assert set(verdicts(desktop, "shot-0001")) == set(CAMERAS)
    console.fill("Limit", 251)
    console.click("Acknowledge")

    console.press("Escape", "e", "ctrl+shift+s")
    console.click("Save")
    site = desktop.folder / "site.toml"
    eventually(site.exists)
    saved = tomllib.loads(site.read_text())
    assert saved["shots"]["trigger"] == "limit" and tuple(saved["camera"]) == CAMERAS
    assert "inner" in (desktop.folder / saved["camera"]["divertor"]["sync"]["regions"]).read_text()

    # One fault is one alarm, and the camera comes back with its own file, not the last one chosen.
    os.kill(desktop.ring_status("divertor")["pid"], signal.SIGKILL)
    console.see(r"State: GRABBER LOST \(divertor")
    console.see("Limits: unknown")
    eventually(lambda: not desktop.consumer_status("divertor", "sync"))
    console.see(r"ALARM +\S+ +divertor: the grabber died")
    assert not console.see("Arm$", "push button").enabled()
    tile(console, "edge")
    tile(console, "divertor")
    console.click("Start")
    console.click("Discard them")
    console.see("64×48 Mono8$")
    console.see("Limits: ok")
    assert not console.find(r"\d ALARMS")

    # Record is one shot of all that are chosen, and the keyboard alone can end it.
    console.click("edge", "check box")
    console.click("Record")
    console.see(r"State: RECORDING \(Shot 0002 · 2 of 2 cameras · \d+ s · .* [KM]iB")
    console.press("shift+F6")
    console.see("Shot 0002 is recording on 2 cameras")
    console.press("shift+Tab", "Return")
    assert set(verdicts(desktop, "shot-0002")) == {"wide", "divertor"}

    # The file alone runs the same site.
    console.click("edge", "check box")
    console.press("ctrl+shift+F5")
    console.see(r"State: STOPPED \(3 of 3")
    console.process.kill()
    (desktop.folder / ".config/ringside/console.json").unlink()
    console = desktop.console("--site", site)
    console.click("Start all")
    console.see(r"State: RUNNING \(3 of 3 cameras")
    console.see("Limits: ok")
    assert console.field("Command line").text() == f"ringside up {site}"


def test_trigger_fires_every_ring_of_a_shot_that_was_armed_elsewhere(desktop):
    for ring in "abc":
        grab(desktop, ring=ring)
    desktop.run("arm", "--ring", "a,b,c", "--out", desktop.shots, "--post", "50ms")
    console = desktop.console("--ring", "b")
    console.see("State: ARMED")
    console.click("Trigger")
    assert set(verdicts(desktop, "shot-0001")) == set("abc")


@pytest.mark.parametrize("rings", ["a", "a,b"])
def test_it_arms_again_by_itself_and_a_refusal_costs_no_number(desktop, rings):
    for ring in rings.split(","):
        grab(desktop, ring=ring, until=50)
    console = desktop.console("--ring", rings)
    console.fill("Pre", 9999)
    console.click("Arm")
    console.see(".*ALARM.*too little for “pre”.*“Slots”")
    console.see(r"Shot: 0001 \(Next")
    console.fill("Pre", 0.01)
    console.fill("Post", 0.05)
    console.click("Arm")
    console.see(r"State: ARMED \(Shot 0001")
    console.click("End")
    console.click("Disarm it")
    console.see(r"Shot: 0001 \(Next")

    console.fill("Next shot", 50124)
    console.fill("Note", "only the first")
    console.click("Re-arm", "check box")
    console.click("Arm")
    for shot in (50124, 50125):
        console.see("State: ARMED")
        assert not console.field("Post").enabled()
        console.click("Trigger")
        eventually((desktop.shots / f"shot-{shot}").exists)
        desktop.run("wait", "--ring", rings, "--shot", shot, "--out", desktop.shots)
        console.see(f"Last: shot-{shot}, complete")
    console.tab("Shots")
    console.see_row("Recordings", r"shot-50124 .*\| only the first$")
    console.see_row("Recordings", r"shot-50125 .*\| $")
    console.see("State: ARMED")
    console.click("End")
    console.see(".* no other will be armed")
    console.click("Stop taking shots")
    console.see("State: RUNNING")


def test_a_stuck_consumer_is_an_alarm_and_can_be_forced_to_end(desktop):
    tifffile.imwrite(desktop.folder / "clip.tif", np.zeros((5, 20, 30), "u1"))
    desktop.start("grab", "--source", "clip.tif", "--loop", "--rate", 200, "--slots", 20)
    sync = desktop.start("sync", "--delivery", "holding", "--wait", "futex")
    console = desktop.console()
    console.see_row("Consumers", r"^sync \|")
    sync.signal(signal.SIGSTOP)
    console.see(".*ALARM.*sync holds the ring")
    console.click_row("Consumers", "sync")
    console.click("Stop consumer")
    console.click("Force it to end")
    sync.wait(-signal.SIGKILL)
    console.see("State: RUNNING")


def test_a_killed_armed_archiver_says_to_arm_again_and_stays_acknowledged(desktop):
    grab(desktop, until=200)
    console = desktop.console()
    console.click("Arm")
    console.see("State: ARMED")
    os.kill(desktop.consumer_status("main", "archive")["pid"], signal.SIGKILL)
    console.see(".*ALARM.*died while armed, so no trigger will be recorded: arm again")
    console.click("Acknowledge")
    console.see("No new alarms")
    console.press("ctrl+q")
    console.click("Close the console")
    console.process.wait()

    console = desktop.console()
    console.tab("Events")
    assert "NEW ALARM" not in console.see_row("Events", "died while armed")
    console.see("No alarms")
    console.click("Record")
    end_recording(console)


def test_the_demo_trips_a_limit_that_fires_a_shot_and_raises_no_other_alarm(desktop):
    console = desktop.console("--demo")
    console.see(r"State: ARMED \(Shot 0001 · 2 of 2")
    console.see(r"ALARM .*infrared: frame \d+ trips divertor.max above 1200 K")
    assert set(verdicts(desktop, "demo/shot-0001")) == {"main", "infrared"}
    assert not console.find(r"\d ALARMS")
    assert not (desktop.folder / ".config/ringside/console.json").exists()


def test_a_wrong_site_file_gets_its_line_and_what_was_typed_stays(desktop):
    (desktop.folder / "wrong.toml").write_text("[camera.a]\nslot = 4\n")
    settings = desktop.folder / ".config/ringside/console.json"
    settings.write_text(json.dumps({"ring": "mine"}))
    console = desktop.console()
    console.press("ctrl+shift+o")
    console.fill("Site file", "~/wrong.toml")
    console.click("Open")
    console.see(r".*wrong.toml:2: .*slot")
    assert console.field("Site file").text() == "~/wrong.toml"
    console.see("mine: NOT RUNNING")


def test_a_site_with_a_wrong_regions_file_still_opens_and_names_the_line(desktop):
    (desktop.folder / "hot.toml").write_text('[[region]]\nname = "hot"\nrekt = [0, 0, 8, 8]\n')
    (desktop.folder / "site.toml").write_text('[camera.a]\nregions = "hot.toml"\n')
    console = desktop.console("--site", desktop.folder / "site.toml")
    console.tab("Regions")
    console.see(r".*hot.toml:3: .*rekt")


@pytest.mark.parametrize("rearm", [False, True])
def test_a_camera_that_drops_out_of_an_armed_shot_is_marked_and_armed_again(desktop, rearm):
    for ring in "ab":
        grab(desktop, ring=ring, until=150)
    console = desktop.console("--ring", "a,b")
    if rearm:
        console.click("Re-arm", "check box")
    console.click("Arm")
    console.see(r"State: ARMED \(.*2 of 2")
    os.kill(desktop.consumer_status("b", "archive")["pid"], signal.SIGKILL)
    console.see("NOT ARMED")
    console.fill("Note", "typed while armed")
    console.click("Arm")
    console.see(r"State: ARMED \(.*2 of 2")
    console.click("Trigger")
    console.tab("Shots")
    console.see_row("Recordings", r"shot-0001\S* . complete, 2 cameras.*typed while armed")


def test_a_hung_archiver_and_a_stalled_measurer_are_never_shown_as_well(desktop):
    grab(desktop, "--overflow", "drop", until=150)
    console = desktop.console()
    console.click("Start sync")
    console.choose("Fire on", "a limit")
    console.click("Arm")
    console.see("No limit is watched on the chosen cameras")
    console.click("Arm anyway")
    console.see(r"State: ARMED \(No limit is watched")
    console.tab("Regions")
    console.click("Rectangle")
    console.press("Return")
    console.fill("Limit", 300)
    console.see(r"State: ARMED \(Shot 0001")

    measurer = desktop.consumer_status("main", "regions")["pid"]
    os.kill(measurer, signal.SIGSTOP)
    console.see(".*ALARM .*regions is seconds behind")
    console.see("Limits: unknown")
    os.kill(measurer, signal.SIGKILL)
    console.click("Start sync")
    console.see("Limits: ok")

    archiver = desktop.consumer_status("main", "archive")["pid"]
    console.click("Acknowledge")
    os.kill(archiver, signal.SIGSTOP)
    console.see("State: ARCHIVER HUNG")
    console.see(".*ALARM.*archive is armed but does not answer")
    os.kill(archiver, signal.SIGCONT)
    console.see("State: ARMED")
