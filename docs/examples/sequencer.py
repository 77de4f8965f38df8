#!/usr/bin/env python3
"""Runs a series of shots as a facility's sequencer would, and prints a line of JSON for each.

Every seventh shot is aborted and run again, and every tenth number is used twice.

    ringside grab --profile mc3010-200x200 &
    docs/examples/sequencer.py --out shots --shots 100
"""

import argparse
import json
import subprocess
import sys
import time
from typing import Any


class Sequencer:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def ringside(self, command: str, *flags: str) -> Any:
        """Runs a command on our rings. Status 3, a shot with losses, is a result and no error."""
        words = [self.options.program, command, "--ring", self.options.ring, *flags, "--json"]
        process = subprocess.run(words, stdout=subprocess.PIPE, check=False)
        if process.returncode not in (0, 3):
            sys.exit(process.returncode)
        return json.loads(process.stdout)

    def arm(self, number: int) -> None:
        window = ["--pre", self.options.pre, "--post", self.options.post]
        facts = ["--meta", "gas=D2", "--note", "sequenced"]
        self.ringside("arm", "--out", self.options.out, "--shot", str(number), *window, *facts)

    def abort(self, number: int) -> None:
        self.arm(number)
        self.ringside("disarm")

    def shoot(self, number: int) -> bool:
        self.arm(number)
        time.sleep(self.options.countdown)
        trigger = self.ringside("trigger")
        verdict = self.ringside("wait", "--shot", str(number), "--timeout", "60s")
        print(json.dumps({"shot": number, "trigger": trigger, "verdict": verdict}), flush=True)
        return bool(verdict["complete"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ring", default="main", help="one or more, as A,B")
    parser.add_argument("--out", required=True)
    parser.add_argument("--shots", type=int, default=100)
    parser.add_argument("--pre", default="50ms")
    parser.add_argument("--post", default="100ms")
    parser.add_argument("--countdown", type=float, default=0.02, help="seconds before the trigger")
    parser.add_argument("--program", default="ringside")
    sequencer = Sequencer(parser.parse_args())

    number = 0
    incomplete = 0
    for count in range(1, sequencer.options.shots + 1):
        if count % 10 != 0:
            number += 1
        if count % 7 == 0:
            sequencer.abort(number)
        incomplete += not sequencer.shoot(number)
    return 3 if incomplete else 0


if __name__ == "__main__":
    sys.exit(main())
