#!/usr/bin/env python3
"""Measures the turns of the console's event loop in the Shots workspace, on a 1366x768 Xvfb."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
import busy_probe
from desktop import Desktop
from harness import ROOT, Process, private_mib

SHOTS, FRAMES = 10_000, 1_000_000
# Places on the screen: a screen reader, which could find them, would slow the window.
SLIDER_Y, PICTURE = 519, (850, 300, 1050, 450)
REGION = '[[region]]\nname = "all"\nrect = [0, 0, 16, 16]\n'


def record(desktop: Desktop, folder: Path, frames: int) -> None:
    regions = desktop.folder / "regions.toml"
    regions.write_text(REGION)
    source = ["--size", "16x16", "--rate", "max", "--slots", 4096, "--frames", frames]
    grabber = desktop.start("grab", *source, "--min-consumers", 2)
    desktop.until_published("main", 0)
    sync = desktop.start("sync", "--regions", regions)
    for process in (desktop.start("archive", "--out", folder), sync, grabber):
        process.wait(None, timeout=300)


def open_console(desktop: Desktop, *words: Path) -> Process:
    console = desktop.start("console", *words, env=busy_probe.environment(desktop.folder))
    desktop.focus_top_window()
    time.sleep(2)
    desktop.xdotool("key", "ctrl+2")
    time.sleep(1)
    return console


def report(what: str, console: Process, since: float) -> None:
    print(f"{what}: {busy_probe.turns_since(console, since)}; {private_mib(console):.0f} MiB")


def log(desktop: Desktop) -> Process:
    first = desktop.folder / "campaign/shot-0001"
    record(desktop, first, 10)
    for number in range(2, SHOTS + 1):
        shutil.copytree(first, first.with_name(f"shot-{number:04}"), copy_function=os.link)
    console = open_console(desktop)
    began = time.monotonic()
    first.parent.rename(desktop.folder / "ringside-recordings")
    time.sleep(30)
    report(f"opening {SHOTS:,} shots", console, began)
    began = time.monotonic()
    desktop.xdotool("key", "ctrl+f", "type", "--delay", 200, "shot-09")
    desktop.xdotool("key", "--delay", 200, *["BackSpace"] * 7)
    report("searching them", console, began)
    return console


def scrub(desktop: Desktop) -> Process:
    record(desktop, desktop.folder / "long", FRAMES)
    console = open_console(desktop, desktop.folder / "long")
    time.sleep(5)
    began = time.monotonic()
    desktop.xdotool("mousemove", 700, SLIDER_Y, "mousedown", 1)
    before = desktop.screenshot(PICTURE).tobytes()
    for _ in range(3):
        for x in (*range(1000, 700, -3), *range(700, 1000, 3)):
            desktop.xdotool("mousemove", x, SLIDER_Y, "sleep", 0.01)
    desktop.xdotool("mouseup", 1)
    if desktop.screenshot(PICTURE).tobytes() == before:
        sys.exit("the pointer missed the slider: correct SLIDER_Y")
    report(f"scrubbing {FRAMES:,} frames", console, began)
    return console


def main() -> None:
    measures = {each.__name__: each for each in (log, scrub)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--screenshots", type=Path, help="a folder for the window at each end")
    arguments = parser.parse_args()
    for name in arguments.measures:
        with (
            tempfile.TemporaryDirectory(dir="/var/tmp") as home,
            Desktop(arguments.bin.resolve(), home, screen="1366x768", readable=False) as desktop,
        ):
            console = measures[name](desktop)
            if arguments.screenshots:
                desktop.screenshot().save(arguments.screenshots / f"{name}.png")
            console.signal(signal.SIGTERM).wait(None)


if __name__ == "__main__":
    main()
