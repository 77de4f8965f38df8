"""What the console can be given: files, profiles, cameras, cuts and other hosts."""

import re
import shutil
import socket
import subprocess
import tomllib

import numpy as np
import pytest
import tifffile
from facility import exported_ids, pull, serve
from footage import noise
from harness import eventually
from operating import end_recording, frozen_frame, grab, pointed
from pattern import pattern_frame


def test_a_file_is_replayed_recorded_and_exported_with_its_pixels_intact(desktop):
    source = noise((7, 64, 96), "<u2")
    path = desktop.folder / "my <b>clip & co.tif"
    tifffile.imwrite(path, source, photometric="minisblack")
    (desktop.folder / ".config/ringside/profiles/paced.toml").write_text("rate = 200\n")

    console = desktop.console()
    console.choose("Source", "A file")
    console.type_into_dialog("Replay a file", path)
    console.see("TIFF stack, 7 frames")
    console.choose("Profile", "paced")
    console.fill("Slots", 4000)
    console.see(r"4,000 slots: 47\.\d MiB, 20 s")
    console.click("Start")
    console.see("State: RUNNING")
    console.see_row("Consumers", r"^sync \| (ok|late)")
    assert desktop.ring_status("main")["slots"] == 4000

    console.click("Record")
    end_recording(console)
    console.see(r"State: RUNNING \(Not recording")
    console.click("Stop")
    console.see("State: STOPPED")
    console.tab("Shots")
    console.see_row("Recordings", "shot-0001 . complete")
    console.click("Export…")
    console.choose("Format", "NumPy")
    console.click("Start export")
    console.see_row("Exports", "done")

    ids = np.array(exported_ids(desktop, desktop.shots / "shot-0001"))
    assert len(ids) > 0
    np.testing.assert_array_equal(np.load(desktop.shots / "shot-0001.npy"), source[ids % 7])
    console.press("ctrl+q")
    assert console.process.wait(timeout=30).stderr == ""


def test_a_dropped_recording_is_reviewed_and_a_dropped_file_becomes_the_source(desktop):
    grab(desktop)
    desktop.run("save", "--last", "1s", "--out", desktop.shots / "kept", status=None)
    desktop.run("stop")
    desktop.run("export", desktop.shots / "kept", desktop.shots / "clip.tif", status=None)
    console = desktop.console()
    # The console's own file dialog stands in for a file manager.
    console.press("ctrl+o")
    console.carry(console.cell("Files", "kept"), console.see("State: "))
    console.see("Kept: ")
    console.tab("Live")
    console.carry(console.cell("Files", "clip.tif"), console.field("Note"))
    console.see("TIFF stack, ")


def test_an_edited_profile_runs_and_a_failed_start_shows_the_commands_own_sentence(desktop):
    console = desktop.console()
    console.click("Edit the profile")
    console.fill("Profile name", "wide")
    console.fill("Width", 320)
    console.fill("Rate", 50)
    console.click("Save profile")
    console.see("320×200 Mono8 at 50 fps")

    console.fill("Slots", 99_000_000)
    console.point("Start$", "push button")
    line = "ringside grab --ring main --source pattern --profile wide --slots 99000000"
    eventually(lambda: console.field("Command line").text().startswith(line))
    sentence = desktop.run(*line.split()[1:], "--json", status=None).json["error"]
    console.click("Start")
    console.see(".*ALARM.*" + re.escape(sentence.replace("--slots", "“Slots”")))

    console.fill("Slots", 100)
    console.click("Start")
    console.see(r"Camera: .* \(Camera · 320×200 Mono8")


def test_a_camera_is_found_on_request_and_its_exposure_changed_while_it_runs(desktop):
    simulator = shutil.which("arv-fake-gv-camera-0.8")
    if not simulator:
        pytest.skip("arv-fake-gv-camera-0.8 is not installed")
    camera = [*desktop.inside, simulator, "--interface", "127.0.0.1"]
    with subprocess.Popen(camera, stdout=subprocess.DEVNULL) as plugged:
        try:
            console = desktop.console()
            console.choose("Source", "Look for cameras")
            console.see(".*cameras found: 1")
            console.choose("Source", "Aravis")
            console.click("Start")
            console.see("Accepted: .*ExposureTime")
            console.see("frame ")
            console.fill("Exposure", 1234)
            console.see("Accepted: .*ExposureTime = 1234")
            console.fill("Gain", 3)
            console.see("Accepted: .*Gain = 3")

            # The wheel is for the panel, unless the field has the focus.
            console.press("Escape")
            console.point("Exposure: ", "field")
            console.scroll(2)
            console.fill("Gain", 4)
            console.see("Accepted: .*ExposureTime = 1234.*Gain = 4")

            console.click("Features…")
            console.fill("Search features", "gainraw")
            console.click_row("Features", "GainRaw")
            console.fill("Feature value", "many")
            console.click("Set")
            console.see("The camera refuses GainRaw=many")
            console.click("Save the present settings")
            console.see("Saved as .*main-settings.toml")
            console.click("Done")

            # The editor starts from the camera as it is, and knows what it cannot be.
            console.click("Edit the profile")
            assert console.field("Exposure time").text() == "1234 µs"
            console.fill("Height", 9000)
            eventually(lambda: console.click("Save profile") or console.find("The camera's height"))
        finally:
            plugged.kill()


def test_cuts_are_shown_side_by_side_and_exported_by_stream(desktop):
    grab(desktop, "--min-consumers", 1, ring="top", until=0)
    grab(desktop, "--min-consumers", 1, "--size", "80x64", ring="side", until=0)
    desktop.start("relay", "--ring", "top,side", "--to", "cuts", "--align", "id", "--slots", 4000)
    console = desktop.console("--ring", "cuts")
    console.see(r"Camera: .* \(Camera · 2 streams: 96×64 Mono8, 80×64 Mono8")
    frame = frozen_frame(console)
    name, x, y, value = pointed(console, (0.6, 0.5))
    assert name == "side" and x < 40 and value == pattern_frame(frame, 80, 64)[y, x]

    console.click("Save last")
    console.tab("Shots")
    console.see_row("Recordings", r"shot-0001 .* [1-9][\d,]* frames")
    console.click("Export…")
    console.choose("Stream", "side")
    console.choose("Format", "NumPy")
    console.click("Start export")
    console.see_row("Exports", "shot-0001 . done")
    first = exported_ids(desktop, desktop.shots / "shot-0001/side")[0]
    exported = np.load(desktop.shots / "shot-0001-side.npy")
    np.testing.assert_array_equal(exported[0], pattern_frame(first, 80, 64))

    # A region drawn in review belongs to the stream that it is drawn on.
    console.point("Picture: REVIEW")
    console.press("g")
    desktop.xdotool("type", "0\n")
    console.click("New rectangle")
    console.drag("Picture: REVIEW", (0.7, 0.4), (0.8, 0.6))
    console.see(r"Frame 0 +region1.max \d")
    (drawn,) = desktop.folder.glob(".cache/ringside/regions/*.toml")
    (region,) = tomllib.loads(drawn.read_text())["region"]
    x, y, width, height = region["rect"]
    assert region["plane"] == "side"
    console.see(f"Frame 0 +region1.max {exported[0, y : y + height, x : x + width].max()} ")


def test_the_far_end_of_a_bridge_shows_as_remote(desktop):
    if not desktop.program.with_name("ringside-bridge").exists():
        pytest.skip("the bridge was not built")
    grab(desktop, ring="hall")
    server = serve(desktop, "hall")
    pull(desktop, server.address, "desk")
    archiver = desktop.start("archive", "--ring", "hall", "--out", "far", "--shot", 7)
    console = desktop.console("--ring", "desk")
    host = re.escape(socket.gethostname())
    console.see(rf"State: REMOTE RECORDING \(Shot 0007 on {host}")
    console.see(rf"Disk: \d.* \(Disk time on {host}")
    console.see_row("Consumers", rf"^archive @ {host} \| recording")
    archiver.kill()
    console.tab("Events")
    console.see_row("Events", f"NEW ALARM . desk .*archive @ {host} died")
    server.kill()
    console.see("State: NO LINK")
