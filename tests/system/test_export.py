"""Exports are read back by programs that we did not write."""

import csv
import json
import resource
import signal
import subprocess
import xml.etree.ElementTree as ET
import zlib

import h5py
import makers
import numpy as np
import pytest
import tifffile
from footage import (  # noqa: F401
    clips_fixture,
    ffmpeg,
    noise,
    record,
    record_array,
    same,
    smooth,
    spoil_frame,
)
from harness import Ringside, eventually
from PIL import Image

FRAMES = noise((12, 21, 33), "u2")
NOTE = '=HYPERLINK("x"), </M> & \x1b µ 😀\nimages=1'
METADATA = {"gas": "D₂; 4 bar", "a/b": "-1.5", "formula": "@SUM(A1)"}


def read_back(path):
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".tif":
        return tifffile.imread(path)
    if path.is_dir():
        images = sorted(path.glob("frame_*"))
        read = tifffile.imread if images[0].suffix == ".tif" else Image.open
        return np.stack([np.asarray(read(image)) for image in images])
    with h5py.File(path) as file:
        return file["entry/data/data"][()]


def table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def export(ringside, recording, name, *flags, status=0):
    ringside.run("export", recording, name, *flags, status=status)
    return ringside.folder / name


@pytest.fixture(scope="module")
def shot(bin_folder, tmp_path_factory):
    """FRAMES at 500 Hz, with all that people say about a shot."""
    flags = ["--shot", 41, "--note", NOTE, "--t0-offset", "4ms"]
    for key, value in METADATA.items():
        flags += ["--meta", f"{key}={value}"]
    with Ringside(bin_folder, tmp_path_factory.mktemp("shot")) as runner:
        profile = ("--profile", "mc3010-200x200", "--rate", 500)
        recording = record_array(runner, FRAMES, *profile, archive_flags=flags)
        runner.run("annotate", recording, "--note", "added later")
    return recording


@pytest.mark.parametrize(
    ("dtype", "channels"), [("u1", (3,)), ("u1", (4,)), ("i1", ()), ("u4", ()), ("f8", ())]
)
def test_exact_formats_give_back_every_bit(ringside, dtype, channels):
    frames = noise((5, 7, 9, *channels), dtype)
    recording = record_array(ringside, frames)
    names = ("a.npy", "a.tif", "a.ome.tif", "a.h5", "folder")
    for process in [ringside.start("export", recording, name) for name in names]:
        process.wait()
    for name in names:
        same(read_back(ringside.folder / name), frames)


@pytest.mark.parametrize("name", ["a.npy", "a.tif", "a.ome.tif", "a.nxs", "png", "tif"])
def test_range_every_and_region_select_as_numpy_does(ringside, shot, clips, name):
    flags = ("--range", "1:11", "--every", 3, "--roi", "2,3,7,5")
    out = export(ringside, shot, name, *flags, *(("--images", name) if "." not in name else ()))
    expected = FRAMES[1:11:3, 3:8, 2:9]
    same(read_back(out), expected)
    clip = clips.read(out)
    same(clip.frames, expected)
    assert clip.rate_hz == pytest.approx(0 if name in ("a.npy", "png") else 500 / 3)


def test_packed_and_bgr_pixels_are_unpacked(ringside):
    (ringside.folder / "a.raw").write_bytes(bytes([0x23, 0x61, 0x45, 0xFF, 0x0F, 0x00]))
    for size, name, expected in [
        ("2x2", "Mono12p", np.array([[[0x123, 0x456], [0xFFF, 0]]], "u2")),
        ("2x1", "BGR8", np.array([[[[0x45, 0x61, 0x23], [0, 0x0F, 0xFF]]]], "u1")),
    ]:
        recording = record(ringside, "a.raw", "--size", size, "--format", name, out=name)
        same(read_back(export(ringside, recording, f"{name}.npy")), expected)


def test_csv_gives_each_frame_and_keeps_text_as_text(ringside, shot):
    rows = table(export(ringside, shot, "a.CSV"))
    assert [int(row["frame_id"]) for row in rows] == list(range(12))
    assert [int(row["checksum"]) for row in rows] == [zlib.crc32(frame) for frame in FRAMES]
    assert {row["shot"] for row in rows} == {"41"}
    first = rows[0]
    assert (first["profile"], first["shot_time_s"]) == ("mc3010-200x200", "-0.004000000")
    assert (first["note.1"], first["note.2"]) == ("'" + NOTE, "added later")
    assert [first[f"meta.{key}"] for key in METADATA] == ["D₂; 4 bar", "-1.5", "'@SUM(A1)"]
    utc = np.array([row["utc"].removesuffix("Z") for row in rows], "datetime64[ns]")
    assert abs(utc[0].astype("i8") / 1e9 - shot.stat().st_mtime) < 600
    since_zero = (utc - np.datetime64(first["time_zero_utc"].removesuffix("Z"))).astype("i8")
    assert since_zero.tolist() == [round(float(row["shot_time_s"]) * 1e9) for row in rows]


def test_hdf5_is_nexus_with_the_shots_provenance(ringside, shot):
    rows = table(export(ringside, shot, "a.csv"))
    with h5py.File(export(ringside, shot, "a.h5")) as file:
        entry = file[file.attrs["default"]]
        data = entry[entry.attrs["default"]]
        assert (entry.attrs["NX_class"], data.attrs["NX_class"]) == ("NXentry", "NXdata")
        stack = data[data.attrs["signal"]]
        assert (stack.name, stack.id.get_create_plist().get_nfilters()) == ("/entry/data/data", 0)
        assert data["frame_id"][:].tolist() == list(range(12))
        assert data["shot_time"][:] == pytest.approx([float(row["shot_time_s"]) for row in rows])
        assert f"{data['timestamp'][:].astype('datetime64[ns]')[3]}Z" == rows[3]["utc"]
        assert entry["shot"][()] == 41
        assert dict(entry["metadata"].attrs) == {**METADATA, "NX_class": "NXcollection"}
        assert entry["notes/text"].asstr()[:].tolist() == [NOTE, "added later"]
        assert entry["instrument/detector/profile"].asstr()[()] == "mc3010-200x200"
        assert entry["instrument/detector/frame_time"][()] == 0.002
        assert len(entry["gaps/count"]) == 0


def test_tiff_speaks_imagej_and_ome(ringside, shot):
    facts = {"shot": "41", "profile": "mc3010-200x200", "meta.gas": METADATA["gas"]}
    with tifffile.TiffFile(export(ringside, shot, "a.tif")) as tiff:
        imagej = tiff.imagej_metadata
        assert not tiff.is_bigtiff and tiff.series[0].axes == "TYX"
        assert (imagej["images"], imagej["finterval"]) == (12, 0.002)
        assert json.loads(imagej["ringside"]).items() >= {**facts, "note.1": NOTE}.items()
        assert f"note.1 = {NOTE}\nnote.2 = added later" in imagej["Info"]
        assert imagej["Labels"][0] == "id 0, -0.004000000 s"
        pages = [json.loads(page.tags["PageName"].value) for page in tiff.pages]
        assert [page["frame_id"] for page in pages] == list(range(12))
    with Image.open(ringside.folder / "a.tif") as image:
        image.seek(11)
        same(np.asarray(image), FRAMES[11])
    with tifffile.TiffFile(export(ringside, shot, "a.ome.tif")) as tiff:
        ome = ET.fromstring(tiff.ome_metadata)
    assert ome.find(".//{*}Pixels").get("TimeIncrement") == "0.002"
    times = [float(plane.get("DeltaT")) for plane in ome.iterfind(".//{*}Plane")]
    assert times == [page["shot_time_s"] for page in pages]
    notes = {item.get("K"): item.text for item in ome.iterfind(".//{*}M")}
    assert notes.items() >= {**facts, "note.1": NOTE.replace("\x1b", "\ufffd")}.items()


def test_interval_is_the_footages_whatever_the_speed_of_its_replay(ringside):
    cine = makers.cine(FRAMES, times=[i / 1000 for i in range(12)])
    (ringside.folder / "a.cine").write_bytes(cine)
    recording = record(ringside, "a.cine", "--rate", 200)
    with tifffile.TiffFile(export(ringside, recording, "a.tif")) as tiff:
        assert tiff.imagej_metadata["finterval"] == 0.001
    rows = table(export(ringside, recording, "a.csv"))
    assert [int(row["camera_time_ns"]) for row in rows] == [i * 10**6 for i in range(12)]


def test_info_gives_a_recordings_shot(ringside, shot):
    info = ringside.run("info", shot, "--json").json
    assert (info["frames"], info["rate_hz"], info["complete"]) == (12, 500, True)
    assert (info["shot"], info["metadata"], info["notes"][0]) == (41, METADATA, NOTE)
    assert "\x1b" not in ringside.run("info", shot).stdout


def test_recording_replays_with_its_own_timing(ringside, shot, clips):
    clip = clips.read(shot)
    same(clip.frames, FRAMES)
    rows = table(export(ringside, shot, "a.csv"))
    assert clip.times == [round(float(row["shot_time_s"]) * 1e9) for row in rows]
    assert (clip.follow_times, clip.rate_hz) == (True, 500)


def test_corrupt_frames_and_gaps_are_never_silent(ringside):
    spoilt = record_array(ringside, FRAMES)
    for index in (4, 11):
        spoil_frame(spoilt, FRAMES[index])
    process = ringside.run("export", spoilt, "a.h5", "--json", status=3)
    assert process.json["corrupt"] == 2 and "frame 4, 11" in process.stderr
    with h5py.File(ringside.folder / "a.h5") as file:
        assert np.flatnonzero(file["entry/data/corrupt"]).tolist() == [4, 11]
    same(read_back(export(ringside, spoilt, "a.npy", "--range", "5:11")), FRAMES[5:11])

    # A replay drops them, which gives a recording with gaps.
    gapped = record(ringside, spoilt, out="gapped", status=3)
    process = ringside.run("export", gapped, "b.h5", "--json", status=3)
    assert process.json["lost"] == 2 and "2 gaps" in process.stderr
    with h5py.File(ringside.folder / "b.h5") as file:
        same(file["entry/data/data"][()], np.delete(FRAMES, [4, 11], axis=0))
        assert file["entry/gaps/before_index"][:].tolist() == [4, 10]
        assert file["entry/gaps/cause"].asstr()[0] == "incomplete"
    rows = table(export(ringside, gapped, "b.csv", "--every", 3, status=3))
    assert [(r["frame_id"], r["lost_before"], r["lost_after"], r["gap_cause"]) for r in rows] == [
        ("0", "0", "0", ""),
        ("3", "0", "0", ""),
        ("7", "1", "0", "incomplete"),
        ("10", "0", "1", "incomplete"),
    ]


def watch(path):
    """What ffprobe says of a video, and its pictures."""
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    rgb = ffmpeg("-i", path, "-vsync", 0, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    pictures = np.frombuffer(rgb, "u1").reshape(-1, stream["height"], stream["width"], 3)
    return stream, pictures.astype(int)


def test_videos_are_padded_and_play_at_the_chosen_rate(ringside):
    frames = smooth(9, 199, 201)
    recording = record_array(ringside, frames)
    for name, codec in (("a.mp4", "h264"), ("a: b.mkv", "h264"), ("a.avi", "mjpeg")):
        stream, pictures = watch(export(ringside, recording, name, "--rate", 12.5))
        assert (stream["codec_name"], stream["r_frame_rate"]) == (codec, "25/2")
        assert stream["pix_fmt"] in ("yuv420p", "yuvj420p")
        assert pictures.shape == (9, 200, 202, 3)
        assert np.abs(pictures[:, :199, :201] - frames[..., None]).mean() < 2.5


def test_video_contrast_colours_and_time_stamp(ringside):
    frames = np.full((3, 64, 192), 1000, "u2")
    frames[:, :, 64:], frames[:, :, 128:] = 1500, 2000
    recording = record_array(ringside, frames)

    def first_picture(*flags):
        return watch(export(ringside, recording, "a.mp4", "--force", *flags))[1][0]

    plain = first_picture()
    assert plain[40, 32::64, 0] == pytest.approx([0, 128, 255], abs=4)
    assert first_picture("--contrast", "0:4000")[40, 32::64, 0] == pytest.approx(
        [64, 96, 128], abs=4
    )
    coloured = first_picture("--colormap", "viridis")
    assert coloured[40, 32::128].ravel() == pytest.approx([68, 1, 84, 253, 231, 37], abs=6)
    stamped = np.abs(first_picture("--timestamp") - plain)
    assert stamped[:16, :60].max() > 150 and stamped[32:].max() < 8


def test_video_of_a_mosaic_is_in_colour_wherever_it_is_cut(ringside):
    mosaic = np.tile(np.array([[200, 100], [100, 20]], "u1"), (16, 16))
    (ringside.folder / "a.raw").write_bytes(mosaic.tobytes())
    recording = record(ringside, "a.raw", "--size", "32x32", "--format", "BayerRG8")
    for corner in ("0,0", "1,0", "1,1"):
        out = export(ringside, recording, "a.avi", "--force", "--roi", f"{corner},16,16")
        assert watch(out)[1][0, 8, 8] == pytest.approx([200, 100, 20], abs=5)


def test_nothing_is_overwritten_without_force(ringside, shot):
    out, folder = ringside.folder / "a.npy", ringside.folder / "images"
    out.write_text("precious")
    assert "--force" in ringside.refuses("export", shot, out)
    assert out.read_text() == "precious"
    same(read_back(export(ringside, shot, out, "--force")), FRAMES)

    export(ringside, shot, "images/")
    assert "--force" in ringside.refuses("export", shot, folder)
    same(read_back(export(ringside, shot, folder, "--force", "--range", ":2")), FRAMES[:2])
    (folder / "thesis.tex").touch()
    assert "thesis.tex" in ringside.refuses("export", shot, folder, "--force")
    assert sorted(path.name for path in ringside.folder.iterdir()) == ["a.npy", "images"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("a.xyz",), ".npy"),
        (("absent/a.npy",), "no such file"),
        (("/proc/a.npy",), "cannot write"),
        (("a.npy", "--range", "12:"), "0:12"),
        (("a.npy", "--range", "5:5"), "empty"),
        (("a.npy", "--roi", "30,0,4,4"), "33x21"),
        (("a.npy", "--timestamp"), "does not apply"),
        (("a.mp4", "--contrast", "9:1"), "LOW"),
    ],
)
def test_bad_request_leaves_nothing(ringside, shot, words, cause):
    assert cause in ringside.refuses("export", shot, *words)
    assert not list(ringside.folder.iterdir())


@pytest.mark.parametrize("name", ["a.npy", "a.tif", "a.h5", "a.csv", "a.avi", "folder"])
def test_failed_write_leaves_nothing(ringside, shot, name):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "too large" in ringside.refuses("export", shot, name, status=1, preexec_fn=small_files)
    assert not list(ringside.folder.iterdir())


def test_cancelled_or_killed_export_leaves_no_file(ringside):
    recording = record(ringside, "pattern", "--size", "8x8", "--frames", 100_000)
    out = ringside.folder / "out"
    out.mkdir()
    for number in (signal.SIGKILL, signal.SIGTERM):
        process = ringside.start("export", recording, out / "images")
        eventually(lambda process=process: "progress: exporting" in process.stderr)
        process.signal(signal.SIGSTOP)
        assert "another export" in ringside.refuses("export", recording, out / "images")
        process.signal(number).signal(signal.SIGCONT).wait(1 if number == signal.SIGTERM else -9)
        assert not (out / "images").exists()
    assert "cancelled" in process.stderr
    assert not list(out.iterdir())
