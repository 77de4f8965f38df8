"""Stations from the command line, and the manual's examples of them."""

import signal

from facility import grab, ids_of
from harness import eventually


def test_archivers_share_the_frames_out_and_sync_comes_after_them(ringside, ring):
    workers = [
        ringside.start("archive", "--ring", ring, "--out", out, "--worker-of", "disks")
        for out in ("a", "b")
    ]
    sync = ringside.start("sync", "--ring", ring, "--after", "disks", "--wait", "futex", "--json")
    grab(ringside, ring, "--rate", "max", "--frames", 300, "--slots", 8, consumers=3)
    assert sync.wait().json["received"] == 300
    for worker in workers:
        worker.wait()
    assert sorted(ids_of(ringside, "a") + ids_of(ringside, "b")) == [*range(300)]


def test_a_worker_that_chooses_other_frames_is_refused(ringside, ring):
    grab(ringside, ring, "--rate", 100, consumers=0)
    worker = ("sync", "--ring", ring, "--worker-of", "checks", "--wait", "futex")
    ringside.start(*worker)
    eventually(lambda: ringside.consumer_status(ring, "sync"))
    assert "the same `every`" in ringside.refuses(*worker, "--every", 2)


def test_a_paused_consumer_with_a_bounded_queue_holds_nobody(ringside, ring):
    source = grab(ringside, ring, "--rate", "max", "--frames", 500, "--slots", 8, consumers=2)
    sync = ringside.start("sync", "--ring", ring, "--max-lag", 3, "--wait", "futex", "--json")
    eventually(lambda: ringside.consumer_status(ring, "sync"))
    sync.signal(signal.SIGSTOP)
    ringside.run("sync", "--ring", ring, "--name", "plain", "--wait", "futex")
    source.wait()
    result = sync.signal(signal.SIGCONT).wait().json
    assert (result["received"], result["skipped"], result["missed"]) == (3, 497, 0)


def example(ringside, name, *words):
    return ringside.start_example(name, *words).wait().stdout.splitlines()


def test_the_manuals_stations_get_what_it_says(ringside):
    assert example(ringside, "stations") == [
        "every third: 0 3 6",
        "odd tag: 1 3 5",
        "large: 4",
        "two behind at most: 5 6",
        "urgent first: 6 0 1 2 3 4 5",
        "first worker: 0 1 2",
        "after the group: 0 1 2",
        "second worker: 3 4 5 6",
    ]


def test_the_manuals_workers_die_as_it_says(ringside, ring):
    assert example(ringside, "dead_workers", ring) == [
        "retry: 3 died, and the next stage got 0 2",
        "pass_on: 1 died, and the next stage got 0 1 2",
        "discard: 1 died, and the next stage got 0 2",
    ]
