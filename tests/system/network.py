"""A network namespace with nothing but loopback, so that no camera discovery leaves the test."""

import os
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def private_network():
    """Yields the words that run a command inside it."""
    as_user = os.geteuid() != 0
    script = (
        "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && ip -o link show up && echo ready && cat"
    )
    with subprocess.Popen(
        ["unshare", "-rn" if as_user else "-n", "sh", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as holder:
        first = holder.stdout.readline()
        if not first:
            pytest.skip("this user may not make a network namespace")
        assert first.startswith("1: lo:") and holder.stdout.readline() == "ready\n"
        user = ["--user", "--preserve-credentials"] if as_user else []
        yield ["nsenter", f"--target={holder.pid}", "--net", *user]


def skip_without_aravis(ringside):
    """This command looks for no camera: it fails on its first word."""
    if "without Aravis" in ringside.run("cameras", "none", status=None).stderr:
        pytest.skip("Ringside was built without Aravis")
