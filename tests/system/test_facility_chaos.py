"""Cameras, relays and a bridge, paused and killed at random: the last ledger stays exact."""

import random
import signal
import time

import pytest
from facility import (
    check_ledger,
    exported_ids,
    grab,
    ids_of,
    let_pass,
    pixels_of,
    pull,
    serve,
    watch,
)
from footage import same
from pattern import pattern_frame


@pytest.fixture
def dice():
    seed = random.randrange(2**32)
    print("seed", seed)
    return random.Random(seed)


def pause(victim, dice):
    victim.signal(signal.SIGSTOP)
    time.sleep(dice.uniform(0, 0.1))
    victim.signal(signal.SIGCONT)


def test_every_frame_of_several_producers_is_merged_or_counted(ringside, dice):
    rings, merged = [ringside.new_ring() for _ in range(3)], ringside.new_ring()
    steps = ("--bin", 2, "--slots", 50_000, "--min-consumers", 1)
    relay = ringside.start("relay", "--ring", ",".join(rings), "--to", merged, *steps)
    sync = ringside.start("sync", "--ring", merged, "--wait", "futex", "--json")
    cameras = [grab(ringside, ring, "--rate", 1000, "--slots", 16) for ring in rings]
    for ring in (*rings, merged):
        ringside.until_published(ring)
    while cameras:
        for _ in range(5):
            pause(dice.choice([relay, *cameras]), dice)
        cameras.pop(dice.randrange(len(cameras))).kill()

    result = sync.wait(3).json
    assert (result["corrupt"], result["missed"], result["end"]) == (0, 0, "producer_lost")
    offered = sum(ringside.ring_status(ring)["offered"] for ring in rings)
    assert result["received"] + result["dropped"] == offered


def test_every_cut_arrives_whole_or_is_counted(ringside, dice):
    top, side, cuts, far = (ringside.new_ring() for _ in range(4))
    server = serve(ringside, cuts)
    address = server.address
    puller = pull(ringside, address, far, "--min-consumers", 2, "--slots", 50_000)
    watchers = watch(ringside, far, "rec")
    steps = ("--every", 2, "--crop", "0,0,16,8", "--align", "id", "--slots", 16)
    relay = ringside.start(
        "relay", "--ring", f"{top},{side}", "--to", cuts, "--min-consumers", 1, *steps
    )
    leader = grab(ringside, top, "--rate", 1000, "--slots", 32)
    # It waits for the relay, so its ids keep level with the leader's.
    follower = grab(ringside, side, "--rate", "max", "--slots", 32)
    ringside.until_published(far)

    for _ in range(30):
        victim = dice.choice([leader, follower, relay, server, puller])
        if victim is server and dice.random() < 0.5:
            server.kill()
            server = serve(ringside, cuts, listen=address)
        else:
            pause(victim, dice)
        time.sleep(dice.uniform(0, 0.05))
    offered = ringside.ring_status(cuts)["offered"]
    while ringside.ring_status(far)["offered"] <= offered:
        let_pass(ringside, far, 1)

    total = leader.signal(signal.SIGTERM).wait().json
    sync = check_ledger(ringside, watchers, "rec", range(0, total["offered"], 2))
    assert sync["end"] == "stopped"
    ids = ids_of(ringside, "rec")
    assert exported_ids(ringside, f"rec/{side}", status=None) == ids
    same(pixels_of(ringside, f"rec/{side}"), [pattern_frame(i, 16, 8) for i in ids])
