#!/usr/bin/env python3
"""Takes the pictures of docs/console.md from the real program.

With --all it takes every state, in both themes, on a small screen and at 2x, to look over.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from desktop import Desktop
from harness import ROOT

SHOWN_HOME = "/srv"  # So that no picture shows a temporary path.


def one_camera(desktop, take, scale):
    console = desktop.console(scale=scale)
    take("empty")
    console.click("Check")
    console.see("(NO-)?GO")
    take("check")
    for key, title in (
        ("ctrl+n", "camera"),
        ("ctrl+shift+s", "site"),
        ("F1", "keys"),
        ("shift+F1", "manual"),
    ):
        console.press(key)
        take(title)
        console.press("Escape")
    console.click("Options…")
    take("options")
    console.press("Escape")
    console.click("Edit the profile")
    take("profile")
    console.process.kill()


def a_genicam_camera(desktop, take, scale):
    simulator = [*desktop.inside, "arv-fake-gv-camera-0.8", "--interface", "127.0.0.1"]
    with subprocess.Popen(simulator, stdout=subprocess.DEVNULL) as camera:
        console = desktop.console("--ring", "gige", scale=scale)
        console.choose("Source", "Look for cameras")
        console.see(".*cameras found")
        console.choose("Source", "Aravis")
        console.press("F5")
        console.see("frame ")
        take("genicam")
        console.click("Features…")
        console.fill("Search features", "t")
        take("features")
        console.process.kill()
        desktop.run("stop", "--ring", "gige")
        camera.kill()


def the_demo(desktop, take, scale):
    console = desktop.console("--demo", scale=scale)
    console.see("State: ARMED")
    console.tab("Contrast")
    console.choose("Colour map", "inferno")
    console.tab("Regions")
    console.click_row("Regions", "divertor")
    desktop.xdotool("mousemove", 900 * scale, 14 * scale)  # Where no tip comes up.
    while desktop.ring_status("infrared")["published"] < 440:
        time.sleep(0.05)
    take("armed")
    console.see("Limits: TRIPPED")
    take("tripped")
    console.see("State: RUNNING")
    console.click("Record")
    console.see(r"State: RECORDING \(.*2 of 2")
    console.click("End")
    take("question")
    console.click("Keep going")
    os.kill(desktop.ring_status("main")["pid"], signal.SIGKILL)
    console.see("Picture: STALE")
    console.click("Show all")
    take("alarm")
    console.click("Acknowledge all")
    console.click("Units…")
    take("units")
    console.press("Escape")
    console.tab("Shots")
    console.click_row("Recordings", "shot-0001")
    take("log")
    console.click("Review")
    console.see("Legend: shot")
    take("review")
    console.press("shift+n", "l")
    console.drag("Picture: REVIEW", (0.3, 0.3), (0.7, 0.7))
    for tab in ("Streak and speed", "Contrast"):
        console.tab(tab)
        take(tab.split()[0].lower())
    console.click("Trim…")
    take("trim")
    console.press("Escape")
    console.click("Export this…")
    take("export")
    console.choose("Format", "MP4")
    console.see("Preview$")
    take("movie")
    console.click("Start export")
    console.click("Trash…")
    take("trash")


def take_pictures(arguments, names, scenes, theme="dark", screen="1600x1000", scale=1):
    """`names` gives each state's file name, or None to pass it over."""
    with (
        tempfile.TemporaryDirectory(prefix="ops", dir="/var/tmp") as home,
        Desktop(arguments.bin.resolve(), home, screen, alias=SHOWN_HOME) as desktop,
    ):
        desktop.env["HOME"] = SHOWN_HOME
        config = Path(home) / ".config/ringside"
        config.mkdir(parents=True)
        for name in ("console.json", "console-demo.json"):
            (config / name).write_text(json.dumps({"theme": theme}))

        def take(state):
            time.sleep(0.6)
            if name := names(state):
                desktop.screenshot().save(arguments.out / f"{name}.png", optimize=True)

        for scene in scenes:
            scene(desktop, take, scale)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/images")
    parser.add_argument("--all", action="store_true")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    if not arguments.all:
        take_pictures(arguments, {"armed": "console", "alarm": "console-alarm"}.get, [the_demo])
        take_pictures(arguments, {"check": "console-check"}.get, [one_camera], "light", "1366x768")
        return
    for theme in ("dark", "light"):
        for screen, scale in (("1366x740", 1), ("2732x1480", 2)):
            names = f"{theme}-{screen}-{{}}".format
            take_pictures(
                arguments, names, [one_camera, a_genicam_camera, the_demo], theme, screen, scale
            )


if __name__ == "__main__":
    main()
