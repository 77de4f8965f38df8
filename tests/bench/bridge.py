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


def plain(hosts, seconds):
    with subprocess.Popen([*hosts.hall, sys.executable, "-c", SENDER, str(seconds)]):
        return float(subprocess.check_output([*hosts.desk, sys.executable, "-c", RECEIVER]))


def bridged(ringside, hosts, seconds):
    ring, far = ringside.new_ring(), ringside.new_ring()
    server = serve(ringside, ring, "--insecure", listen=f"{HALL}:0", under=hosts.hall)
    puller = pull(ringside, server.address, far, "--slots", 8, under=hosts.desk)
    source = ("--size", "1000x1000", "--rate", "max", "--slots", 24, "--duration", f"{seconds}s")
    ringside.run("grab", "--ring", ring, "--min-consumers", 1, *source)
    result = puller.wait().json
    server.wait()
    return (result["bytes"] - 1_000_000) / result["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Ringside(flags.bin.resolve(), folder) as ringside:
        for limit in ("10gbit", None):
            hosts = TwoHosts()
            try:
                if limit:
                    hosts.limit(limit, "2m")
                pairs = [
                    (plain(hosts, flags.seconds), bridged(ringside, hosts, flags.seconds))
                    for _ in range(flags.runs)
                ]
            finally:
                hosts.close()
            theirs, ours = (statistics.median(rates) / 1e6 for rates in zip(*pairs, strict=True))
            print(
                f"{limit or 'unlimited'}: plain ZeroMQ {theirs:.0f} MB/s, bridge {ours:.0f} MB/s, "
                f"{ours / theirs:.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
