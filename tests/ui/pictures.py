#!/usr/bin/env python3
"""Takes the pictures of docs/console.md from the real program.

With --all it takes every state, in both themes, on a small screen and at 2x, to look over.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from desktop import Desktop
from harness import CORPUS, ROOT

PROFILE = 'description = "Replay at a camera\'s pace"\nrate = 500\n'
SHOWN_HOME = "/srv"  # So that no picture shows a temporary path.


def work_a_shift(desktop, console, take, patience):
    console.see("Start ", "push button")
    take("empty")
    console.click("Check")
    console.see("(NO-)?GO")
    take("check")
    console.click("Start")
    console.see("State: RUNNING")
    time.sleep(1)
    for note in ("first light", "lamp moved closer"):
        console.fill("Note", note)
        console.click("Arm")
        console.see("State: ARMED")
        time.sleep(1)
        console.click("Trigger")
        console.see("State: RUNNING")
    console.press("r")
    console.drag("Picture", (0.42, 0.35), (0.56, 0.6))
    console.press("m")
    if console.find("Plots$", "page tab"):
        console.tab("Plots")
    console.choose("Right plot", "Occupancy")
    console.click("Record")
    console.see("State: RECORDING")
    console.point("main: ", at=(0.9, 0.01))
    time.sleep(patience)
    take("running")

    os.kill(desktop.consumer_status("main", "archive")["pid"], signal.SIGKILL)
    grabber = desktop.ring_status("main")["pid"]
    os.kill(grabber, signal.SIGSTOP)
    console.see("Picture: STALE, [2-9]")
    console.tab("Events")
    take("alarm")
    console.click("Acknowledge")
    take("stale")
    os.kill(grabber, signal.SIGCONT)

    console.tab("Recordings")
    console.click_row("Recordings", "shot-0002")
    console.click("Review")
    console.see("Shot 0002: ")
    for place, key in ((0.25, "i"), (0.7, "o"), (0.45, "m")):
        console.drag("Position", (place, 0.5), (place, 0.5))
        console.press(key)
    take("review")
    console.click("Export this…")
    console.choose("Format", "MP4")
    take("export")
    console.click("Start export")
    console.see_row("Exports", "done|[1-9]%")
    console.click("Edit the profile")
    take("profile")


def take_pictures(arguments, names, theme="dark", screen="1600x1000", scale=1):
    """`names` gives each state's file name, or None to pass it over."""
    with (
        tempfile.TemporaryDirectory(prefix="ops", dir="/var/tmp") as home,
        Desktop(arguments.bin.resolve(), home, screen, alias=SHOWN_HOME) as desktop,
    ):
        config = Path(home) / ".config/ringside"
        (config / "profiles").mkdir(parents=True)
        (config / "profiles/replay-500fps.toml").write_text(PROFILE)
        footage = Path(home) / arguments.footage.name
        footage.symlink_to(arguments.footage.resolve())
        settings = {
            "source": f"{SHOWN_HOME}/{footage.name}",
            "profile": "replay-500fps",
            "theme": theme,
            "folder": f"{SHOWN_HOME}/shots",
            "shot_name": "gear test",
        }
        (config / "console.json").write_text(json.dumps(settings))

        def take(state):
            time.sleep(0.6)
            if name := names(state):
                desktop.screenshot().save(arguments.out / f"{name}.png", optimize=True)

        console = desktop.console(scale=scale)
        work_a_shift(desktop, console, take, patience=arguments.settle)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/images")
    parser.add_argument("--footage", type=Path, default=CORPUS / "sequence/mechanism_tif")
    parser.add_argument("--settle", type=float, default=5, help="seconds for the plots to fill")
    parser.add_argument("--all", action="store_true")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not arguments.all:
        take_pictures(arguments, {"running": "console", "alarm": "console-alarm"}.get)
        names = {"check": "console-check", "export": "console-export"}
        take_pictures(arguments, names.get, "light", "1366x768")
        return
    for theme, screen, scale in (
        ("dark", "1366x768", 1),
        ("light", "1366x768", 1),
        ("dark", "1600x1000", 1),
        ("light", "2732x1536", 2),
    ):
        take_pictures(arguments, f"{theme}-{screen}-{{}}".format, theme, screen, scale)


if __name__ == "__main__":
    main()
