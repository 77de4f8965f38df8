#!/usr/bin/env python3
"""Long runs at 6815 fps, and how soon a killed consumer frees the grabber.

tests/bench/endurance.py together|kills|release [--seconds N] [--bin DIR]
"""

import argparse
import os
import random
import signal
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Ringside, eventually, private_mib, ring_path

CAMERA = ["--profile", "mc3010-200x200", "--overflow", "drop", "--json"]


def footprint(process):
    """Private memory in KiB, and open descriptors."""
    return round(1024 * private_mib(process)), len(os.listdir(f"/proc/{process.pid}/fd"))


def together(ringside, ring, seconds):
    """Sync, the archiver and the console on one ring. Needs a display, such as xvfb-run's."""
    sync = ringside.start("sync", "--ring", ring, "--json")
    archive = ringside.start("archive", "--ring", ring, "--out", "rec", "--json")
    settings = os.environ | {"XDG_CONFIG_HOME": str(ringside.folder)}
    console = ringside.start("console", "--ring", ring, env=settings)
    grab = ringside.start(
        "grab", "--ring", ring, *CAMERA, "--duration", f"{seconds}s", "--min-consumers", 2
    )
    eventually(
        lambda: (
            console.status is not None
            or (ringside.consumer_status(ring, "console") or {}).get("received")
        )
    )
    for name, process in (("grab", grab), ("sync", sync), ("archive", archive)):
        assert console.status is None, console.stderr
        print(name, process.wait(timeout=seconds + 60).stdout.strip())


def kills(ringside, ring, seconds):
    """One sync is left alone while another consumer is killed every second."""
    sync = ringside.start("sync", "--ring", ring, "--json")
    grab = ringside.start("grab", "--ring", ring, *CAMERA, "--min-consumers", 1)
    ringside.until_published(ring, 20_000)
    choose = random.Random(1).choice
    start = time.monotonic()
    for second in range(seconds + 1):
        if second % max(seconds // 10, 1) == 0:
            print(f"{second:4} s: (KiB, descriptors) grab {footprint(grab)} sync {footprint(sync)}")
        victim = ringside.start(
            *("sync", "--ring", ring, "--name", "victim", "--every", 16),
            *("--delivery", choose(["ordered", "holding", "latest"])),
            *("--wait", choose(["futex", "adaptive"])),
        )
        time.sleep(max(0, start + second + 1 - time.monotonic()))
        assert victim.kill().status == -signal.SIGKILL, victim.stderr
    ringside.run("stop", "--ring", ring)
    print("grab", grab.wait().stdout.strip())
    print("sync", sync.wait().stdout.strip())


def release(ringside, ring, _seconds):
    """From SIGKILL of a consumer that has filled a `block` ring to the grabber's next frame."""
    ringside.start("grab", "--ring", ring, "--size", "200x200", "--rate", "max", "--slots", 8192)
    ringside.until_published(ring)
    with open(ring_path(ring), "rb", buffering=0) as memory:
        # The producer's part is the header's second extent, and starts with the head.
        (producer,) = struct.unpack("<Q", os.pread(memory.fileno(), 8, 240))
        delays = []
        for _ in range(15):
            victim = ringside.start("sync", "--ring", ring, "--name", "victim")
            eventually(lambda: ringside.consumer_status(ring, "victim"))
            victim.signal(signal.SIGSTOP)
            eventually(lambda: ringside.consumer_status(ring, "victim")["pending"] >= 8192)
            head, start = os.pread(memory.fileno(), 8, producer), time.monotonic()
            victim.signal(signal.SIGKILL)
            while os.pread(memory.fileno(), 8, producer) == head:
                time.sleep(0.0005)
            delays.append(1000 * (time.monotonic() - start))
    print(f"freed after {statistics.median(delays):.0f} ms (median), {max(delays):.0f} ms at most")


def main():
    runs = {run.__name__: run for run in (together, kills, release)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Ringside(arguments.bin.resolve(), folder) as ringside,
    ):
        runs[arguments.run](ringside, ringside.new_ring(), arguments.seconds)


if __name__ == "__main__":
    main()
