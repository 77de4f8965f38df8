"""Measures exports against `cp`, and has other programs read the large ones back.

Usage: export_speed.py speed|large|seek|raw [--bin DIR] [--folder DIR] [--frames N] [--rounds N]
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))

import h5py
import numpy as np
import tifffile
from footage import record
from harness import ROOT, Ringside


def timed(*words):
    """Seconds, and peak resident MiB."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        command = ["time", "-f", "%M", "-o", report.name, *map(str, words)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start, int(report.read()) / 1024


def set_cache(recording, warm):
    for path in recording.iterdir():
        with path.open("rb", buffering=0) as file:
            if not warm:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while warm and file.read(1 << 20):
                pass


def speed(ringside, frames, rounds):
    """Interleaved, by medians. An export also checks every frame."""
    recording = record(ringside, "pattern", "--size", "200x200", "--frames", frames)
    gigabytes = frames * 200 * 200 / 1e9
    for warm in (False, True):
        runs = {name: [] for name in ("cp", "a.npy", "a.tif", "a.h5")}
        for _ in range(rounds):
            for name, results in runs.items():
                out = ringside.folder / name
                set_cache(recording, warm)
                command = ("cp", "-r") if name == "cp" else (ringside.program, "export")
                results.append(timed(*command, recording, out))
                shutil.rmtree(out) if out.is_dir() else out.unlink()
        seconds = {name: statistics.median(s for s, _ in results) for name, results in runs.items()}
        for name, results in runs.items():
            print(
                f"{gigabytes:.2f} GB {'cached' if warm else 'on disk':8}{name:6}"
                f"{seconds[name]:6.2f} s {gigabytes / seconds[name]:5.2f} GB/s "
                f"{seconds['cp'] / seconds[name]:5.2f} x cp {max(m for _, m in results):4.0f} MiB"
            )


def checksums_in(path):
    if path.suffix == ".npy":
        return [zlib.crc32(frame) for frame in np.load(path, mmap_mode="r")]
    if path.suffix == ".h5":
        with h5py.File(path) as file:
            return [zlib.crc32(frame) for frame in file["entry/data/data"]]
    with tifffile.TiffFile(path) as tiff:
        print(f"  {path.name}: {len(tiff.pages):,} pages, BigTIFF: {tiff.is_bigtiff}")
        assert tiff.series[0].shape[0] == len(tiff.pages)
        return [zlib.crc32(page.asarray()) for page in tiff.pages]


def large(ringside, frames, _rounds):
    """Every frame read back must have the checksum that the grabber gave it."""
    recording = record(ringside, "pattern", "--size", "200x200", "--frames", frames)
    ringside.run("export", recording, "frames.csv")
    with (ringside.folder / "frames.csv").open() as file:
        expected = [int(row["checksum"]) for row in csv.DictReader(file)]
    assert len(expected) == frames
    for words in (["a.tif"], ["a.tif", "--split"], ["a.ome.tif"], ["a.npy"], ["a.h5"]):
        result = ringside.run("export", recording, *words, "--json").json
        paths = [ringside.folder / name for name in result["files"]]
        assert [checksum for path in paths for checksum in checksums_in(path)] == expected
        print(f"{' '.join(words)}: {result['bytes'] / 2**30:.2f} GiB, {frames:,} frames equal")
        for path in paths:
            path.unlink()


def seek(ringside, frames, rounds):
    """Opening and seeking take no longer in a long recording than in a short one."""
    for count in (10, frames):
        flags = ("--size", "16x16", "--frames", count)
        recording = record(ringside, "pattern", *flags, out=f"rec{count}")
        one = (ringside.folder / "one.npy", "--force", "--range", f"{count - 3}:{count - 2}")
        for words in (("info", recording), ("export", recording, *one)):
            runs = []
            for _ in range(rounds):
                set_cache(recording, warm=False)
                runs.append(timed(ringside.program, *words)[0])
            print(f"{count:>9,} frames  {words[0]:7}{statistics.median(runs) * 1000:5.0f} ms")
    for name in ("a.npy", "a.tif", "a.h5"):
        seconds, memory = timed(ringside.program, "export", recording, ringside.folder / name)
        print(f"{frames:>9,} frames  {name:7}{seconds:5.2f} s {memory:4.0f} MiB")


def raw(ringside, frames, _rounds):
    """A raw file replays in bounded memory, however long it is."""
    path = ringside.folder / "sparse.raw"
    with path.open("wb") as file:
        file.truncate(frames * 200 * 200)
    flags = ("--source", path, "--size", "200x200", "--rate", "max", "--slots", 16)
    _, memory = timed(ringside.program, "grab", "--ring", ringside.new_ring(), *flags)
    print(f"{path.stat().st_size / 1e9:.1f} GB replayed in {memory:.0f} MiB")


def main():
    measures = {
        "speed": (speed, 11_000),
        "large": (large, 110_000),
        "seek": (seek, 2_000_000),
        "raw": (raw, 110_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--folder", default=ROOT / "build", help="a folder on the disk to measure")
    parser.add_argument("--frames", type=int)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    measure, frames = measures[arguments.measure]
    with (
        tempfile.TemporaryDirectory(dir=arguments.folder) as folder,
        Ringside(arguments.bin.resolve(), Path(folder).resolve()) as ringside,
    ):
        measure(ringside, arguments.frames or frames, arguments.rounds)


if __name__ == "__main__":
    main()
