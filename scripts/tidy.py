"""Runs clang-tidy on a build's translation units, skipping those that passed with the same content.

Usage: tidy.py BUILD_FOLDER [WORD...], where words choose the units whose path has one of them.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ringside-tidy"
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-w"]


@dataclass(frozen=True)
class Unit:
    directory: str
    command: str
    file: str

    def preprocessed(self) -> bytes:
        words = shlex.split(self.command)
        output = words.index("-o")
        # Comments and macros stay in: NOLINT is a comment, and checks look at macros.
        words[output : output + 2] = ["-E", "-fdirectives-only", "-C"]
        return subprocess.run(words, cwd=self.directory, capture_output=True, check=True).stdout


def fingerprint(unit: Unit, settings: bytes) -> str:
    content = settings + unit.command.encode() + unit.preprocessed()
    return hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()


def passes(unit: Unit, build: str, settings: bytes) -> bool:
    mark = PASSED / fingerprint(unit, settings)
    if mark.exists():
        return True
    tidy = subprocess.run([*TIDY, "-p", build, unit.file], capture_output=True, text=True)
    if tidy.returncode != 0:
        print(tidy.stdout or tidy.stderr, flush=True)
        return False
    mark.touch()
    return True


def main(build: str, *words: str) -> int:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    units = [Unit(entry["directory"], entry["command"], entry["file"]) for entry in entries]
    chosen = [unit for unit in units if not words or any(word in unit.file for word in words)]
    settings = subprocess.check_output([*TIDY, "--version"]).splitlines()[0]
    settings += (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(lambda unit: passes(unit, build, settings), chosen)).count(False)
    print(f"clang-tidy: {len(chosen) - failed} of {len(chosen)} translation units are clean")
    return 1 if failed or not chosen else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
