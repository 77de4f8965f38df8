"""Measures `ringside grab`: its speed against memcpy, its pacing, and its CPU time.

Usage: grab_speed.py [BIN_FOLDER]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Ringside
from pipeline import FRAME, RECORD

WIDTH, HEIGHT, SLOTS = 1680, 1710, 128


def memcpy_rate(source, target):
    """One core's, a frame at a time and out of cache, as the ring is."""
    start = time.perf_counter()
    for _ in range(4):
        for index in range(SLOTS):
            np.copyto(target[index], source[index])
    return 4 * source.nbytes / (time.perf_counter() - start)


def ring_rate(ringside):
    ring = ringside.new_ring()
    sync = ringside.start("sync", "--ring", ring, "--json")
    grab = ringside.run(
        "grab",
        "--ring",
        ring,
        "--size",
        f"{WIDTH}x{HEIGHT}",
        "--rate",
        "max",
        "--slots",
        SLOTS,
        "--duration",
        "1s",
        "--min-consumers",
        1,
        "--json",
    ).json
    assert sync.wait().json["received"] == grab["published"]
    return grab["published"] * WIDTH * HEIGHT / grab["seconds"]


def throughput(ringside):
    source = np.ones((SLOTS, WIDTH * HEIGHT), np.uint8)
    target = np.ones_like(source)
    pairs = [(ring_rate(ringside), memcpy_rate(source, target)) for _ in range(3)]
    ring, copy = (statistics.median(column) for column in zip(*pairs, strict=True))
    print(
        f"grab to sync {ring / 1e9:.1f} GB/s, memcpy {copy / 1e9:.1f} GB/s, ratio {ring / copy:.2f}"
    )


def cpu_seconds(process):
    return int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9


def pacing(ringside, rate):
    ring = ringside.new_ring()
    archive = ringside.start("archive", "--ring", ring, "--out", ring)
    grab = ringside.start(
        "grab",
        "--ring",
        ring,
        "--size",
        "128x2",
        "--rate",
        rate,
        "--duration",
        "2s",
        "--min-consumers",
        1,
    )
    ringside.until_published(ring)
    before, start = cpu_seconds(grab), time.monotonic()
    time.sleep(1)
    cpu = (cpu_seconds(grab) - before) / (time.monotonic() - start)
    grab.wait()
    archive.wait()
    records = np.fromfile(ringside.folder / ring / "index.bin", RECORD)
    times = records["host_ns"][records["type"] == FRAME]
    assert len(times) == 2 * rate
    error = (times - times[0]) - np.arange(len(times)) * 1e9 / rate
    p50, p99 = np.percentile(np.abs(error - np.median(error)), [50, 99]) / 1e3
    print(f"{rate:>7} Hz: off schedule by {p50:.2f} µs (p50), {p99:.0f} µs (p99); CPU {cpu:.1%}")


def main():
    programs = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/bin"
    with tempfile.TemporaryDirectory() as folder, Ringside(programs, folder) as ringside:
        throughput(ringside)
        for rate in (30, 1495, 6815, 180_000):
            pacing(ringside, rate)


if __name__ == "__main__":
    main()
