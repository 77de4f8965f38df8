"""Gives the tests the Python package that was built beside the programs."""

import importlib
import os
import sys
import textwrap

import pytest
from harness import Process


@pytest.fixture(name="rs")
def package_fixture(bin_folder, monkeypatch):
    """The `ringside` package, which child processes can import too."""
    folder = str(bin_folder.parent / "python")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
    return importlib.import_module("ringside")


@pytest.fixture(name="script")
def script_fixture(rs, ring, tmp_path):
    """Starts Python code in an interpreter of its own, with RING set to the test's ring."""
    started = []

    def start(code):
        path = tmp_path / f"script{len(started)}.py"
        path.write_text(f"import ringside\nRING = {ring!r}\n{textwrap.dedent(code)}")
        started.append(Process([sys.executable, "-u", "-X", "faulthandler", path], cwd=tmp_path))
        return started[-1]

    yield start
    for process in started:
        process.close()
