#!/usr/bin/env python3
"""Measures the archiver: against fio, with small frames, with compression, and over 100 shots.

tests/bench/recording.py disk|small|compression|shots [--folder DIR]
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
from harness import CORPUS, ROOT, Ringside
from recordings import run_sequencer, table

GIB = 2**30


def record(ringside, source, flags=()):
    """Returns the archiver's result, with its peak memory apart from the ring, in MiB."""
    ring = ringside.new_ring()
    shutil.rmtree(ringside.folder / "rec", ignore_errors=True)
    subprocess.run(["sync"], check=True)
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json", *flags)
    grabber = ringside.start("grab", "--ring", ring, "--min-consumers", 1, *source)
    peak = 0
    while archiver.status is None:
        for line in Path(f"/proc/{archiver.pid}/status").read_text().splitlines():
            if line.startswith("RssAnon:"):
                peak = max(peak, int(line.split()[1]) / 1024)
        time.sleep(0.05)
    grabber.wait()
    return archiver.wait(None).json | {"memory": peak}


def fio_rate(folder):
    file = folder / "fio.bin"
    flags = ["--name=disk", f"--filename={file}", "--rw=write", "--bs=4M", "--direct=1"]
    flags += [f"--size={GIB}", "--end_fsync=1", "--output-format=json"]
    subprocess.run(["sync"], check=True)
    report = json.loads(subprocess.check_output(["fio", *flags]))
    file.unlink()
    return report["jobs"][0]["write"]["bw_bytes"]


def disk(ringside):
    rates = {"fio": [], "200x200": [], "1680x1710": []}
    memory = 0
    for _ in range(3):
        shutil.rmtree(ringside.folder / "rec", ignore_errors=True)
        rates["fio"].append(fio_rate(ringside.folder))
        for size, frame_bytes in (("200x200", 40_000), ("1680x1710", 2_872_800)):
            source = ["--size", size, "--rate", "max", "--frames", GIB // frame_bytes]
            result = record(ringside, [*source, "--slots", min(1024, 2**27 // frame_bytes)])
            assert result["complete"]
            rates[size].append(result["bytes"] / result["seconds"])
            memory = max(memory, result["memory"])
        print({name: round(values[-1] / 1e9, 2) for name, values in rates.items()}, flush=True)
    for name, values in rates.items():
        share = statistics.median(values) / statistics.median(rates["fio"])
        print(f"{name}: median {statistics.median(values) / 1e9:.2f} GB/s, {share:.0%}")
    print(f"peak memory {memory:.0f} MiB")


def small(ringside):
    result = record(ringside, ["--size", "128x8", "--rate", 180_000, "--frames", 2_000_000])
    print({key: result[key] for key in ("written", "missed", "dropped", "seconds", "memory")})
    for words in (["wait", "--out", "rec"], ["verify", "rec"]):
        start = time.perf_counter()
        ringside.run(*words, status=None).popen.wait()
        print(f"{words[0]} took {time.perf_counter() - start:.3f} s")


def compression(ringside, *clips):
    sources = [("pattern", ["--size", "680x480"])]
    sources += [(clip, ["--source", CORPUS / clip, "--loop"]) for clip in clips]
    for name, source in sources:
        flags = ["--compress", "lz4"]
        result = record(
            ringside, [*source, "--rate", "max", "--duration", "1s", "--slots", 64], flags
        )
        raw = int(table(ringside.folder / "rec")["raw_size"].sum())
        print(f"{name}: {raw / result['bytes']:.2f} to 1, {raw / result['seconds'] / 1e6:.0f} MB/s")


def shots(ringside):
    source = ["--profile", "mc3010-200x200", "--slots", 40_000]
    folders = run_sequencer(ringside, ringside.new_ring(), 100, source)
    counts = [len(table(folder)) for folder in folders]
    print(f"{len(folders)} shots, each exact, of {min(counts)} to {max(counts)} frames")


def main():
    benchmarks = {bench.__name__: bench for bench in (disk, small, compression, shots)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("clips", nargs="*", help="for compression: files to replay")
    parser.add_argument("--folder", help="on the disk to measure")
    parser.add_argument("--bin", default=ROOT / "build/bin", type=Path)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as folder,
        Ringside(options.bin.resolve(), folder) as ringside,
    ):
        benchmarks[options.benchmark](ringside, *options.clips)


if __name__ == "__main__":
    main()
