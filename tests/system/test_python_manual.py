"""Runs the snippets of docs/python.md in their order, beside a live grabber."""

import re

from binding import package_fixture, script_fixture  # noqa: F401
from footage import record
from harness import ROOT

PRELUDE = """
import subprocess

def start_run():
    grab = "grab --size 64x32 --frames 20 --rate max --slots 2 --min-consumers 1 --ring".split()
    return subprocess.Popen([{program!r}, *grab, RING], stdout=subprocess.DEVNULL)
"""


def test_the_manual_s_snippets_run(ringside, ring, script):
    record(ringside, "pattern", "--size", "64x32", "--frames", 20)
    manual = (ROOT / "docs/python.md").read_text()
    code = PRELUDE.format(program=str(ringside.program))
    for snippet in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        live = '"main"' in snippet
        code += f"run = start_run()\n{snippet}run.wait()\n" if live else snippet
    for name, own in {
        "main": ring,
        "out": ringside.new_ring(),
        "both": ringside.new_ring(),
    }.items():
        code = code.replace(f'"{name}"', repr(own))
    printed = script(code).wait().stdout
    assert "finished Ledger(received=20," in printed
    assert "[(480, 640), (200, 200)]" in printed and "source='flash'" in printed
