"""Two cameras, a relay and a bridge, paused and killed at random: the far ledger stays exact."""

import random
import signal
import time

from facility import (
    check_ledger,
    grab,
    ids_of,
    let_pass,
    pixels_of,
    pull,
    serve,
    stream_ids_of,
    watch,
)
from footage import same
from pattern import pattern_frame


def test_every_cut_arrives_whole_or_is_counted(ringside):
    seed = random.randrange(2**32)
    print("seed", seed)
    dice = random.Random(seed)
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
            victim.signal(signal.SIGSTOP)
            time.sleep(dice.uniform(0, 0.1))
            victim.signal(signal.SIGCONT)
        time.sleep(dice.uniform(0, 0.05))
    offered = ringside.ring_status(cuts)["offered"]
    while ringside.ring_status(far)["offered"] <= offered:
        let_pass(ringside, far, 1)

    total = leader.signal(signal.SIGTERM).wait().json
    sync = check_ledger(ringside, watchers, "rec", range(0, total["offered"], 2))
    assert sync["end"] == "stopped"
    ids = ids_of(ringside, "rec")
    assert stream_ids_of(ringside, f"rec/{side}") == ids
    same(pixels_of(ringside, f"rec/{side}"), [pattern_frame(i, 16, 8) for i in ids])
