"""The archiver and `verify`, as real processes, with the faults that a recording must survive."""

import shlex
import signal
import subprocess

import numpy as np
import pytest
from harness import eventually, ring_path
from pattern import pattern_frame
from recordings import flip_byte, frames, table, until_archiver

SMALL = ["--size", "64x48"]


def record(ringside, ring, *flags, count=100):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json", *flags)
    source = ["--rate", "max", "--frames", count, "--min-consumers", 1]
    ringside.run("grab", "--ring", ring, *SMALL, *source)
    return archiver


def assert_pattern(folder, width=64, height=48):
    """The recording holds the pattern's first frames; returns how many."""
    count = 0
    for count, (stamp, pixels) in enumerate(frames(folder), 1):
        assert stamp["id"] == count - 1
        if count % 20 == 1:
            assert np.array_equal(pixels, pattern_frame(count - 1, width, height))
    return count


def test_a_run_is_recorded_whole(ringside, ring):
    result = record(ringside, ring, count=3000).wait().json
    assert (result["written"], result["missed"], result["dropped"]) == (3000, 0, 0)
    assert (result["bytes"], result["end"]) == (3000 * 64 * 48, "finished")
    assert assert_pattern(ringside.folder / "rec") == 3000
    verdict = ringside.run("verify", "rec", "--json").json
    assert (verdict["frames"], verdict["complete"], verdict["end"]) == (3000, True, "finished")


def test_a_compressed_recording_exports_the_same_pixels(ringside, ring):
    result = record(ringside, ring, "--compress", "lz4", "--frames", 40).wait().json
    assert result["written"] == 40
    ringside.run("export", "rec", "out.npy")
    expected = [pattern_frame(id, 64, 48) for id in range(40)]
    assert np.array_equal(np.load(ringside.folder / "out.npy"), expected)


def test_a_byte_flipped_in_flight_and_one_on_disk_are_each_named(ringside, ring):
    checker = ringside.start("sync", "--ring", ring, "--json")
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json")
    source = ["--rate", "max", "--frames", 50, "--slots", 64, "--min-consumers", 3]
    grabber = ringside.start("grab", "--ring", ring, *SMALL, *source)
    until_archiver(ringside, ring, "recording")
    eventually(lambda: ringside.consumer_status(ring, "sync"))
    for consumer in (checker, archiver):
        consumer.signal(signal.SIGSTOP)
        stat = f"/proc/{consumer.pid}/stat"
        eventually(lambda stat=stat: " T " in open(stat).read())  # noqa: SIM115
    ringside.run("sync", "--ring", ring, "--name", "third")
    grabber.wait()
    place = ring_path(ring).read_bytes().index(pattern_frame(17, 64, 48).tobytes())
    flip_byte(ring_path(ring), place + 1000)
    for consumer in (checker, archiver):
        assert consumer.signal(signal.SIGCONT).wait(3).json["corrupt"] == 1
    assert "frame 17 is corrupt" in checker.stderr

    offset = int(table(ringside.folder / "rec")["offset"][33])
    flip_byte(ringside.folder / "rec/pixels-000000.bin", offset + 5)
    result = ringside.run("verify", "rec", "--json", status=3).json
    named = [(fault["frame_id"], fault["cause"]) for fault in result["faults"]]
    assert named == [(17, "in_flight"), (33, "on_disk")]
    assert (result["frames"], result["corrupt"], result["complete"]) == (50, 2, False)
    assert "frame id 33 (position 33" in ringside.run("verify", "rec", status=3).stdout


def test_a_killed_archiver_leaves_a_recording_that_opens_and_says_so(ringside, ring):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec")
    source = ["--rate", 500, "--slots", 20_000, "--min-consumers", 1]
    ringside.start("grab", "--ring", ring, *SMALL, *source)

    def written():
        return (ringside.consumer_status(ring, "archive") or {}).get("status", {}).get("written", 0)

    eventually(lambda: written() > 200)
    promised = written()
    archiver.kill()
    result = ringside.run("verify", "rec", "--json", status=3).json
    assert (result["end"], result["complete"], result["corrupt"]) == (None, False, 0)
    assert assert_pattern(ringside.folder / "rec") == result["frames"] >= promised


@pytest.mark.parametrize(
    ("reserve", "status", "end", "words"),
    [("0", 1, "failed", "no space left"), ("1MiB", 3, "stopped", "full down to its reserve")],
)
def test_a_full_disk_ends_the_recording_and_nothing_else(
    ringside, ring, reserve, status, end, words
):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode != 0:
        pytest.skip("this machine allows no mount namespace")
    (ringside.folder / "disk").mkdir()
    script = 'mount -t tmpfs -o size=3m tmpfs disk && "$@"; s=$?; cp -r disk/rec .; exit $s'
    flags = shlex.split(f"archive --ring {ring} --out disk/rec --reserve {reserve} --json")
    archiver = ringside.start(*flags, under=["unshare", "-rm", "sh", "-c", script, "sh"])
    checker = ringside.start("sync", "--ring", ring, "--json")
    source = ["--rate", 2000, "--slots", 20_000, "--min-consumers", 2]
    grabber = ringside.start("grab", "--ring", ring, *SMALL, *source)

    assert archiver.wait(status).json["end"] == end
    assert words in archiver.stderr
    grabber.signal(signal.SIGTERM).wait()
    assert checker.wait().json["missed"] == 0
    result = ringside.run("verify", "rec", "--json", status=3).json
    assert (result["end"], result["corrupt"]) == (end, 0)
    assert result["missing"] == archiver.json["missed"]
    assert (result["missing"] > 0) == (end == "failed")
    assert assert_pattern(ringside.folder / "rec") == archiver.json["written"] > 0


def test_each_run_gets_its_own_recording_with_follow(ringside, ring):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--follow", "--json")
    for number, size in ((1, "64x48"), (2, "32x16")):
        source = ["--size", size, "--rate", "max", "--frames", 30, "--min-consumers", 1]
        ringside.run("grab", "--ring", ring, *source)
        eventually(lambda number=number: archiver.stderr.count("waiting for the next") == number)
    assert archiver.signal(signal.SIGINT).wait().json["written"] == 60
    assert sorted(path.name for path in (ringside.folder / "rec").iterdir()) == [
        "run-0001",
        "run-0002",
    ]
    assert assert_pattern(ringside.folder / "rec/run-0002", 32, 16) == 30


def test_bad_input_is_refused_and_leaves_nothing(ringside, ring):
    used = ringside.folder / "used"
    used.mkdir()
    (used / "keep").write_text("mine")
    archive = ["archive", "--ring", ring, "--out"]
    assert "is not empty" in ringside.refuses(*archive, "used")
    assert "is a file" in ringside.refuses(*archive, "used/keep")
    assert "cannot record into" in ringside.refuses(*archive, "used/keep/rec")
    assert "cannot record into" in ringside.refuses(*archive, "/proc/rec")
    assert "KEY=VALUE" in ringside.refuses(*archive, "a/b", "--meta", "gas")
    assert "not a trigger" in ringside.refuses(*archive, "a/b", "--trigger", "mean")
    assert "a shot's frames" in ringside.refuses(*archive, "a/b", "--pre", "1s", "--worker-of", "g")
    assert "not a program" in ringside.refuses(*archive, "a/b", "--on-done", "echo hello")
    assert ring in ringside.refuses(*archive, "a/b", "--attach-timeout", "50ms", status=1)
    assert "is not a recording" in ringside.refuses("verify", "used")
    assert "there is no" in ringside.refuses("verify", "absent")

    waiting = ringside.start(*archive, "a/b")
    eventually((ringside.folder / "a/b").exists)
    waiting.signal(signal.SIGTERM).wait()
    assert [path.name for path in ringside.folder.rglob("*")] == ["used", "keep"]
