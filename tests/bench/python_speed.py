#!/usr/bin/env python3
"""Measures the Python package: large frames, batches, planes of cuts, and page faults over time.

tests/bench/python_speed.py large|batches|planes|faults [--bin DIR]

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
from contextlib import closing
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from harness import ROOT, Process, Ringside, eventually
from python_peers import from_iceoryx2, from_zeromq

SHAPE = (1000, 1100)
LARGE = ("--size", "1100x1000", "--min-consumers", 1)


def read(pixels):
    """Reads every byte, about as fast as NumPy can."""
    return pixels.reshape(-1).view("u8").max()


def gigabits(images, warm_up, count, use=read):
    """The rate of reading `count` images, after `warm_up` that are not timed."""
    for _ in range(warm_up):
        use(next(images))
    start = time.perf_counter()
    for _ in range(count):
        use(next(images))
    rate = count * np.prod(SHAPE) * 8e-9 / (time.perf_counter() - start)
    for _ in images:
        pass
    return rate


def large(rs, runner, options):
    slots = options.slots
    warm_up, count = max(slots, 128), options.frames
    total = warm_up + count
    local = np.ones((slots, *SHAPE), "u1")

    def from_grab(copy):
        ring = runner.new_ring()
        runner.start(
            "grab", "--ring", ring, *LARGE, "--slots", slots, "--rate", "max", "--frames", total
        )
        with rs.attach(ring, copy=copy, wait="spin") as frames:
            yield from (frame.pixels for frame in frames)

    def from_source(how):
        ring, program = runner.new_ring(), options.bin.parent / "tests/frame_source"
        source = Process([program, ring, slots, total, how])
        with closing(source), rs.attach(ring, copy=False, wait="spin") as frames:
            yield from (frame.pixels for frame in frames)

    def backlog():
        """Only the reading is timed, each time from a full ring, which the grabber refills."""
        ring, spent, laps = runner.new_ring(), 0, 8
        pace = ("--slots", slots, "--rate", "max", "--frames", slots * laps)
        runner.start("grab", "--ring", ring, *LARGE, *pace)
        with rs.attach(ring, copy=False) as frames:
            for _ in range(laps):
                frames.release()
                eventually(lambda: frames.ledger.pending == slots)
                start = time.perf_counter()
                for _ in range(slots):
                    read(frames.next().pixels)
                spent += time.perf_counter() - start
        return laps * local.nbytes * 8e-9 / spent

    def from_local():
        return (local[number % slots] for number in range(total))

    def rate_of(images, **how):
        return gigabits(images, warm_up, count, **how)

    image = np.ones(SHAPE, "u1")
    ways = {
        "NumPy on local memory": lambda: rate_of(from_local()),
        "NumPy, writing it": lambda: rate_of(from_local(), use=lambda to: np.copyto(to, image)),
        "grab, to a reader of no pixels": lambda: rate_of(from_grab(copy=False), use=len),
        "grab, views": lambda: rate_of(from_grab(copy=False)),
        "grab, views of a full ring": backlog,
        "grab, copies": lambda: rate_of(from_grab(copy=True)),
        "a source that copies, views": lambda: rate_of(from_source("copy")),
        "a source that writes no pixels, views": lambda: rate_of(from_source("lend")),
        "iceoryx2": lambda: rate_of(from_iceoryx2(image, slots, total)),
        "pyzmq": lambda: gigabits(from_zeromq(image, slots, warm_up + 600), warm_up, 600),
    }
    rates = {name: [] for name in ways}
    for _ in range(options.runs):
        for name, way in ways.items():
            rates[name].append(way())
    limit = statistics.median(rates["NumPy on local memory"])
    for name, values in rates.items():
        rate = statistics.median(values)
        print(
            f"{name}: {rate:.1f} Gb/s ({min(values):.1f} to {max(values):.1f}), {rate / limit:.0%}"
        )


def batches(rs, runner, options):
    for pace in (
        ("--duration", f"{options.seconds or 5}s"),
        ("--rate", "max", "--frames", 3_000_000),
    ):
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


def planes(rs, runner, options):
    ring, results, count = runner.new_ring(), multiprocessing.Queue(), 30 * (options.seconds or 10)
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


def faults(rs, runner, options):
    ring, seconds = runner.new_ring(), options.seconds or 1200
    pace = ("--slots", options.slots, "--rate", 30, "--duration", f"{seconds + 3}s")
    runner.start("grab", "--ring", ring, *LARGE, *pace)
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
    parser.add_argument("--slots", type=int, default=128, help="for large and faults")
    parser.add_argument("--frames", type=int, default=4000, help="in each run of large")
    parser.add_argument("--runs", type=int, default=5, help="of large")
    options = parser.parse_args()
    multiprocessing.set_start_method("fork")
    sys.path.insert(0, str(options.bin.resolve().parent / "python"))
    rs = importlib.import_module("ringside")
    with tempfile.TemporaryDirectory() as folder, Ringside(options.bin.resolve(), folder) as runner:
        benchmarks[options.benchmark](rs, runner, options)


if __name__ == "__main__":
    main()
