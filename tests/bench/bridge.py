"""The bridge beside plain ZeroMQ, with 1 MB frames between two network namespaces."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from facility import HALL, TwoHosts, pull, serve
from harness import ROOT, Ringside

# Neither end copies or even touches a byte, so this is the most that ZeroMQ can do.
SENDER = f"""
import sys, time, zmq
socket = zmq.Context().socket(zmq.PUSH)
socket.sndhwm = 16
socket.bind("tcp://{HALL}:7000")
frame = zmq.Frame(b"x" * 1_000_000)
socket.send(frame)
end = time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    socket.send(frame, copy=False)
socket.send(b"")
socket.context.destroy(linger=-1)
"""
RECEIVER = f"""
import time, zmq
socket = zmq.Context().socket(zmq.PULL)
socket.rcvhwm = 16
socket.connect("tcp://{HALL}:7000")
socket.recv(copy=False)
start, total = time.monotonic(), 0
while size := len(socket.recv(copy=False)):
    total += size
print(total / (time.monotonic() - start))
"""
# As `bridge pull` does for itself.
KEEP_FREED_MEMORY = (f"MALLOC_MMAP_THRESHOLD_={32 << 20}", f"MALLOC_TRIM_THRESHOLD_={128 << 20}")


def plain(hosts, seconds):
    with subprocess.Popen([*hosts.hall, sys.executable, "-c", SENDER, str(seconds)]):
        receiver = [*hosts.desk, "env", *KEEP_FREED_MEMORY, sys.executable, "-c", RECEIVER]
        return float(subprocess.check_output(receiver))


def pattern_source(ringside, ring, seconds):
    source = ("--size", "1000x1000", "--rate", "max", "--slots", 24, "--duration", f"{seconds}s")
    ringside.run("grab", "--ring", ring, "--min-consumers", 1, *source)


def still_source(ringside, ring, seconds):
    program = ringside.program.parents[1] / "tests/still_source"
    subprocess.run([program, ring, "24", str(seconds)], check=True)


SOURCES = {"still": still_source, "pattern": pattern_source}


def bridged(ringside, hosts, source, seconds):
    ring, far = ringside.new_ring(), ringside.new_ring()
    server = serve(ringside, ring, "--insecure", listen=f"{HALL}:0", under=hosts.hall)
    puller = pull(ringside, server.address, far, "--slots", 8, under=hosts.desk)
    source(ringside, ring, seconds)
    result = puller.wait().json
    server.wait()
    return (result["bytes"] - 1_000_000) / result["seconds"]


def compare(ringside, limit, flags):
    """The median MB/s of plain ZeroMQ, then of the bridge with each source."""
    hosts = TwoHosts()
    try:
        if limit:
            hosts.limit(limit, "2m")
        runs = [
            [
                plain(hosts, flags.seconds),
                *(bridged(ringside, hosts, source, flags.seconds) for source in SOURCES.values()),
            ]
            for _ in range(flags.runs)
        ]
    finally:
        hosts.close()
    return [statistics.median(rates) / 1e6 for rates in zip(*runs, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Ringside(flags.bin.resolve(), folder) as ringside:
        for limit in ("10gbit", None):
            theirs, *ours = compare(ringside, limit, flags)
            print(f"{limit or 'unlimited'}: plain ZeroMQ {theirs:.0f} MB/s", flush=True)
            for name, rate in zip(SOURCES, ours, strict=True):
                print(f"  bridge, {name} source: {rate:.0f} MB/s, {rate / theirs:.0%}", flush=True)


if __name__ == "__main__":
    main()
