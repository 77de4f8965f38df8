"""The real console on a real display, worked as an operator would."""

import csv
import json
import os
import re
import shutil
import signal
import socket
import subprocess

import numpy as np
import pytest
import tifffile
from desktop import Desktop, can_isolate
from facility import pull, serve
from footage import noise
from harness import eventually
from pattern import pattern_frame
from PIL import Image

SLOW_PROFILE = "width = 96\nheight = 64\nrate = 200\n"


@pytest.fixture
def desktop(bin_folder, tmp_path):
    if not (bin_folder / "ringside-console").exists():
        pytest.skip("the console was not built")
    if not can_isolate():
        pytest.skip("this user may not create the namespaces that keep other rings out of view")
    profiles = tmp_path / ".config/ringside/profiles"
    profiles.mkdir(parents=True)
    (profiles / "slow.toml").write_text(SLOW_PROFILE)
    with Desktop(bin_folder, tmp_path) as opened:
        opened.shots = tmp_path / "ringside-recordings"
        yield opened


def grab(desktop, *words, ring="main", until=1):
    process = desktop.start("grab", "--ring", ring, "--profile", "slow", "--slots", 20000, *words)
    desktop.until_published(ring, until)
    return process


def frame_ids(desktop, recording):
    table = desktop.folder / "frames.csv"
    desktop.run("export", recording, table, "--force")
    return [int(row["frame_id"]) for row in csv.DictReader(table.read_text().splitlines())]


def archiver_pid(desktop):
    return desktop.consumer_status("main", "archive")["pid"]


def pointed(console, at):
    """The stream's name, if any, and x, y and the value under the pointer."""
    console.point("State: ")
    eventually(lambda: not console.find(r".*x \d+ +y"))
    console.point("Picture", at=at)
    *name, _, x, _, y, _, value = console.see(r".*x \d+ +y \d+ +value").name.split()
    return (*name, int(x), int(y), int(value))


def frozen_frame(console):
    console.see("frame ")
    console.press("space")
    console.see("Picture: FROZEN")
    return int(console.see("frame ").name.split()[1].replace(",", ""))


def end_recording(console):
    console.see_row("Recordings", r"being written.* [1-9][\d,]* frames")
    console.click("End")
    console.click("End the recording")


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
    console.see_row("Consumers", r"^sync \| ok")
    assert desktop.ring_status("main")["slots"] == 4000

    console.click("Record")
    end_recording(console)
    console.see_row("Recordings", "shot-0001 . complete")
    console.see(r"State: RUNNING \(Not recording")
    console.click("Stop")
    console.see("State: STOPPED")
    console.click("Export…")
    console.choose("Format", "NumPy")
    console.click("Start export")
    console.see_row("Exports", "done")

    ids = np.array(frame_ids(desktop, desktop.shots / "shot-0001"))
    assert len(ids) > 0
    np.testing.assert_array_equal(np.load(desktop.shots / "shot-0001.npy"), source[ids % 7])
    console.press("ctrl+q")
    assert console.process.wait(timeout=30).stderr == ""


def test_a_question_outlasts_a_recording_unless_it_was_about_that_one(desktop):
    grab(desktop)
    console = desktop.console()

    def record():
        console.click("Record")
        console.see("State: RECORDING")

    def end_from_elsewhere():
        desktop.run("stop", "--consumer", "archive")
        console.see(r"State: RUNNING \(Not recording")

    record()
    console.click("End")
    console.see("Shot 0001 is recording")
    end_from_elsewhere()
    assert not console.find("End the recording")

    record()
    console.press("ctrl+q")
    console.see("Closing leaves running")
    end_from_elsewhere()
    console.click("Stay")

    record()
    console.click("Stop")
    console.see("Shot 0003 is recording")
    end_from_elsewhere()
    console.see("The recording has ended")
    record()
    console.see("Shot 0004 is recording. Stopping the source ends it")
    console.click("Stop the source")
    console.see("State: STOPPED")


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
    console.tab("Recordings")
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
    marked = frame_ids(desktop, desktop.shots / "shot-0001")[zero - 1 : zero + 3]
    np.testing.assert_array_equal(
        tifffile.imread(desktop.shots / "shot-0001.tif"),
        [pattern_frame(frame, 96, 64) for frame in marked],
    )
    console.click("Go live")

    # The archiver dies: the alarm stays, through later news, until it is acknowledged.
    console.click("Record")
    console.see(r"State: RECORDING \(Shot 0002")
    os.kill(archiver_pid(desktop), signal.SIGKILL)
    console.see(r".*ALARM.*archive \(pid \d+\) died")
    console.see_row("Consumers", r"^archive \| died")
    console.see_row("Recordings", "shot-0002 . .*cut off")
    console.see("2 ALARMS")
    console.click("Acknowledge")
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
    console.tab("Recordings")  # Which tab was saved depends on when the last one died.
    end_recording(console)
    console.see_row("Recordings", "shot-0003 . complete")
    ids = frame_ids(desktop, desktop.shots / "shot-0003")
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
    console.see_row("Recordings", r"shot-0001 .* [1-9][\d,]* frames")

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


def test_the_picture_tools_read_the_frame_as_recorded(desktop):
    grab(desktop)
    console = desktop.console()
    frame = frozen_frame(console)
    console.press("comma")
    console.see(f"frame {frame - 1:,} ")
    pixels = pattern_frame(frame - 1, 96, 64)

    console.press("t", "h")
    x, y, value = pointed(console, (0.45, 0.2))
    assert value == pixels[y, x] and x < 48 and y < 32

    console.fill("Black level", 0)
    console.fill("White level", 255)
    console.press("Escape", "ctrl+s")
    snapshot = eventually(lambda: next(desktop.folder.glob("snapshot-*.png"), None), "a snapshot")
    np.testing.assert_array_equal(np.asarray(Image.open(snapshot))[..., 0], pixels.T)

    console.press("l")
    console.drag("Picture", (0.5, 0.0), (0.5, 0.999))
    console.see("Legend: value along the line")
    for name in ("line.csv", "line.png", "line.pdf"):
        console.click("Save the right plot as PNG, PDF or CSV")
        console.type_into_dialog("Save the plot", desktop.folder / name)
        eventually((desktop.folder / name).exists)
    rows = csv.DictReader((desktop.folder / "line.csv").read_text().splitlines())
    assert [int(row["y"]) for row in rows] in (pixels[31].tolist(), pixels[32].tolist())
    assert len(Image.open(desktop.folder / "line.png").getcolors(1 << 20)) > 10
    assert (desktop.folder / "line.pdf").read_bytes().startswith(b"%PDF")


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(desktop):
    grab(desktop)
    console = desktop.console()
    frozen_frame(console)
    near, far = (0.4, 0.3), (0.6, 0.7)
    fitted = pointed(console, far)
    anchor = pointed(console, near)
    console.scroll(3)
    assert pointed(console, near) == anchor
    doubled = pointed(console, far)
    assert doubled[0] - anchor[0] == pytest.approx((fitted[0] - anchor[0]) / 2, abs=1)
    console.drag("Picture", near, far)
    assert pointed(console, far) == anchor
    console.press("f")
    assert pointed(console, far) == fitted
    console.press("1")
    console.see("100%$")
    assert pointed(console, (0.5, 0.5))[:2] == pytest.approx((48, 32), abs=1)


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
    console.carry(console.cell("Files", "clip.tif"), console.field("Note"))
    console.see("TIFF stack, ")


def test_panels_keep_a_handle_and_their_places(desktop):
    console = desktop.console()

    def button(panel, name):
        parts = console.see(panel + "$", "frame").shown_children()
        return next((part for part in parts if part.name == name), None)

    # Under a tab a panel needs no title bar; alone, it needs one to be moved by.
    assert not button("Recordings", "Float")
    for neighbour in (6, 7, 8):
        console.pick("View", neighbour)
    eventually(lambda: button("Recordings", "Float"), "a title bar")
    console.click_on(button("Contrast", "Close"))
    eventually(lambda: not console.find("Histogram"))
    console.press("ctrl+q")
    console.process.wait(timeout=30)

    console = desktop.console()
    assert not console.find("Histogram") and not console.find("Events$", "page tab")
    console.pick("View", 9)  # Reset the layout.
    console.see("Histogram")
    console.see("Events$", "page tab")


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
    console.see(".*ALARM.*" + re.escape(sentence))

    console.fill("Slots", 100)
    console.click("Start")
    console.see(r"Camera: .* \(Camera · 320×200 Mono8")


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


def test_the_demo_starts_the_pattern_and_sync_and_any_consumer_can_be_stopped(desktop):
    console = desktop.console("--demo")
    console.see_row("Consumers", r"^sync \|")
    console.see("Legend: sync p50, sync p99, sync max")
    console.click_row("Consumers", "sync")
    console.click("Stop consumer")
    eventually(lambda: not desktop.consumer_status("main", "sync"))
    console.click("Wait, core, priority…")
    console.choose("Sync wait", "futex")
    console.click("Done")
    console.click("Start sync")
    console.see_row("Consumers", r"^sync \| \w+ \| ordered \| futex")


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
    console.see_row("Recordings", r"shot-0001 .* [1-9][\d,]* frames")
    console.click("Export…")
    console.choose("Stream", "side")
    console.choose("Format", "NumPy")
    console.click("Start export")
    console.see_row("Exports", "shot-0001 . done")
    first = frame_ids(desktop, desktop.shots / "shot-0001/side")[0]
    exported = np.load(desktop.shots / "shot-0001-side.npy")
    np.testing.assert_array_equal(exported[0], pattern_frame(first, 80, 64))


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
    console.see(f".*ALARM.*desk: archive @ {host} died")
    server.kill()
    console.see("State: NO LINK")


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
