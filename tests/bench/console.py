#!/usr/bin/env python3
"""Measures the console on a 1600x1000 Xvfb display, drawn in software.

`memory` takes an hour, or as many minutes as MINUTES says.
"""

import argparse
import json
import os
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
import busy_probe
from desktop import Desktop
from harness import ROOT, cpu_seconds, eventually, private_mib

SMALL, LARGE = "mc3010-200x200", "mc3010-1680x1710"


def regions_file(desktop):
    regions = desktop.folder / "regions.toml"
    regions.write_text('[[region]]\nname = "middle"\nrect = [80, 80, 40, 40]\n')
    return regions


def start_run(desktop, profile, ring="main", *words):
    grabber = desktop.start("grab", "--ring", ring, "--profile", profile, "--json", *words)
    desktop.until_published(ring)
    return grabber


def open_console(desktop, rings=("main",), **options):
    console = desktop.start("console", "--ring", ",".join(rings), **options)
    for ring in rings:
        eventually(lambda ring=ring: desktop.consumer_status(ring, "console"), "the preview")
    return console


def end(*processes):
    for process in processes:
        process.signal(signal.SIGTERM).wait(None)


def window_is_drawn(desktop):
    """The state's card is the only thing that colours this spot."""
    red, green, blue = desktop.screenshot((460, 65, 461, 66)).getpixel((0, 0))[:3]
    return red + green + blue > 120


def start_up(desktop):
    times = []
    for _ in range(5):
        eventually(lambda: not window_is_drawn(desktop))
        began = time.monotonic()
        console = desktop.start("console")
        eventually(lambda: window_is_drawn(desktop))
        times.append(time.monotonic() - began)
        end(console)
    print(f"window drawn after: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


def cost(desktop):
    probe = busy_probe.environment(desktop.folder)
    settings = desktop.folder / ".config/ringside/console.json"
    settings.parent.mkdir(parents=True, exist_ok=True)
    # The shortest span is redrawn most often, so it costs most.
    settings.write_text(json.dumps({"plot_span_seconds": 10}))
    regions = regions_file(desktop)
    # Two cores cannot make sixteen such cameras, and a tile's cost does not depend on the rate.
    for profile, count, words in (
        (SMALL, 1, ()),
        (LARGE, 1, ()),
        (SMALL, 4, ()),
        (SMALL, 16, ("--rate", 100)),
    ):
        rings = [f"camera{number}" for number in range(count)]
        grabbers = [start_run(desktop, profile, ring, *words) for ring in rings]
        syncs = [
            desktop.start("sync", "--ring", ring, "--wait", "futex", "--regions", regions)
            for ring in rings
        ]
        console = open_console(desktop, rings, env=probe)
        time.sleep(10)

        def sample(console=console, rings=rings):
            shown = [
                (desktop.consumer_status(ring, "console")["received"], time.monotonic())
                for ring in rings
            ]
            return time.monotonic(), cpu_seconds(console), shown

        began, cpu, shown = sample()
        time.sleep(8)
        ended, cpu_after, shown_after = sample()
        slowest = min(
            (b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(shown, shown_after, strict=True)
        )
        print(
            f"{count} x {profile}: {slowest:.1f} fps, "
            f"{100 * (cpu_after - cpu) / (ended - began):.1f}% of a core; "
            f"{busy_probe.turns_since(console, began - 9)}"
        )
        end(console, *syncs, *grabbers)


def disturbance(desktop):
    grabber = start_run(desktop, SMALL)
    results = {"closed": [], "open": [], "suspended": []}

    def measure(state):
        sync = desktop.start("sync", "--json")
        time.sleep(2)
        end(sync)
        results[state].append(sync.json)

    for _ in range(4):
        measure("closed")
        console = open_console(desktop)
        time.sleep(1)
        measure("open")
        console.signal(signal.SIGSTOP)
        measure("suspended")
        end(console.signal(signal.SIGCONT))
    end(grabber)
    for state, runs in results.items():
        p50 = sorted(run["latency_ns"]["p50"] / 1e3 for run in runs)
        lost = sum(run["missed"] + run["dropped"] + run["corrupt"] for run in runs)
        print(
            f"console {state}: sync lost {lost} of {sum(run['received'] for run in runs)}, "
            f"p50 {statistics.median(p50):.2f} µs ({p50[0]:.2f} to {p50[-1]:.2f})"
        )


def memory(desktop):
    grabber = start_run(desktop, SMALL)
    sync = desktop.start("sync", "--wait", "futex", "--regions", regions_file(desktop))
    console = open_console(desktop)
    sizes = []
    for _ in range(int(os.environ.get("MINUTES", "60"))):
        time.sleep(60)
        sizes.append(private_mib(console))
    end(console, sync, grabber)
    print("own memory each minute, MiB:", " ".join(f"{size:.1f}" for size in sizes))


def main():
    measures = {each.__name__: each for each in (start_up, cost, disturbance, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    arguments = parser.parse_args()
    for name in arguments.measures:
        with (
            tempfile.TemporaryDirectory(dir="/var/tmp") as home,
            Desktop(arguments.bin.resolve(), home, readable=False) as desktop,
        ):
            measures[name](desktop)


if __name__ == "__main__":
    main()
