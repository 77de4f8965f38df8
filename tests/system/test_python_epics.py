"""The pvAccess server, tried with pvapy. Both broadcast, so they run in their own namespace."""

import sys

from binding import package_fixture  # noqa: F401
from harness import ROOT, Process
from measuring import write_regions

CLIENT = """
import math, socket, subprocess, sys
assert [name for _, name in socket.if_nameindex()] == ["lo"]
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)

import numpy as np, pvaccess, pytest, ringside
from harness import eventually

RING, FLAGS = sys.argv[1], sys.argv[2:]
source = ringside.create(RING, shape=(4, 6), dtype="u2", slots=9000)
program = ringside._command.program()
sync = subprocess.Popen([program, "sync", "--ring", RING, "--regions", "r.toml"])
source.wait_for_consumers(1)
serve = [sys.executable, "-m", "ringside.epics", "serve", "--ring", RING, "--rate", "50"]
servers = [subprocess.Popen([*serve, "--prefix", *more]) for more in (["RO:"], ["RW:", *FLAGS])]

def channel(name, prefix="RW:"):
    made = pvaccess.Channel(f"{prefix}{RING}:{name}")
    made.setTimeout(60)
    return made

def get(name):
    said = channel(name).get("field()")
    return said["value"], said["alarm"]["severity"]

def until(name, wanted, level=10):
    def shown():
        if level:
            source.write(np.arange(24, dtype="u2").reshape(4, 6) + level)
        return get(name) == wanted
    eventually(shown, f"{name} {wanted}")

until("Reading:a.max", (33, 0))
assert channel("Reading:a.max").get("field()")["display"]["units"] == "counts"
until("Reading:a.max", (2023, 2), level=2000)
with ringside.attach(RING, delivery="latest") as frames:
    source.write(np.arange(24, dtype="u2").reshape(4, 6))
    eventually(lambda: channel("Image").get("field()")["uniqueId"] == source.published - 1)
    last = next(frame for frame in frames if frame.id == source.published - 1)
image = channel("Image").get("field()")
assert list(image["value"][0]["ushortValue"]) == list(range(24))
assert [each["size"] for each in image["dimension"]] == [6, 4]
stamp = image["dataTimeStamp"]
assert stamp["secondsPastEpoch"] * 10**9 + stamp["nanoseconds"] == last.utc_ns
until("Published", (source.published, 0), level=0)
until("Reading:a.max", (23, 3), level=0)  # A silent source's last value is no news.

for name in ("Arm", "Trigger", "Shot"):
    with pytest.raises(pvaccess.PvaException, match="read-only"):
        channel(name, "RO:").put(1)
assert get("Verdict") == ("", 3)
channel("Shot").put(42)
channel("Arm").put(1)
until("State", ("armed", 0))
channel("Arm").put(0)
until("Complete", (0, 2))
channel("Arm").put(1)
channel("Trigger").put(1)
until("Complete", (1, 0))
until("LastShot", (42, 0))
assert get("Verdict")[0].startswith("complete")

source.close()
eventually(lambda: get("Run")[1] == get("Image")[1] == 3 and math.isnan(get("Reading:a.max")[0]))
for server in servers:
    server.terminate()
    assert server.wait() == 0
"""


def test_a_client_sees_pictures_readings_and_verdicts_and_takes_a_shot(
    rs, ring, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/system"), prepend=":")
    monkeypatch.setenv("EPICS_PVA_AUTO_ADDR_LIST", "NO")
    monkeypatch.setenv("EPICS_PVA_ADDR_LIST", "127.255.255.255")
    limit = {"reading": "a.max", "above": 1000}
    write_regions(tmp_path / "r.toml", {"name": "a", "rect": [0, 0, 6, 4]}, limits=[limit])
    # The PID namespace ends the servers, and any archiver, together with the client.
    apart = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
    control = ["--allow-control", "--out", "shots", "--post", "50ms"]
    client = Process([*apart, sys.executable, "-c", CLIENT, ring, *control], cwd=tmp_path)
    try:
        client.wait()
    finally:
        client.close()
    shot = rs.open(tmp_path / "shots/shot-0042")
    assert [trigger.source for trigger in shot.triggers] == ["EPICS"]
