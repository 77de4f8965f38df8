"""The EPICS example. Channel Access broadcasts, so all of it runs in a loopback-only namespace."""

import sys

from binding import package_fixture  # noqa: F401
from harness import ROOT, Process

OPERATOR = """
import socket, subprocess, sys
assert [name for _, name in socket.if_nameindex()] == ["lo"]
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

from caproto.threading.client import Context
from harness import eventually

server = subprocess.Popen([sys.executable, *sys.argv[1:]])
names = ["CAM:" + name for name in ("State", "Frames", "Shot", "Arm", "Trigger")]
state, frames, shot, arm, trigger = Context(timeout=90).get_pvs(*names)

def until(text, armed):
    eventually(lambda: (state.read().data[0], arm.read().data[0]) == (text, armed), text)

until(b"running", 0)
assert frames.read().data[0] > 0
for number, ending in (41, lambda: arm.write([0])), (42, lambda: trigger.write([1])):
    shot.write([number])
    arm.write([1])
    until(b"armed", 1)
    ending()
    until(b"running", 0)
"""


def test_an_operator_arms_aborts_and_fires_shots(rs, ringside, ring, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/system"), prepend=":")
    for automatic, addresses in ("CA_AUTO", "CA"), ("CAS_AUTO_BEACON", "CAS_BEACON"):
        monkeypatch.setenv(f"EPICS_{automatic}_ADDR_LIST", "NO")
        monkeypatch.setenv(f"EPICS_{addresses}_ADDR_LIST", "127.0.0.1")
    ringside.start("grab", "--ring", ring, "--size", "16x16", "--rate", 100, "--slots", 9000)
    ringside.until_published(ring, 10)
    # The PID namespace ends the server, and any archiver, together with the operator.
    apart = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
    example = [ROOT / "docs/examples/epics.py", "--ring", ring, "--out", "shots"]
    example += ["--pre", "50ms", "--post", "50ms", "--program", ringside.program]
    words = [*apart, sys.executable, "-c", OPERATOR, *example, "--interfaces", "127.0.0.1"]
    operator = Process(words, cwd=tmp_path)
    try:
        operator.wait()
    finally:
        operator.close()

    assert [folder.name for folder in (tmp_path / "shots").iterdir()] == ["shot-0042"]
    shot = rs.open(tmp_path / "shots/shot-0042")
    assert (shot.shot, [trigger.source for trigger in shot.triggers]) == (42, ["EPICS"])
