"""What the tests of relays and bridges share: recordings' contents, and hosts of their own."""

import csv
import re
import subprocess
from pathlib import Path

import numpy as np
from harness import eventually
from recordings import table

HALL, DESK = "10.77.0.1", "10.77.0.2"


def exported_ids(ringside, recording, status=0):
    """The ids in a CSV export, where one stream of a recording of cuts has its own."""
    ringside.run("export", recording, "frames.csv", "--force", status=status)
    with (ringside.folder / "frames.csv").open() as file:
        return [int(row["frame_id"]) for row in csv.DictReader(file)]


def ids_of(ringside, recording):
    return table(ringside.folder / recording)["id"].tolist()


def pixels_of(ringside, recording):
    ringside.run("export", recording, "frames.npy", "--force", status=None)
    return np.load(ringside.folder / "frames.npy")


def grab(ringside, ring, *flags, consumers=1, **options):
    """Starts a small pattern source, once its consumers are there."""
    words = ("--ring", ring, "--size", "32x16", "--min-consumers", consumers, "--json")
    return ringside.start("grab", *words, *flags, **options)


def watch(ringside, ring, out):
    """Starts sync and an archiver on a ring that may not exist yet."""
    sync = ringside.start("sync", "--ring", ring, "--wait", "futex", "--json")
    return sync, ringside.start("archive", "--ring", ring, "--out", out, "--json")


def check_ledger(ringside, watchers, out, offered):
    """Every one of the `offered` ids is in the recording or counted; returns sync's result."""
    sync, archiver = (process.wait(None).json for process in watchers)
    assert (sync["corrupt"], sync["disordered"], sync["missed"], archiver["missed"]) == (0,) * 4
    ids = ids_of(ringside, out)
    assert ids == sorted(set(ids) & set(offered))
    assert len(ids) == sync["received"] == archiver["written"]
    assert len(offered) - len(ids) == sync["dropped"] == archiver["dropped"]
    return sync


def serve(ringside, ring, *flags, listen="127.0.0.1:0", **options):
    """Starts a server, and returns it once it listens, with its `address`."""
    words = ("bridge", "serve", "--ring", ring, "--listen", listen, "--json")
    server = ringside.start(*words, *flags, **options)

    def address():
        assert server.status is None, server.stderr
        return re.search(r"serving ring \S+ on (\S+)", server.stderr)

    server.address = eventually(address)[1]
    return server


def pull(ringside, address, ring, *flags, **options):
    words = ("bridge", "pull", "--from", address, "--to", ring, "--json")
    return ringside.start(*words, *flags, **options)


def published(ringside, ring):
    return (ringside.ring_status(ring) or {}).get("published", 0)


def let_pass(ringside, ring, count):
    """Waits until the ring has had that many more frames."""
    ringside.until_published(ring, published(ringside, ring) + count)


class TwoHosts:
    """Two network namespaces, joined by one cable and by nothing else."""

    @staticmethod
    def possible():
        words = ["unshare", "-rn", "ip", "link", "add", "type", "veth"]
        return subprocess.run(words, capture_output=True, check=False).returncode == 0

    def __init__(self):
        self._keepers = []
        self.hall = self._new_host(["unshare", "-rn"])
        self.desk = self._new_host([*self.hall, "unshare", "-n"])
        peer = f"peer name cable netns {self._keepers[1].pid}"
        self.run(self.hall, f"ip link add name cable type veth {peer}")
        for host, address in ((self.hall, HALL), (self.desk, DESK)):
            self.run(host, f"ip address add {address}/24 dev cable")
            self.run(host, "ip link set cable up")
            self.run(host, "ip link set lo up")

    def _new_host(self, unshare):
        # It ends with its input, so it cannot outlive the test.
        keeper = subprocess.Popen([*unshare, "cat"], stdin=subprocess.PIPE)
        self._keepers.append(keeper)
        eventually(lambda: Path(f"/proc/{keeper.pid}/comm").read_text() == "cat\n")
        return ["nsenter", "-t", str(keeper.pid), "-U", "-n", "--preserve-credentials"]

    @staticmethod
    def run(host, command):
        subprocess.run([*host, *command.split()], check=True)

    def cut(self):
        self.run(self.hall, "ip link set cable down")

    def mend(self):
        self.run(self.hall, "ip link set cable up")

    def limit(self, rate, burst):
        self.run(
            self.hall, f"tc qdisc add dev cable root tbf rate {rate} burst {burst} latency 50ms"
        )

    def close(self):
        for keeper in self._keepers:
            keeper.communicate()
