"""Measures `ringside grab`: its pacing and its CPU time.

Usage: grab_speed.py [BIN_FOLDER]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Ringside, cpu_seconds
from recordings import table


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
    times = table(ringside.folder / ring)["host_ns"]
    assert len(times) == 2 * rate
    error = (times - times[0]) - np.arange(len(times)) * 1e9 / rate
    p50, p99 = np.percentile(np.abs(error - np.median(error)), [50, 99]) / 1e3
    print(f"{rate:>7} Hz: off schedule by {p50:.2f} µs (p50), {p99:.0f} µs (p99); CPU {cpu:.1%}")


def main():
    programs = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "build/bin"
    with tempfile.TemporaryDirectory() as folder, Ringside(programs, folder) as ringside:
        for rate in (30, 1495, 6815, 180_000):
            pacing(ringside, rate)


if __name__ == "__main__":
    main()
