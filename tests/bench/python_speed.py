#!/usr/bin/env python3
"""Measures the Python package: large frames, batches, planes of cuts, and page faults over time.

tests/bench/python_speed.py large|batches|planes|faults [--bin DIR] [--seconds N]

It imports the package built beside DIR. `large` needs `pip install pyzmq iceoryx2`.
"""

import argparse
import importlib
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Ringside, eventually
from python_peers import from_iceoryx2, from_zeromq

SHAPE = (1000, 1100)
SLOTS = 128
LARGE = ("--size", "1100x1000", "--slots", SLOTS, "--min-consumers", 1)


def read(pixels):
    """Reads every byte, about as fast as NumPy can."""
    return pixels.reshape(-1).view("u8").max()


def gigabits(images, count):
    """The rate of reading `count` images, after one lap of the ring to warm up."""
    for _ in range(SLOTS):
        read(next(images))
    start = time.perf_counter()
    for _ in range(count):
        read(next(images))
    rate = count * np.prod(SHAPE) * 8e-9 / (time.perf_counter() - start)
    for _ in images:
        pass
    return rate


def large(rs, runner, seconds):
    count = 4000
    local = np.ones((SLOTS, *SHAPE), "u1")

    def from_ring(copy):
        ring = runner.new_ring()
        runner.start("grab", "--ring", ring, *LARGE, "--rate", "max", "--frames", SLOTS + count)
        with rs.attach(ring, copy=copy, wait="spin") as frames:
            yield from (frame.pixels for frame in frames)

    def backlog():
        """Only the reading is timed, each time from a full ring, so the grabber is no limit."""
        ring, spent, laps = runner.new_ring(), 0, 8
        runner.start("grab", "--ring", ring, *LARGE, "--rate", "max", "--frames", SLOTS * laps)
        with rs.attach(ring, copy=False) as frames:
            for _ in range(laps):
                frames.release()
                eventually(lambda: frames.ledger.pending == SLOTS)
                start = time.perf_counter()
                for _ in range(SLOTS):
                    read(frames.next().pixels)
                spent += time.perf_counter() - start
        return laps * local.nbytes * 8e-9 / spent

    total = SLOTS + count
    ways = {
        "NumPy on local memory": lambda: gigabits((local[i % SLOTS] for i in range(total)), count),
        "Ringside, views": lambda: gigabits(from_ring(copy=False), count),
        "Ringside, views of a full ring": backlog,
        "Ringside, copies": lambda: gigabits(from_ring(copy=True), count),
        "iceoryx2": lambda: gigabits(from_iceoryx2(local[0], SLOTS, total), count),
        "pyzmq": lambda: gigabits(from_zeromq(local[0], SLOTS, SLOTS + 600), 600),
    }
    rates = {name: [] for name in ways}
    for _ in range(5):
        for name, way in ways.items():
            rates[name].append(way())
    limit = statistics.median(rates["NumPy on local memory"])
    for name, values in rates.items():
        rate = statistics.median(values)
        print(
            f"{name}: {rate:.1f} Gb/s ({min(values):.1f} to {max(values):.1f}), {rate / limit:.0%}"
        )


def batches(rs, runner, seconds):
    for pace in (("--duration", f"{seconds or 5}s"), ("--rate", "max", "--frames", 3_000_000)):
        ring = runner.new_ring()
        runner.start(
            "grab", "--ring", ring, "--profile", "mc3010-128x2", "--min-consumers", 1, *pace
        )
        with rs.attach(ring) as frames:
            read(frames.next_batch(4096).pixels)
            start, count = time.perf_counter(), 0
            for batch in frames.batches(4096):
                read(batch.pixels)
                count, end = count + len(batch), time.perf_counter()
        print(f"{frames.stream.rate_hz or 'max'}: {count / (end - start):,.0f}/s, {frames.ledger}")


def read_plane(rs, ring, plane, results):
    with rs.attach(ring, plane=plane) as frames:
        delays = []
        for frame in frames:
            assert read(frame.pixels) == (frame.id + plane) % 256 * 0x0101010101010101
            delays.append(time.monotonic_ns() - frame.host_time_ns)
    results.put((frames.ledger, delays))


def planes(rs, runner, seconds):
    ring, results, count = runner.new_ring(), multiprocessing.Queue(), 30 * (seconds or 10)
    for plane in range(16):
        multiprocessing.Process(target=read_plane, args=(rs, ring, plane, results)).start()
    layouts = {f"s{plane}": (SHAPE, "u1") for plane in range(16)}
    with rs.create(ring, planes=layouts, slots=5, overflow="drop", rate_hz=30) as out:
        out.wait_for_consumers(16)
        start = time.monotonic()
        for number in range(count):
            time.sleep(max(0, start + number / 30 - time.monotonic()))
            with out.claim() as images:
                for plane, image in enumerate(images):
                    image.fill((number + plane) % 256)
        rate = (count - 1) / (time.monotonic() - start)
    ledgers, delays = zip(*(results.get() for _ in range(16)), strict=True)
    p50, p99 = np.percentile(np.concatenate(delays), [50, 99]) / 1e6
    print(f"{count} cuts at {rate:.1f}/s; read within {p50:.1f} ms (p50), {p99:.1f} ms (p99)")
    print(set(ledgers))


def faults(rs, runner, seconds):
    ring, seconds = runner.new_ring(), seconds or 1200
    runner.start("grab", "--ring", ring, *LARGE, "--rate", 30, "--duration", f"{seconds + 3}s")
    with rs.attach(ring) as frames:
        next_report = 30
        for frame in frames:
            read(frame.pixels)
            if frame.id >= next_report:
                usage = resource.getrusage(resource.RUSAGE_SELF)
                total = usage.ru_minflt + usage.ru_majflt
                print(f"{frame.id // 30} s: {total} faults, peak {usage.ru_maxrss} kB", flush=True)
                next_report += 60 * 30
    print(frames.ledger)


def main():
    benchmarks = {each.__name__: each for each in (large, batches, planes, faults)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--seconds", type=int)
    options = parser.parse_args()
    multiprocessing.set_start_method("fork")
    sys.path.insert(0, str(options.bin.resolve().parent / "python"))
    rs = importlib.import_module("ringside")
    with tempfile.TemporaryDirectory() as folder, Ringside(options.bin.resolve(), folder) as runner:
        benchmarks[options.benchmark](rs, runner, options.seconds)


if __name__ == "__main__":
    main()
