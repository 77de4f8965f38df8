"""Reads recordings with the code that docs/recording-format.md prints, and with nothing of ours."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import ROOT, eventually

_page = (ROOT / "docs/recording-format.md").read_text()
_listing = {}
exec("".join(re.findall(r"```python\n(.*?)```", _page, re.S)), _listing)
camera_frames, decode_samples = _listing["camera_frames"], _listing["decode_samples"]
RECORD, records, frames = (_listing[name] for name in ("RECORD", "records", "frames"))
FRAME, GAP, TRIGGER, SETTING, END, TEXT, MESSAGE = range(1, 8)


def manifest(folder):
    return json.loads(Path(folder, "recording.json").read_bytes())


def table(folder, kind=FRAME):
    """All the records of one type."""
    everything = np.fromfile(Path(folder, "index.bin"), RECORD)
    return everything[everything["type"] == kind]


def utc_less_host(folder):
    clock = manifest(folder)["clock"]
    return int(clock["utc_ns"]) - int(clock["host_ns"])


def utc_times(folder):
    return table(folder)["host_ns"] + utc_less_host(folder)


def flip_byte(path, offset):
    with open(path, "r+b") as file:
        file.seek(offset)
        byte = file.read(1)[0]
        file.seek(offset)
        file.write(bytes([byte ^ 0x10]))


def archiver_states(ringside, ring):
    """The states of the ring's live archivers, as `status` gives them."""
    consumers = (ringside.ring_status(ring) or {}).get("consumers", [])
    return [c["status"].get("state") for c in consumers if c["alive"] and c["name"] == "archive"]


def until_archiver(ringside, ring, state):
    eventually(lambda: state in archiver_states(ringside, ring), f"an archiver that is {state}")


def run_sequencer(ringside, ring, shots, grab_flags):
    """Runs the example sequencer, and checks each shot against a recording of the whole run."""
    witness = ringside.start("archive", "--ring", ring, "--out", "witness")
    grabber = ringside.start("grab", "--ring", ring, "--min-consumers", 1, *grab_flags)
    ringside.until_published(ring, 1000)
    script = [sys.executable, ROOT / "docs/examples/sequencer.py", "--program", ringside.program]
    flags = ["--ring", ring, "--out", "shots", "--shots", str(shots)]
    output = subprocess.check_output(script + flags, cwd=ringside.folder, timeout=60 + 5 * shots)
    grabber.signal(15).wait()
    witness.wait()

    everything = table(ringside.folder / "witness")
    times = utc_times(ringside.folder / "witness")
    folders = []
    for line in map(json.loads, output.splitlines()):
        folders.append(Path(line["verdict"]["recordings"][0]["folder"]))
        fired = int(line["trigger"]["rings"][0]["utc_ns"])
        called_for = everything[(times >= fired - 50_000_000) & (times < fired + 100_000_000)]
        recorded = table(folders[-1])
        assert recorded["id"].tolist() == called_for["id"].tolist()
        assert recorded["checksum"].tolist() == called_for["checksum"].tolist()
        assert ringside.run("verify", folders[-1], "--json").json["shot"] == line["shot"]
    assert sorted(folders) == sorted((ringside.folder / "shots").resolve().iterdir())
    assert len(folders) == shots
    return folders
