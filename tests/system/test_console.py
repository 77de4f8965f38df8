"""The real console on a real display: starting, recording and stopping as an operator would."""

import json
import os
import signal

import numpy as np
import pytest
import tifffile
from facility import exported_ids
from harness import eventually
from operating import end_recording, grab, saved
from pattern import pattern_frame


def archiver_pid(desktop):
    return desktop.consumer_status("main", "archive")["pid"]


def test_a_whole_shift(desktop):
    console = desktop.console()
    console.choose("Profile", "slow")
    console.fill("Slots", 16)
    console.click("Check")
    console.see("NO-GO: .*pre-trigger")
    console.click("Start")
    console.see("The check says no-go")
    console.click("Cancel")
    console.fill("Slots", 20000)
    console.click("Check")
    console.see("GO$")
    console.click("Start")
    console.see("State: RUNNING")

    # A triggered shot, reviewed from its time zero and exported between the marks.
    desktop.until_published("main", 200)
    console.fill("Note", "-first 'try' $HOME")
    console.click("Arm")
    console.see(r"State: ARMED \(Shot 0001")
    desktop.until_published("main", desktop.ring_status("main")["published"] + 150)
    console.click("Trigger")
    console.tab("Shots")
    console.see_row("Recordings", r"shot-0001 . complete.*-first 'try' \$HOME")
    console.click("Review")
    console.see("Shot 0001: complete")
    zero = int(console.see(r"\d+ of \d+ +t = \+").name.split()[0])
    console.press("comma", "i")
    console.see(rf"{zero - 1} of \d+ +t = −")
    console.press("period", "period", "period", "o")
    console.see(rf"{zero + 2} of ")
    console.click("Export this…")
    console.click("Start export")
    console.see_row("Exports", "done, 4 frames")
    marked = exported_ids(desktop, desktop.shots / "shot-0001")[zero - 1 : zero + 3]
    np.testing.assert_array_equal(
        tifffile.imread(desktop.shots / "shot-0001.tif"),
        [pattern_frame(frame, 96, 64) for frame in marked],
    )
    console.tab("Live")

    # The archiver dies: the alarm stays, through later news, until it is acknowledged.
    console.click("Record")
    console.see(r"State: RECORDING \(Shot 0002")
    os.kill(archiver_pid(desktop), signal.SIGKILL)
    console.tab("Events")
    console.see_row("Events", r"NEW ALARM.*archive \(pid \d+\) died")
    console.see_row("Events", "NEW ALARM.*shot-0002.*cut off")
    console.see_row("Consumers", r"^archive \| died")
    console.see("2 ALARMS")
    console.click("Show all")
    console.click("Acknowledge all")
    eventually(lambda: not console.find(r"(\d+ )?ALARM"), "the alarms clearing")

    # No single click, and no double click, ends a recording.
    console.click("Record")
    console.see(r"State: RECORDING \(Shot 0003")
    archiver = archiver_pid(desktop)
    for stray in ("Stop", "End", "End"):
        console.click(stray)
        console.see("Shot 0003 is recording")
    console.click("Keep going")

    # The console dies, and the next one finds everything as it was.
    settings = desktop.folder / ".config/ringside/console.json"
    eventually(lambda: json.loads(settings.read_text())["slots"] == 20000)
    console.process.kill()
    at_death = desktop.ring_status("main")["published"]
    console = desktop.console()
    console.see(r"State: RECORDING \(Shot 0003")
    assert archiver_pid(desktop) == archiver
    assert console.field("Slots").text() == "20000"
    end_recording(console)
    console.tab("Shots")
    console.see_row("Recordings", "shot-0003 . complete")
    ids = exported_ids(desktop, desktop.shots / "shot-0003")
    assert ids == list(range(ids[0], ids[-1] + 1)) and ids[0] < at_death < ids[-1]
    console.click("Report")
    eventually((desktop.shots / "shot-0003.html").exists)

    console.press("ctrl+q")
    console.see(r"Closing leaves running: main \(grabber, sync\)")
    console.click("Close the console")
    assert "still running: main (grabber, sync)" in console.process.wait(timeout=30).stderr
    assert desktop.consumer_status("main", "sync")["missed"] == 0


def test_it_follows_a_grabber_that_stalls_dies_and_comes_back_at_another_size(desktop):
    grabber = grab(desktop, ring="east")
    console = desktop.console()
    console.see("96×64 Mono8$")
    grabber.signal(signal.SIGSTOP)
    console.see(r"Picture: STALE, \d+ s old")
    grabber.kill()
    console.see("State: GRABBER LOST")
    console.see(".*ALARM.*east: the grabber died")
    console.click("Save last")
    saved(console, "shot-0001")

    grab(desktop, "--size", "50x40", "--format", "Mono12p", ring="east")
    console.see("State: RUNNING")
    console.see("50×40 Mono12p$")

    # A run of the same size repaints the surround too, which is another colour with no picture.
    desktop.run("stop", "--ring", "east")
    grab(desktop, "--size", "50x40", "--min-consumers", 1, ring="east", until=0)
    console.see("Waiting for the first frame")
    desktop.start("sync", "--ring", "east", "--wait", "futex")
    x, y, *_ = console.see("Picture").extents()
    eventually(lambda: desktop.screenshot().getpixel((x, y)) == (10, 12, 15), "a dark surround")

    grab(desktop, ring="west").kill()
    console.see("Ring west, GRABBER LOST, 1 alarm")


def test_a_view_only_console_can_change_nothing(desktop):
    grab(desktop)
    console = desktop.console("--view-only")
    console.see("State: RUNNING")
    for label in ("Check", "Start", "Stop", "Start sync", "Record", "Arm", "Save last"):
        assert not console.see(f"{label}$", "push button").enabled(), label
    console.press("shift+F5", "F6", "F7", "F9", "ctrl+y", "ctrl+q")
    console.process.wait(timeout=30)
    status = desktop.ring_status("main")
    assert status["alive"] and {c["name"] for c in status["consumers"]} <= {"console"}
    assert not desktop.shots.exists()
    assert not (desktop.folder / ".config/ringside/console.json").exists()


def test_the_shortest_path_starts_the_pattern_and_sync_and_any_consumer_can_be_stopped(desktop):
    console = desktop.console()
    console.choose("Profile", "slow")
    console.click("Start the test pattern")
    console.see_row("Consumers", r"^sync \|")
    console.see("Legend: sync p50, sync p99, sync max")
    console.click_row("Consumers", "sync")
    console.click("Stop consumer")
    eventually(lambda: not desktop.consumer_status("main", "sync"))
    console.click("Options…")
    console.choose("Sync wait", "futex")
    console.click("Done")
    console.click("Start sync")
    console.see_row("Consumers", r"^sync \| \w+ \| ordered \| futex")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ((), 1, "no display"),
        (("--ring", "a/b"), 2, "a/b"),
        (("--demo", "--view-only"), 2, "--view-only"),
        (("nowhere",), 2, "nowhere"),
    ],
)
def test_what_cannot_open_gets_one_sentence(ringside, words, status, cause):
    assert cause in ringside.refuses("console", *words, status=status, env={})
