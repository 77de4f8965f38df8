"""SPIN checks the model of the ring's protocol, and must catch each broken variant of it."""

import re
import subprocess

import pytest
from harness import ROOT

MODEL = ROOT / "tests/model/ring.pml"
ONE_CONSUMER = []
TWO_CONSUMERS = ["CONSUMERS=2", "BLOCKS=2"]
TORN = r"assertion violated \(whole\|\| *!\(intact\)\)"
DEADLOCK = "pan:1: invalid end state"


def verify(folder, defines):
    def run(*words):
        return subprocess.run(words, cwd=folder, check=True, capture_output=True, text=True).stdout

    run("spin", *(f"-D{define}" for define in defines), "-a", MODEL)
    run("cc", "-DSAFETY", "-o", "pan", "pan.c")
    return run("./pan", "-m100000", "-n")


@pytest.mark.parametrize("size", [ONE_CONSUMER, TWO_CONSUMERS], ids=["one", "two"])
def test_the_protocol_has_no_error_in_any_interleaving(tmp_path, size):
    report = verify(tmp_path, size)
    assert "errors: 0" in report, report
    assert "Search not completed" not in report and "depth too small" not in report


@pytest.mark.parametrize(
    ("variant", "size", "error"),
    [
        ("OLDEST_ANNOUNCED_LATE", ONE_CONSUMER, TORN),
        ("STAMP_BEFORE_BYTES", ONE_CONSUMER, TORN),
        ("DEMOTION_NOT_CHECKED", ONE_CONSUMER, TORN),
        ("MINIMUM_NOT_CAPPED", ONE_CONSUMER, "assertion violated"),
        ("HEAD_NOT_READ_AGAIN", ONE_CONSUMER, "assertion violated"),
        ("NO_LOOK_BEFORE_SLEEP", ONE_CONSUMER, DEADLOCK),
        ("WAKES_NOT_COUNTED", TWO_CONSUMERS, DEADLOCK),
    ],
)
def test_a_broken_variant_is_caught(tmp_path, variant, size, error):
    report = verify(tmp_path, [f"BROKEN_{variant}", *size])
    assert re.search(error, report), report
