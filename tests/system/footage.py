"""Makes footage, and reads it through Ringside, for the tests of file formats."""

import json
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

SAMPLE_TYPES = ["u1", "i1", "<u2", "<i2", "<u4", "<i4", "<f4", "<f8"]


def noise(shape, dtype="u1", bits=None, seed=1):
    """Random samples over the type's whole range, or below 2**bits."""
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "f":
        return random.normal(0, 1000, shape).astype(dtype)
    limits = np.iinfo(dtype)
    low, high = (0, 2**bits - 1) if bits else (limits.min, limits.max)
    return random.integers(low, high, shape, endpoint=True).astype(dtype)


def smooth(frames, height, width):
    """A drifting gradient that lossy codecs keep well."""
    t, y, x = np.ogrid[:frames, :height, :width]
    return (128 + 90 * np.sin(x / 17 + t / 3) * np.cos(y / 13)).astype("u1")


def pack_bits(samples, bits):
    """One stream of samples, highest bit first."""
    wide = np.unpackbits(samples.astype(">u2").reshape(-1, 1).view("u1"), axis=1)
    return np.packbits(wide[:, 16 - bits :]).tobytes()


def same(actual, expected):
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype.newbyteorder("="))
    np.testing.assert_array_equal(actual, expected)


def ffmpeg(*words, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, words)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def record(ringside, source, *grab_flags, out="rec", archive_flags=(), status=0):
    """Replays `source` into a new recording, and returns its folder."""
    ring = ringside.new_ring()
    archiver = ringside.start("archive", "--ring", ring, "--out", out, *archive_flags)
    if "--rate" not in grab_flags:
        grab_flags = (*grab_flags, "--rate", "max")
    grab = ("grab", "--ring", ring, "--source", source, "--min-consumers", 1, *grab_flags)
    ringside.run(*grab, status=status)
    archiver.wait(status)
    return ringside.folder / out


def record_array(ringside, frames, *grab_flags, **options):
    np.save(ringside.folder / "source.npy", frames)
    return record(ringside, "source.npy", *grab_flags, **options)


def spoil_frame(recording, frame):
    """Flips one bit of that frame, given as an array, where the recording stores it."""
    for file in recording.iterdir():
        data = bytearray(file.read_bytes())
        if (at := data.find(frame.tobytes())) >= 0:
            data[at] ^= 1
            file.chmod(0o644)
            file.write_bytes(data)
            return
    raise AssertionError("the recording does not hold that frame")


class ClipReader:
    """Opens clips as the grabber does, all in one process, which must print nothing."""

    def __init__(self, bin_folder):
        self._folder = tempfile.TemporaryDirectory()
        self._out = Path(self._folder.name) / "pixels"
        self._chatter = Path(self._folder.name) / "stderr"
        self._program = Path(bin_folder).parent / "tests/clip_reader"
        self._process = None

    def close(self):
        if self._process:
            self._process.communicate()
        self._folder.cleanup()

    def attempt(self, path, **options):
        if not self._process or self._process.poll() is not None:
            with self._chatter.open("a") as log:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
                self._process = subprocess.Popen([self._program], text=True, **pipes)
        request = {"path": str(path), "out": str(self._out), **options}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        chatter = self._chatter.read_text()
        self._chatter.write_text("")
        assert answer and not chatter, f"status {self._process.poll()}: {chatter}"
        clip = SimpleNamespace(**{"error": None, **json.loads(answer)})
        if not clip.error:
            shape = clip.shape if clip.shape[2] > 1 else clip.shape[:2]
            clip.frames = np.fromfile(self._out, SAMPLE_TYPES[clip.sample]).reshape(-1, *shape)
        return clip

    def read(self, path, warning=None, **options):
        """The clip, which gives no warning, or one with those words."""
        clip = self.attempt(path, **options)
        assert not clip.error, clip.error
        assert len(clip.warnings) == bool(warning), clip.warnings
        assert not warning or warning in clip.warnings[0]
        assert not clip.damaged
        return clip

    def refusal(self, path, **options):
        """The one sentence with which it is refused at open."""
        clip = self.attempt(path, **options)
        assert clip.error and clip.bad_input and not clip.opened and not clip.warnings, clip
        assert ": " in clip.error and "\n" not in clip.error
        return clip.error

    def check_cuts(self, path, frames, cuts=24):
        """Wherever the file is cut, it is refused, or gives true frames and says what it lacks."""
        path, whole = Path(path), Path(path).read_bytes()
        replayed = 0
        for length in np.unique(np.linspace(1, len(whole) - 1, cuts).astype(int)):
            path.write_bytes(whole[:length])
            clip = self.attempt(path)
            if clip.error:
                assert clip.bad_input and not clip.opened, (length, clip.error)
                continue
            assert not clip.damaged, length
            assert np.array_equal(clip.frames, frames[: len(clip.frames)]), length
            assert len(clip.frames) == len(frames) or "cut off" in "".join(clip.warnings), length
            replayed += 1
        path.write_bytes(whole)
        return replayed


@pytest.fixture(scope="module", name="clips")
def clips_fixture(bin_folder):
    reader = ClipReader(bin_folder)
    yield reader
    reader.close()
