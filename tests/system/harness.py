"""Runs the real programs, for the system tests and the benchmarks."""

import ctypes
import itertools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared/corpus"
AWKWARD = ROOT.parent / "shared/awkward"
PATIENCE = 90  # seconds; only a hang takes this long
_ring_numbers = itertools.count()


def ring_path(name):
    return Path("/dev/shm") / f"ringside.{name}"


def eventually(condition, what="the condition"):
    """Waits until condition() is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{what} never came true"
        time.sleep(0.02)
    return value


def cpu_seconds(process):
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def private_mib(process):
    """Anonymous memory, which leaves out the ring and the program's files; 0 once it has ended."""
    try:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) / 1024 for line in lines if line.startswith("RssAnon:"))


class Process:
    """A started command. Its output goes to files, so it never blocks and can be read any time."""

    def __init__(self, words, **options):
        self._out, self._err = (tempfile.TemporaryFile() for _ in range(2))  # noqa: SIM115
        self.words = [word if isinstance(word, bytes) else str(word) for word in words]
        self.popen = subprocess.Popen(
            self.words, stdin=subprocess.DEVNULL, stdout=self._out, stderr=self._err, **options
        )
        self.pid = self.popen.pid

    @staticmethod
    def _text(file):
        return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode(errors="replace")

    @property
    def stdout(self):
        return self._text(self._out)

    @property
    def stderr(self):
        return self._text(self._err)

    @property
    def json(self):
        """The last JSON object printed."""
        return json.loads(self.stdout.splitlines()[-1])

    @property
    def status(self):
        """The exit status, or None while it runs."""
        return self.popen.poll()

    def signal(self, number):
        self.popen.send_signal(number)
        return self

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        return self

    def wait(self, status=0, timeout=PATIENCE):
        """Waits for the end and checks the exit status, unless that is None."""
        self.popen.wait(timeout)
        assert status is None or self.status == status, (
            f"{self.words} exited {self.status}, not {status}:\n{self.stdout}{self.stderr}"
        )
        return self

    def close(self):
        self.kill()
        self._out.close()
        self._err.close()
        for leftover in Path("/dev/shm").glob(f"*faketime_*_{self.pid}"):  # If it was killed.
            leftover.unlink(missing_ok=True)


class Ringside:
    def __init__(self, bin_folder, folder):
        self.program = Path(bin_folder) / "ringside"
        self.folder = Path(folder)
        self._processes = []
        self._rings = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.close()
        for name in self._rings:
            ring_path(name).unlink(missing_ok=True)

    def new_ring(self):
        self._rings.append(f"test-{os.getpid()}-{next(_ring_numbers)}")
        return self._rings[-1]

    def start(self, *words, under=(), **options):
        """Starts `ringside WORDS`; `under` is a wrapper such as ["unshare", "-n"]."""
        return self._keep([*under, self.program, *words], **options)

    def start_example(self, name, *words):
        """Starts one of the manual's C++ examples, with `ringside` on its PATH."""
        programs = self.program.parent
        path = {"PATH": f"{programs}:{os.environ['PATH']}"}
        return self._keep([programs.parent / "examples" / name, *words], env=os.environ | path)

    def _keep(self, words, **options):
        self._processes.append(Process(words, cwd=self.folder, **options))
        return self._processes[-1]

    def run(self, *words, status=0, **options):
        return self.start(*words, **options).wait(status)

    def refuses(self, *words, status=2, **options):
        """Runs a command that must fail with one sentence, and returns the sentence."""
        process = self.run(*words, "--json", status=status, **options)
        sentence = process.json["error"]
        lines = [line for line in process.stderr.splitlines() if not line.startswith("progress:")]
        assert len(lines) == 1 and lines[0].startswith("error: "), process.stderr
        assert ": " in sentence, f"no remedy in: {sentence}"
        return sentence

    def ring_status(self, ring):
        """What `status` says of a ring, or None if there is none."""
        process = self.run("status", "--ring", ring, "--json", status=None)
        result = process.json
        self._processes.remove(process)
        process.close()
        return next(iter(result.get("rings", [])), None)

    def consumer_status(self, ring, name):
        """What `status` says of the live consumer of that name, or None."""
        consumers = (self.ring_status(ring) or {}).get("consumers", [])
        return next((c for c in consumers if c["name"] == name and c["alive"]), None)

    def until_published(self, ring, count=1):
        eventually(
            lambda: (self.ring_status(ring) or {}).get("published", 0) >= count,
            f"{count} frames in {ring}",
        )
