"""16 streams of 1.1 MB in 5 slots, with `ringside sync` checking every byte of every cut."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Ringside

CUT_BITS = 16 * 1_100_000 * 8


def measure(ringside, source, rate, seconds):
    """Prints one row. True if the rate was kept and nothing was lost."""
    ring = ringside.new_ring()
    sync = ringside.start("sync", "--ring", ring, "--wait", "futex", "--json")
    offered, took = map(
        float, subprocess.check_output([source, ring, str(rate), str(seconds)]).split()
    )
    result = sync.wait(None).json
    lost = result["missed"] + result["dropped"]
    assert result["received"] + lost == offered, result
    assert result["corrupt"] == result["disordered"] == 0, result
    reached = result["received"] / took
    print(
        f"{rate or 'max':>5} cuts/s for {took:5.1f} s: {result['received']} whole, "
        f"{lost} counted as lost, {reached:.0f} cuts/s, {reached * CUT_BITS / 1e9:.1f} Gb/s",
        flush=True,
    )
    return lost == 0 and reached >= 0.99 * rate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--seconds", type=float, default=60, help="at 30 cuts/s; 0 skips it")
    parser.add_argument(
        "--step-seconds", type=float, default=3, help="at each higher rate; 0 skips"
    )
    flags = parser.parse_args()
    source = flags.bin.resolve().parent / "tests/cut_source"
    with tempfile.TemporaryDirectory() as folder, Ringside(flags.bin.resolve(), folder) as ringside:
        if flags.seconds:
            measure(ringside, source, 30, flags.seconds)
        if not flags.step_seconds:
            return
        measure(ringside, source, 0, flags.step_seconds)
        rate = 185  # 26 Gb/s
        while measure(ringside, source, rate, flags.step_seconds):
            rate = round(rate * 1.3)


if __name__ == "__main__":
    main()
