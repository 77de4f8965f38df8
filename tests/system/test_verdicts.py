"""What spoils a shot is named, and every command says the same of it."""

import os
import shutil
import signal
import subprocess

import numpy as np
import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from harness import eventually
from pipeline import TIME_WENT_BACK
from recordings import table, until_archiver
from shooting import agreed_verdict, arm, start_camera

BURSTS = """
    import os, time
    import numpy as np

    with ringside.create(RING, shape=(4, 4), dtype="uint8", overflow="drop") as ring:
        while True:
            if os.path.exists("burst"):
                os.unlink("burst")
                for _ in range(10):
                    ring.write(np.zeros((4, 4), "uint8"))
            if VOUCHES:
                ring.advance()
            time.sleep(0.005)
"""

SLOW_FLUSH = """
#include <sys/syscall.h>
#include <unistd.h>
int fdatasync(int file) {
  while (access("stall", F_OK) == 0) usleep(10000);
  return syscall(SYS_fdatasync, file);
}
"""


def start_bursts(ringside, ring, script, vouches):
    source = script(BURSTS.replace("VOUCHES", str(vouches)))
    eventually(lambda: ringside.ring_status(ring))
    return source


@pytest.mark.parametrize(("vouches", "outcome"), [(True, "covered"), (False, "end_unconfirmed")])
def test_a_silent_producer_proves_a_window_only_by_its_watermark(
    ringside, ring, rs, script, vouches, outcome
):
    start_bursts(ringside, ring, script, vouches)
    folder = arm(ringside, ring, "--trigger", "first-frame", "--post", "2s").json["folder"]
    (ringside.folder / "burst").touch()
    said = agreed_verdict(ringside, rs, ring, folder)
    assert (said["outcome"], said["frames"]) == (outcome, 10)


def test_a_producer_that_vouched_once_and_is_paused_proves_nothing(ringside, ring, rs, script):
    source = start_bursts(ringside, ring, script, vouches=True)
    folder = arm(ringside, ring, "--post", "50ms", "--timeout", "300ms").json["folder"]
    source.signal(signal.SIGSTOP)
    ringside.run("trigger", "--ring", ring)
    assert agreed_verdict(ringside, rs, ring, folder)["outcome"] == "source_silent"


@pytest.mark.parametrize(
    ("number", "outcome"), [(signal.SIGKILL, "source_died"), (signal.SIGTERM, "ended_early")]
)
def test_a_grabber_that_ends_inside_the_window(ringside, ring, rs, number, outcome):
    grabber = start_camera(ringside, ring)
    folder = arm(ringside, ring, "--pre", "10ms", "--post", "1h").json["folder"]
    ringside.run("trigger", "--ring", ring)
    until_archiver(ringside, ring, "recording")
    grabber.signal(number).wait(None)
    assert agreed_verdict(ringside, rs, None, folder)["outcome"] == outcome


def test_a_paused_grabber_delays_a_shot_and_spoils_nothing(ringside, ring, rs):
    grabber = start_camera(ringside, ring)
    folder = arm(ringside, ring, "--post", "100ms").json["folder"]
    grabber.signal(signal.SIGSTOP)
    ringside.run("trigger", "--ring", ring, "--at", "+50ms")
    ringside.run("wait", "--ring", ring, "--timeout", "400ms", status=1)
    grabber.signal(signal.SIGCONT)
    said = agreed_verdict(ringside, rs, ring, folder)
    assert (said["outcome"], said["frames"]) == ("covered", 100)


def test_a_trigger_from_before_the_run_is_not_a_complete_shot_of_nothing(ringside, ring, rs):
    start_camera(ringside, ring)
    folder = arm(ringside, ring, "--post", "10ms").json["folder"]
    ringside.run("trigger", "--ring", ring, "--at", "-1h")
    assert agreed_verdict(ringside, rs, ring, folder)["outcome"] == "outside_run"


def test_a_recording_whose_folder_is_gone_is_not_complete(ringside, ring):
    start_camera(ringside, ring)
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json")
    eventually((ringside.folder / "rec/pixels-000000.bin").exists)
    shutil.rmtree(ringside.folder / "rec")
    result = archiver.signal(signal.SIGTERM).wait(1).json
    assert not result["complete"] and "deleted" in result["error"]


def test_a_disk_that_is_slow_to_flush_raises_the_alarm_and_loses_nothing(ringside, ring, tmp_path):
    compiler = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "slow.so"]
    subprocess.run(compiler, input=SLOW_FLUSH, text=True, check=True)
    start_camera(ringside, ring)
    env = os.environ | {"LD_PRELOAD": str(tmp_path / "slow.so")}
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json", env=env)
    eventually((tmp_path / "rec/pixels-000000.bin").exists)
    (tmp_path / "stall").touch()
    eventually(lambda: "alarm: " in archiver.stderr and "disk" in archiver.stderr, "the alarm")
    (tmp_path / "stall").unlink()
    assert archiver.signal(signal.SIGTERM).wait().json["complete"]


def test_wait_gives_the_reason_of_a_failed_write(ringside, ring):
    start_camera(ringside, ring)
    words = ("--ring", ring, "--out", "shots", "--post", "1h")
    ringside.run("arm", *words, under=["prlimit", "--fsize=100000"])
    ringside.run("trigger", "--ring", ring)
    (said,) = ringside.run("wait", "--ring", ring, "--json", status=3).json["recordings"]
    assert "too large" in said["verdict"] and not said["complete"]


@pytest.mark.parametrize("name", ["recording.json", "index.bin"])
def test_a_file_that_cannot_be_read_is_not_an_empty_one(ringside, ring, name):
    start_camera(ringside, ring)
    ringside.run("archive", "--ring", ring, "--out", "rec", "--frames", 5)
    (ringside.folder / "rec" / name).chmod(0)
    as_root = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    under = as_root if os.geteuid() == 0 else []
    assert "permission denied" in ringside.run("verify", "rec", status=None, under=under).stderr


def test_every_alarm_fires_a_shot_however_seldom_people_are_told(ringside, ring, rs):
    with rs.create(ring, shape=(4, 4), dtype="uint8", slots=4096, overflow="drop") as source:
        ringside.start("sync", "--ring", ring, "--wait", "futex", "--alarm-if", "mean>100")
        flags = ("--rearm", "--trigger", "alarm:image", "--post", "1ns", "--json")
        archiver = ringside.start("archive", "--ring", ring, "--out", "shots", *flags)
        until_archiver(ringside, ring, "armed")
        source.wait_for_consumers(2)
        for level in [0, 200] * 12 + [0]:
            with source.claim() as pixels:
                pixels[:] = level

        def triggers():
            return ringside.consumer_status(ring, "archive")["status"]["triggers"]

        eventually(lambda: triggers()["started"] + triggers()["noted"] == 12, "twelve triggers")
    assert archiver.wait().json["triggers"] == {"started": 12, "noted": 0, "lost": 0}


def test_a_python_producers_frames_are_marked_where_their_times_go_back(ringside, ring, rs):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec")
    with rs.create(ring, shape=(4, 4), dtype="uint8") as source:
        source.wait_for_consumers(1)
        for time_ns in (1000, 2000, 1500):
            source.write(np.zeros((4, 4), "uint8"), camera_time_ns=time_ns)
    archiver.wait(None)
    assert (table(ringside.folder / "rec")["flags"] & TIME_WENT_BACK).tolist() == [0, 0, 2]


def test_a_shot_that_waited_for_the_one_before_says_why_it_lost_its_start(ringside, ring, rs):
    start_camera(ringside, ring, rate=100, slots=150)
    ringside.start("archive", "--ring", ring, "--out", "shots", "--rearm", "--post", "3s")
    eventually(lambda: (ringside.consumer_status(ring, "archive") or {}).get("state") == "armed")
    for number in (1, 2):
        rs.trigger(ring, shot=number)
    waited = ringside.run("wait", "--ring", ring, "--shot", 2, "--json", status=3).json
    assert "while the shot before was being recorded" in waited["verdict"]
    faults = ringside.run("verify", "shots/shot-0002", "--json", status=3).json["faults"]
    assert {each["cause"] for each in faults} == {"missed"}
