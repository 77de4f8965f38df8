"""Measures the real programs end to end. Exits with an error if any frame is lost or corrupt.

million   6815 mapped frames of 200x200, looped to two sync processes, at each of 256 to 8192 slots
checked   grab to sync at 1680x1710, flat out, beside memcpy
archiver  the archiver at 200x200 and 1680x1710, flat out, beside fio
fastest   180,000 frames/s to sync and the archiver
memory    each process's own memory after one length of run and after ten
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))

import numpy as np
from harness import ROOT, Ringside, private_mib

LARGE = 1680 * 1710
PATIENCE = 3600


def start_pipeline(ringside, grab, *consumers):
    """The grabber, then each consumer."""
    ring = ("--ring", ringside.new_ring(), "--json")
    started = [ringside.start(*words, *ring) for words in consumers]
    return [ringside.start("grab", *grab, "--min-consumers", len(consumers), *ring), *started]


def results_of(processes):
    """Status 0 from all of them means that nothing was dropped, missed or corrupt."""
    return [process.wait(timeout=PATIENCE).json for process in processes]


def raw_source(ringside, width, height, frames):
    path = ringside.folder / f"{width}x{height}.raw"
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        for _ in range(frames):
            file.write(random.bytes(width * height))
    return ("--source", path, "--size", f"{width}x{height}", "--format", "Mono8", "--loop")


def compare(runs, baseline, **measures):
    """Interleaves measures of bytes a second, and prints each beside the baseline."""
    rates = {name: [] for name in measures}
    for _ in range(runs):
        for name, measure in measures.items():
            rates[name].append(measure() / 1e9)
    for name, seen in rates.items():
        median = statistics.median(seen)
        share = median / statistics.median(rates[baseline])
        print(f"{name}: {median:.2f} GB/s ({min(seen):.2f} to {max(seen):.2f}), {share:.0%}")


def million(ringside, options):
    frames = options.frames or 1_000_000
    source = raw_source(ringside, 200, 200, 6815)
    for slots in options.slots:
        grab = (*source, "--rate", "max", "--frames", frames, "--slots", slots)
        syncs = [("sync", "--name", name) for name in ("first", "second")]
        grabbed, *checked = results_of(start_pipeline(ringside, grab, *syncs))
        counts = [(sync["received"], sync["missed"], sync["corrupt"]) for sync in checked]
        assert counts == [(frames, 0, 0)] * 2, counts
        print(
            f"{slots} slots: each received {frames:,}, none missed or corrupt, "
            f"{frames / grabbed['seconds']:,.0f} frames/s"
        )


def checked(ringside, options):
    frames = options.frames or 1500
    slots = 64
    # The copy has the same sizes as the replay: larger than the cache on both sides.
    source, target = (np.ones((slots, LARGE), np.uint8) for _ in range(2))
    file = raw_source(ringside, 1680, 1710, slots)

    def memcpy():
        start = time.perf_counter()
        for frame in range(frames):
            np.copyto(target[frame % slots], source[frame % slots])
        return frames * LARGE / (time.perf_counter() - start)

    def through_ring(*words):
        grab = (*words, "--rate", "max", "--frames", frames, "--slots", slots)
        grabbed, _ = results_of(start_pipeline(ringside, grab, ("sync",)))
        return frames * LARGE / grabbed["seconds"]

    compare(
        options.runs,
        "memcpy",
        memcpy=memcpy,
        pattern=lambda: through_ring("--size", "1680x1710"),
        file=lambda: through_ring(*file),
    )


def archiver(ringside, options):
    total = options.bytes
    folder = ringside.folder / "recording"

    def fio():
        path = ringside.folder / "fio"
        flags = "--name=w --rw=write --bs=4M --direct=1 --ioengine=libaio --iodepth=8 --end_fsync=1"
        words = ["fio", *flags.split(), f"--size={total}", "--filename=fio", "--output-format=json"]
        output = subprocess.check_output(words, cwd=ringside.folder)
        path.unlink()
        return json.loads(output)["jobs"][0]["write"]["bw_bytes"]

    def archive(width, height):
        size = width * height
        grab = ("--size", f"{width}x{height}", "--rate", "max", "--frames", total // size)
        slots = ("--slots", 2**27 // size)
        processes = start_pipeline(ringside, grab + slots, ("archive", "--out", folder))
        _, archived = results_of(processes)
        shutil.rmtree(folder)
        return archived["written"] * size / archived["seconds"]

    sizes = {"200x200": lambda: archive(200, 200), "1680x1710": lambda: archive(1680, 1710)}
    compare(options.runs, "fio", fio=fio, **sizes)


def start_fastest(ringside, frames):
    grab = ("--profile", "mc3010-128x2", "--frames", frames)
    return start_pipeline(
        ringside, grab, ("sync",), ("archive", "--out", ringside.folder / "recording")
    )


def fastest(ringside, options):
    frames = options.frames or 30 * 180_000
    grabbed, sync, archived = results_of(start_fastest(ringside, frames))
    assert sync["received"] == archived["written"] == frames
    print(
        f"{frames:,} frames in {grabbed['seconds']:.3f} s, all checked and recorded; "
        f"sync's latency in ns: {sync['latency_ns']}"
    )


def memory(ringside, options):
    shorter = options.frames or 500_000
    for frames in (shorter, 10 * shorter):
        processes = start_fastest(ringside, frames)
        peaks = [0.0] * len(processes)
        while any(process.status is None for process in processes):
            peaks = [
                max(peak, private_mib(one)) for peak, one in zip(peaks, processes, strict=True)
            ]
            time.sleep(0.05)
        results_of(processes)
        shutil.rmtree(ringside.folder / "recording")
        print("{:,} frames: grab {:.1f}, sync {:.1f}, archive {:.1f} MiB".format(frames, *peaks))


def main():
    known = {each.__name__: each for each in (million, checked, archiver, fastest, memory)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("experiment", choices=known)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument(
        "--folder", type=Path, default=ROOT / "build", help="on the disk to measure"
    )
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--frames", type=int, help="replaces the experiment's own number")
    parser.add_argument("--slots", type=int, nargs="+", default=[256 << n for n in range(6)])
    parser.add_argument("--bytes", type=int, default=2**29, help="for each run of `archiver`")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(dir=options.folder.resolve()) as folder,
        Ringside(options.bin.resolve(), folder) as ringside,
    ):
        known[options.experiment](ringside, options)


if __name__ == "__main__":
    main()
