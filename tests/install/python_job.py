"""The main job with the installed Python package: given `ringside`, in an empty folder."""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

import numpy as np

import ringside

program = sys.argv[1]
version = subprocess.check_output([program, "--version"], text=True).split()[1]
assert ringside.__version__ == importlib.metadata.version("ringside") == version
assert Path(ringside.__file__).is_relative_to(sys.prefix)
assert (Path(ringside.__file__).parent / "py.typed").exists()

grab = "grab --ring raw --size 200x200 --frames 100 --rate max --slots 16 --min-consumers 1"
commands = [grab, "archive --ring out --out inverted"]
processes = [subprocess.Popen([program, *each.split(), "--json"]) for each in commands]
seen = []
with ringside.create("out", shape=(200, 200), dtype="uint8", slots=16) as ring:
    ring.wait_for_consumers(timeout=90)
    with ringside.attach("raw", name="mine", timeout=90) as frames:
        for frame in frames:
            seen.append(frame.pixels)
            ring.write(~frame.pixels)
assert [process.wait() for process in processes] == [0, 0]
assert len(seen) == 100 and np.array_equal(ringside.open("inverted"), ~np.array(seen))
