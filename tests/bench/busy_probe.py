"""Times the turns of a console's event loop, with busy_probe.cpp loaded into it."""

import subprocess
from pathlib import Path


def environment(folder):
    probe = folder / "busy_probe.so"
    source = Path(__file__).with_suffix(".cpp")
    subprocess.run(["g++", "-O1", "-shared", "-fPIC", source, "-o", probe], check=True)
    return {"LD_PRELOAD": str(probe)}


def turns_since(console, since):
    lines = [line.split() for line in console.stderr.splitlines() if line.startswith("busy:")]
    turns = [(float(wall), float(queued)) for _, at, wall, queued in lines if float(at) > since]
    return (
        f"longest turn {1e3 * max((wall for wall, _ in turns), default=0):.1f} ms, "
        f"or {1e3 * max((wall - queued for wall, queued in turns), default=0):.1f} ms "
        "without its wait for a core; "
        f"{sum(wall > 0.016 for wall, _ in turns)} over 16 ms"
    )
