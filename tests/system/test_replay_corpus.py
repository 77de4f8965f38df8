"""Real camera files go through the ring and the archiver, and come out bit for bit."""

import csv
import hashlib

import numpy as np
import pytest
from footage import clips_fixture, ffmpeg  # noqa: F401
from harness import CORPUS


def manifest():
    if not CORPUS.is_dir():
        return [pytest.param({}, id="absent")]
    with (CORPUS / "manifest.tsv").open() as file:
        return [pytest.param(row, id=row["path"]) for row in csv.DictReader(file, delimiter="\t")]


@pytest.mark.parametrize("entry", manifest())
def test_entry_survives_the_whole_pipeline(ringside, ring, corpus, entry):
    sync = ringside.start("sync", "--ring", ring, "--json")
    archive = ringside.start("archive", "--ring", ring, "--out", "rec", "--json")
    source = ("--source", corpus / entry["path"], "--rate", "max", "--min-consumers", 2)
    grab = ringside.run("grab", "--ring", ring, *source, "--json")
    frames = int(entry["frames"])
    assert grab.json["published"] == sync.wait().json["received"] == frames
    assert archive.wait().json["written"] == frames
    assert "warning" not in grab.stderr
    assert ringside.run("verify", "rec", "--json").json["complete"]
    ringside.run("export", "rec", "out.npy")

    array = np.load(ringside.folder / "out.npy")
    shape = tuple(int(entry[key]) for key in ("frames", "height", "width", "channels"))
    assert array.shape == (shape if shape[3] > 1 else shape[:3])
    assert array.dtype == entry["dtype"]
    if entry["sha256"] != "-":
        assert hashlib.sha256(array).hexdigest() == entry["sha256"]
    (ringside.folder / "out.npy").unlink()


@pytest.mark.parametrize(
    ("path", "rate_hz", "pixel_format", "first_time_ns"),
    [
        ("cine/phantom_v611_raw_16bpp.cine", 2000, "Mono12", 5_217_147_518),
        ("cine/phantom_v1610.cine", 100, "Mono8", -844_701_095),
        ("cine/packed_12bpp.cine", 100, "Mono10", 606_142_040),
        ("cine/bayer_8bit.cine", 100, "BayerGB8", 185_745_001),
        ("mraw/ball_12bit.cihx", 30000, "Mono12", 1_733_333),
        ("mraw/data_showcase.cih", 150, "Mono8", 0),
        ("video/stream_daq_test_output_200px.avi", 20, "Mono8", 0),
        ("tiff/multi_pos_time_course_MMStack.ome.tif", 0.4, "Mono16", 1_348_000_000),
    ],
)
def test_rate_depth_and_times_are_kept(clips, corpus, path, rate_hz, pixel_format, first_time_ns):
    clip = clips.read(corpus / path)
    assert (clip.rate_hz, clip.format) == (pytest.approx(rate_hz), pixel_format)
    assert clip.times[0] == first_time_ns
    assert not clip.follow_times


def test_lossy_video_is_the_picture_that_ffmpeg_shows(clips, corpus):
    path = corpus / "video/tacoma_bridge.mp4"
    frames = clips.read(path).frames
    shown = ffmpeg("-i", path, "-vsync", 0, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    expected = np.frombuffer(shown, "u1").reshape(frames.shape)
    assert np.abs(frames[::20].astype(int) - expected[::20]).mean() < 1
