"""Fixtures for tests that run the real programs."""

from pathlib import Path

import pytest
from harness import CORPUS, ROOT, Ringside


def pytest_addoption(parser):
    parser.addoption("--bin", default=str(ROOT / "build/bin"), help="folder of the built programs")


@pytest.fixture(scope="session")
def bin_folder(request):
    return Path(request.config.getoption("--bin")).resolve()


@pytest.fixture
def ringside(bin_folder, tmp_path):
    """Runs commands in the test's own folder; what it started is ended and removed afterwards."""
    with Ringside(bin_folder, tmp_path) as runner:
        yield runner


@pytest.fixture
def ring(ringside):
    """A ring name that no other test uses."""
    return ringside.new_ring()


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the corpus of real camera files is not at ../shared/corpus")
    return CORPUS
