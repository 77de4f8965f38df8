"""The grabber, sync, status and stop as real processes."""

import json
import os
import signal
import subprocess

import pytest
from harness import eventually, ring_path

SMALL = ["--size", "64x48"]


@pytest.mark.parametrize("slots", [256, 8192])
def test_a_looped_raw_file_reaches_two_syncs_whole(ringside, ring, tmp_path, slots):
    (tmp_path / "frames.raw").write_bytes(os.urandom(50 * 200 * 200))
    syncs = [ringside.start("sync", "--ring", ring, "--json") for _ in range(2)]
    grab = ringside.run(
        *("grab", "--ring", ring, "--source", "frames.raw", "--size", "200x200", "--loop"),
        *("--frames", 20_000, "--slots", slots, "--rate", "max", "--min-consumers", 2, "--json"),
    )
    assert (grab.json["published"], grab.json["dropped"]) == (20_000, 0)
    for sync in syncs:
        report = sync.wait().json
        assert (report["received"], report["missed"], report["corrupt"]) == (20_000, 0, 0)
        assert (report["late"], report["end"], report["schema"]) == (0, "finished", 1)
        latency = report["latency_ns"]
        assert 0 < latency["p50"] <= latency["p99"] <= latency["p999"] <= latency["max"]
    assert not ring_path(ring).exists()


def test_a_missed_deadline_is_an_alarm_but_no_failure(ringside, ring):
    sync = ringside.start("sync", "--ring", ring, "--deadline", "1ns", "--json")
    ringside.run(
        "grab", "--ring", ring, *SMALL, "--rate", "max", "--frames", 50, "--min-consumers", 1
    )
    assert sync.wait().json["late"] == 50
    assert "frame 0 was checked after" in sync.stderr


def test_status_shows_an_exact_ledger_and_stop_ends_each_side_cleanly(ringside, ring):
    name = 'a "name" \x1b[2J <b>相机'
    grab = ringside.start(
        "grab", "--ring", ring, *SMALL, "--rate", "max", "--min-consumers", 2, "--json"
    )
    stayer = ringside.start("sync", "--ring", ring, "--json")
    leaver = ringside.start("sync", "--ring", ring, "--name", name, "--every", 3, "--json")
    eventually(lambda: (ringside.consumer_status(ring, name) or {}).get("received"))
    eventually(lambda: ringside.consumer_status(ring, "sync"))

    status = ringside.ring_status(ring)
    assert (status["name"], status["alive"], status["slots"]) == (ring, True, 1024)
    for consumer in status["consumers"]:
        counted = sum(consumer[key] for key in ("received", "missed", "skipped", "pending"))
        assert consumer["first"] + counted == status["published"]
    assert {consumer["pid"] for consumer in status["consumers"]} == {stayer.pid, leaver.pid}
    table = ringside.run("status", "--ring", ring).stdout
    assert "\x1b" not in table and r"\x1b[2J <b>相机" in table

    ringside.run("stop", "--ring", ring, "--consumer", name)
    assert leaver.wait().json["end"] == "stopped"
    ringside.run("stop", "--ring", ring)
    assert grab.wait().json["end"] == stayer.wait().json["end"] == "stopped"
    assert not ring_path(ring).exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_a_clean_stop(ringside, ring, number):
    grab = ringside.start("grab", "--ring", ring, *SMALL, "--rate", 1, "--json")
    sync = ringside.start("sync", "--ring", ring, "--json")
    eventually(lambda: ringside.consumer_status(ring, "sync"))
    assert sync.signal(number).wait().json["end"] == "stopped"
    assert grab.signal(number).wait().json["end"] == "stopped"


def test_a_watch_prints_a_line_for_each_update(ringside, ring):
    watch = ringside.start("status", "--ring", ring, "--watch", "--json")
    eventually(lambda: watch.stdout)
    ringside.start("grab", "--ring", ring, *SMALL)
    eventually(lambda: watch.json["rings"])
    lines = watch.signal(signal.SIGINT).wait().stdout.splitlines()
    assert json.loads(lines[0]) == {"rings": [], "schema": 1}
    assert watch.json["rings"][0]["name"] == ring


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["sync", "--ring", "../etc"], 2, "cannot name a ring"),
        (["sync", "--every", "0"], 2, "--every 0 is too small"),
        (["sync", "--deadline", "5"], 2, "is not a duration"),
        (["sync", "--wait", "nap"], 2, "spin, yield, futex, adaptive"),
        (["sync", "--colour"], 2, 'does not take "--colour"'),
        (["sync", "--cpu", "1000"], 2, "core 1000 is not available"),
        (["sync", "--wait", "spin", "--rt-priority", "5"], 2, "could freeze"),
        (["sync", "--ring", "RING", "--attach-timeout", "20ms"], 1, "no live ring"),
        (["status", "--ring", "RING"], 1, "there is no ring"),
        (["stop", "--ring", "RING"], 1, "there is no ring"),
        (["grab", "--ring", "RING", "--slots", "1e7"], 2, "/dev/shm has"),
        (["dance"], 2, "is not a command"),
    ],
)
def test_bad_input_gets_one_sentence(ringside, ring, words, status, cause):
    assert cause in ringside.refuses(*(ring if w == "RING" else w for w in words), status=status)
    assert not ring_path(ring).exists()


def test_a_second_grabber_is_refused_and_the_first_goes_on(ringside, ring):
    first = ringside.start("grab", "--ring", ring, *SMALL)
    ringside.until_published(ring)
    assert "already has a live producer" in ringside.refuses("grab", "--ring", ring, status=1)
    assert ringside.ring_status(ring)["pid"] == first.pid


def test_the_light_program_links_nothing_heavy(ringside):
    libraries = subprocess.check_output(["ldd", ringside.program], text=True)
    assert "libisal" in libraries
    assert not [name for name in ("Qt6", "opencv", "hdf5", "aravis", "zmq") if name in libraries]


def test_the_first_example_does_what_it_says(ringside, ring):
    (ringside.folder / "two.raw").write_bytes(bytes([1, 2, 3, 4, 10, 10, 10, 10]))
    ringside.start(
        "grab", "--ring", ring, "--source", "two.raw", "--size", "2x2", "--min-consumers", 1
    )
    assert ringside.start_example("first_consumer", ring).wait().stdout == "0 2.5\n1 10\n"
