"""Site files, and the sites that they bring up."""

import json
import os
import select
import signal
import socket
from pathlib import Path

import pytest
from facility import let_pass
from harness import PATIENCE

SMALL = {"size": "32x16", "rate": 200, "slots": 4000, "sync": {"wait": "futex"}}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def toml_table(header, keys):
    plain = "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items() if not isinstance(v, dict))
    inner = (toml_table(f"{header}.{k}", v) for k, v in keys.items() if isinstance(v, dict))
    return f"[{header}]\n{plain}{''.join(inner)}"


def has_ended(pid):
    try:
        return not Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return True


class Site:
    """A site file in a folder of its own. `cameras` are its rings, in the order given."""

    def __init__(self, ringside, *cameras, name="site", relays=None, **shots):
        self.ringside = ringside
        self.file = ringside.folder / name / f"{name}.toml"
        self.file.parent.mkdir(exist_ok=True)
        self.shots = self.file.parent / "shots"
        self.cameras = [ringside.new_ring() for _ in cameras]
        self.pids = {}
        tables = [toml_table("shots", {"folder": "shots"} | shots)] if shots else []
        tables += map(toml_table, (f"camera.{ring}" for ring in self.cameras), cameras)
        tables += [toml_table(f"relay.{ring}", keys(self)) for ring, keys in (relays or {}).items()]
        self.file.write_text('logs = "logs"\n' + "".join(tables))

    def up(self, status=0):
        result = self.ringside.run("up", self.file, "--json", status=status).json
        self.pids |= {(each["ring"], each["job"]): each["pid"] for each in result["processes"]}
        return result

    def run(self, command, *flags, status=0):
        return self.ringside.run(command, "--site", self.file, *flags, "--json", status=status)

    def shoot(self, *flags, status=0):
        self.run("trigger", *flags, status=None)
        return self.run("wait", status=status).json

    def kill(self, ring, job):
        """Returns only when its locks are free, which is later than its command line goes."""
        process = os.pidfd_open(self.pids[ring, job])
        signal.pidfd_send_signal(process, signal.SIGKILL)
        ended, _, _ = select.select([process], [], [], PATIENCE)
        os.close(process)
        assert ended

    def troubles(self):
        checked = self.run("health", status=None)
        assert checked.status == (0 if checked.json["ok"] else 3)
        return {(each["ring"], each["kind"]) for each in checked.json["reasons"]}

    def until_frames(self, count):
        for ring in self.cameras:
            let_pass(self.ringside, ring, count)

    def close(self):
        self.ringside.run("down", self.file, status=None)
        for ring in self.cameras:
            self.ringside.run("reset", "--ring", ring, status=None)


@pytest.fixture(name="site_of")
def site_fixture(ringside):
    made = []

    def make(*cameras, **options):
        made.append(Site(ringside, *cameras, **options))
        return made[-1]

    yield make
    for site in made:
        site.close()
