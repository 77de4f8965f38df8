"""The programs of the last release work with today's, in both directions."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from binding import package_fixture  # noqa: F401
from harness import ROOT, eventually
from pattern import pattern_frame
from recordings import table, until_archiver
from shooting import agreed_verdict, arm, start_camera


@pytest.mark.parametrize("released_role", ["grab", "arm", "trigger", "sync and export"])
@pytest.mark.parametrize("swapped", [False, True])
def test_any_role_may_be_of_the_other_release(ringside, old, ring, released_role, swapped):
    def of(role):
        return old if (role == released_role) != swapped else ringside

    grabber = start_camera(of("grab"), ring)
    sync = of("sync and export").start("sync", "--ring", ring, "--wait", "futex", "--json")
    eventually(lambda: ringside.consumer_status(ring, "sync"))
    folder = arm(of("arm"), ring, "--pre", "20ms", "--post", "300ms").json["folder"]
    of("trigger").run("trigger", "--ring", ring)
    assert of("trigger").run("wait", "--ring", ring, "--json").json["complete"]
    of("sync and export").run("export", folder, "shot.npy")
    grabber.signal(signal.SIGTERM).wait()

    assert sync.wait().json["corrupt"] == 0
    ids = table(folder)["id"].tolist()
    assert ids == list(range(ids[0], ids[-1] + 1))
    frames = np.load(ringside.folder / "shot.npy")
    assert np.array_equal(frames, [pattern_frame(each, 32, 16) for each in ids])


@pytest.mark.parametrize("outcome", ["outside_run", "source_silent", "source_died", "too_few"])
def test_the_release_too_calls_an_incomplete_shot_incomplete(ringside, old, rs, ring, outcome):
    grabber = start_camera(ringside, ring)
    flags = ["--expect-frames", 500] if outcome == "too_few" else []
    flags += ["--timeout", "300ms"] if outcome == "source_silent" else []
    folder = arm(ringside, ring, "--post", "100ms", *flags).json["folder"]
    if outcome.startswith("source"):
        grabber.signal(signal.SIGSTOP)
    ringside.run("trigger", "--ring", ring, "--at", "-1h" if outcome == "outside_run" else "+0s")
    if outcome == "source_died":
        until_archiver(ringside, ring, "recording")
        grabber.kill()
    assert agreed_verdict(ringside, rs, None, folder)["outcome"] == outcome
    assert not old.run("verify", folder, "--json", status=3).json["complete"]


@pytest.mark.parametrize(
    ("flags", "number", "outcome"),
    [
        (["--post", "30ms"], None, "covered"),
        (["--post", "30ms", "--expect-frames", 500], None, "frames_lost"),
        (["--post", "1h"], signal.SIGTERM, "ended_early"),
        (["--post", "1h"], signal.SIGKILL, "source_died"),
    ],
)
def test_a_recording_of_the_release_keeps_its_verdict_and_its_words(
    ringside, old, rs, ring, flags, number, outcome
):
    grabber = start_camera(old, ring)
    folder = arm(old, ring, "--pre", "10ms", *flags).json["folder"]
    old.run("trigger", "--ring", ring)
    if number:
        until_archiver(old, ring, "recording")
        grabber.signal(number)
    said = agreed_verdict(ringside, rs, None, folder)
    then = old.run("verify", folder, "--json", status=None).json
    assert (said["complete"], said["verdict"]) == (then["complete"], then["verdict"])
    assert said["outcome"] == outcome


def test_a_program_built_against_the_release_runs_on_todays_library(
    ringside, released, bin_folder, ring, tmp_path
):
    source = ROOT / "docs/examples/project/first_consumer.cpp"
    linking = ["-L", released.lib, "-lringside", "-o", tmp_path / "consumer"]
    subprocess.run(["c++", "-std=c++20", "-I", released.include, source, *linking], check=True)
    grabber = ringside.start("grab", "--ring", ring, "--frames", 50, "--min-consumers", 1)
    todays = {"LD_LIBRARY_PATH": str(bin_folder.parent / "lib")}
    said = subprocess.check_output([tmp_path / "consumer", ring], env=todays, timeout=60)
    grabber.wait()
    assert [int(line.split()[0]) for line in said.splitlines()] == list(range(50))


def test_the_releases_python_package_reads_and_writes_todays_rings(ringside, released, ring):
    out = ringside.new_ring()
    code = f"""if True:
        import ringside
        with ringside.create("{out}", shape=(16, 32), dtype="uint8") as copies:
            copies.wait_for_consumers(1)
            for frame in ringside.attach("{ring}"):
                copies.write(frame.pixels)
    """
    ringside.start("grab", "--ring", ring, "--size", "32x16", "--frames", 50, "--min-consumers", 1)
    archiver = ringside.start("archive", "--ring", out, "--out", "rec", "--json")
    env = os.environ | {"PYTHONPATH": str(released.python)}
    subprocess.run([sys.executable, "-c", code], env=env, check=True, timeout=60)
    assert archiver.wait().json["written"] == 50
