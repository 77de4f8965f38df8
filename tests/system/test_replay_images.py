"""Single images, folders of them, and raw files."""

import os
import struct

import makers
import numpy as np
import pytest
import tifffile
from footage import clips_fixture, noise, same, smooth  # noqa: F401
from PIL import Image

FRAMES = noise((4, 21, 33))


def save_all(folder, names, frames=FRAMES):
    for name, frame in zip(names, frames, strict=False):
        Image.fromarray(frame).save(folder / name)


@pytest.mark.parametrize(
    ("name", "dtype", "channels"),
    [
        ("a.png", "u1", ()),
        ("a.png", "u2", ()),
        ("a.png", "u1", (3,)),
        ("a.png", "u1", (4,)),
        ("a.bmp", "u1", ()),
        ("a.bmp", "u1", (3,)),
        ("a.pgm", "u2", ()),
        ("a.ppm", "u1", (3,)),
        ("a.webp", "u1", (3,)),
        ("a.jp2", "u1", ()),
    ],
)
def test_single_image_is_known_by_content(clips, tmp_path, name, dtype, channels):
    frame = noise((21, 33, *channels), dtype)
    Image.fromarray(frame).save(tmp_path / name, lossless=True)
    path = (tmp_path / name).rename(tmp_path / "снимок 一 .TIF")
    same(clips.read(path).frames, [frame])
    clips.check_cuts(path, [frame])


def test_gray_stays_gray(clips, tmp_path):
    Image.fromarray(noise((5, 6, 2))).save(tmp_path / "a.png")
    same(clips.read(tmp_path / "a.png").frames, [noise((5, 6, 2))[..., 0]])
    (tmp_path / "a.pgm").write_bytes(b"P5\r\n# by hand\r\n 3  1 \r\n1023\n\x03\xff\x00\x01\x01\x00")
    same(clips.read(tmp_path / "a.pgm").frames, np.array([[[1023, 1, 256]]], "u2"))


@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg_is_whole_or_refused(clips, tmp_path, progressive):
    path = tmp_path / "a.jpg"
    Image.fromarray(smooth(1, 64, 64)[0]).save(path, progressive=progressive)
    whole, frames = path.read_bytes(), clips.read(path).frames
    assert np.abs(frames[0].astype(int) - np.asarray(Image.open(path))).max() <= 1
    assert clips.check_cuts(path, frames) == 0
    path.write_bytes(whole[:-100] + whole[-2:])
    assert "damaged" in clips.refusal(path)
    path.write_bytes(whole + b"a maker's trailer")
    same(clips.read(path).frames, frames)


def test_false_size_is_refused_before_decoding(clips, tmp_path):
    path = tmp_path / "a.png"
    save_all(tmp_path, ["a.png"])
    data = path.read_bytes()
    path.write_bytes(data[:16] + struct.pack(">II", 900_000, 900) + data[24:])
    assert "limit" in clips.refusal(path)


@pytest.mark.parametrize(
    "names",
    [
        ["f8.png", "f9.png", "f10.png", "f100.png"],
        ["1.PNG", "02.png", "3.Png", "99999999999999999999999.png"],
        ["run2_9a.bmp", "run2_9b.bmp", "run2_10a.bmp", "run10_1a.bmp"],
        ["a.tif", "B.tiff", "c.tif", "d.TIF"],
        ["кадр 1.png", "кадр 2.bmp", "кадр 3.png", "кадр 11.tif"],
        ["s_-00010.tif", "s_-00002.tif", "s_000000.tif", "s_000001.tif"],
        ["s_-10.tif", "s_-9.tif", "s_-2.tif", "s_-1.tif"],
        ["-10.png", "-9.png", "-2.png", "-1.png"],
        ["Img-0002.tif", "Img-0001.tif", "Img0000.tif", "Img0001.tif"],
        ["s--2.png", "s--1.png", "s-0.png", "s-1.png"],
        ["s-1.png", "s-2.png", "s-9.png", "s-10.png"],
        ["s-000.png", "s-001.png", "s-002.png", "s-003.png"],
        ["Img_-00004.png", "Img_-00003.png", "Img_-00002.png", "Img_-00001.png"],
        ["t=-1.5.png", "t=-0.25.png", "t=+0.125.png", "t=+1.png"],
        ["t_0,25ms.png", "t_0,5ms.png", "t_1ms.png", "t_1,125ms.png"],
        ["t_9.5e-04.png", "t_1.0e-03.png", "t_2.5e-03.png", "t_1.0e-02.png"],
        ["shot7.8.png", "shot7.9.png", "shot7.10.png", "shot7.11.png"],
        ["2026-01-09.png", "2026-01-10.png", "2026-02-01.png", "2027-01-01.png"],
    ],
)
def test_folder_is_in_natural_order(clips, tmp_path, names):
    save_all(tmp_path, names)
    same(clips.read(tmp_path).frames, FRAMES)


@pytest.mark.parametrize("stem", ["Img", "shot12"])
def test_hyphen_that_may_be_a_minus_is_warned_of_unless_a_header_tells(clips, tmp_path, stem):
    save_all(tmp_path, [f"{stem}{number:06}.tif" for number in range(-4, 0)])
    words = f'from "{stem}-00001.tif" to "{stem}-00004.tif", which is backwards if'
    same(clips.read(tmp_path, warning=words).frames, FRAMES[::-1])
    header = makers.cih(FRAMES, 8).replace("MRaw", "TIFF")
    (tmp_path / "a.cih").write_text(header)
    same(clips.read(tmp_path).frames, FRAMES)
    (tmp_path / "a.cih").write_text(header.replace("Start Frame : -4", "Start Frame : 1"))
    same(clips.read(tmp_path).frames, FRAMES[::-1])


def test_stray_files_are_not_frames(clips, tmp_path):
    save_all(tmp_path, [f"f{i}.png" for i in range(4)])
    for name in ("notes.txt", "f1.txt", "f7.xml", "Thumbs.db", "._f1.png"):
        (tmp_path / name).write_text("not a frame")
    (tmp_path / "empty").touch()
    (tmp_path / "f9.png").mkdir()
    os.mkfifo(tmp_path / "pipe")
    same(clips.read(tmp_path).frames, FRAMES)
    save_all(tmp_path, ["background.png", "f1.jpg", "preview_1.jpg"])
    same(clips.read(tmp_path, warning='"background.png" and 2 more').frames, FRAMES)


def test_numbered_darks_and_other_series_are_never_silent(clips, tmp_path):
    save_all(tmp_path, [f"Dark_{i}.png" for i in range(4)])
    same(clips.read(tmp_path).frames, FRAMES)
    save_all(tmp_path, ["shot_1.png", "shot_2.png", "shot_flatfield_1.png"], FRAMES[1:])
    same(clips.read(tmp_path, warning='"Dark_0.png" and 4 more').frames, FRAMES[1:3])
    save_all(tmp_path, ["side_1.png", "side_2.png"])
    assert "several series" in clips.attempt(tmp_path).warnings[1]


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a.sif", b"Andor Technology Multi-Channel File\n", "SIF"),
        ("a.spe", b"\0\0\1", "SPE"),
        ("a.dcimg", b"DCIMG", "DCIMG"),
        ("a.heic", b"\0\0\0\x18ftypheic", "HEIF"),
        ("a.nef", b"II*\0\x08\0\0\0", "LibRaw"),
        ("a.ser", b"II\x97\x01", "TIA"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "-v7.3"),
        ("a.npz", b"PK\3\4", "ZIP"),
    ],
)
def test_format_that_is_not_read_is_refused_by_name(clips, tmp_path, name, start, words):
    (tmp_path / name).write_bytes(start + FRAMES.tobytes())
    assert words in clips.refusal(tmp_path / name, width=33, height=21)
    assert words in clips.refusal(tmp_path)


def test_animation_is_not_taken_for_one_picture(clips, tmp_path):
    first, *rest = map(Image.fromarray, FRAMES)
    for name in ("a.png", "a.webp"):
        first.save(tmp_path / name, save_all=True, append_images=rest)
        assert "animated" in clips.refusal(tmp_path / name)


def test_folder_of_stacks_is_one_clip(clips, tmp_path):
    for number, part in ((9, FRAMES[:3]), (10, FRAMES[3:])):
        tifffile.imwrite(tmp_path / f"part{number}.tif", part, photometric="minisblack")
    same(clips.read(tmp_path, laps=2).frames, np.concatenate([FRAMES] * 2))


@pytest.mark.parametrize("kind", ["png", "jpg", "bmp", "pgm", "tif"])
def test_one_bad_frame_refuses_the_folder_by_name(clips, tmp_path, kind):
    save_all(tmp_path, [f"f{i}.{kind}" for i in range(4)])
    bad = tmp_path / f"f2.{kind}"
    whole = bad.read_bytes()
    for content in (whole[: len(whole) // 2], b"", b"text"):
        bad.write_bytes(content)
        assert bad.name in clips.refusal(tmp_path)
    for frame in (noise((21, 34)), noise((21, 33, 3))):
        save_all(tmp_path, [bad.name], [frame])
        assert bad.name in clips.refusal(tmp_path)


def test_what_is_not_footage_is_refused(clips, tmp_path):
    assert "no images" in clips.refusal(tmp_path)
    assert "no such file" in clips.refusal(tmp_path / "absent")
    (tmp_path / "a.tif").touch()
    assert "empty" in clips.refusal(tmp_path / "a.tif")
    (tmp_path / "a.tif").write_text("BM is how this letter begins\n" * 99)
    assert "--size" in clips.refusal(tmp_path / "a.tif")
    assert "--dataset" in clips.refusal(tmp_path / "a.tif", dataset="x")
    os.mkfifo(tmp_path / "pipe")
    assert "ordinary file" in clips.refusal(tmp_path / "pipe")


@pytest.mark.parametrize("start", [b"", b"BM", b"P5 ", b"CI", b"II", b"\xff\xd8\xff", b"G" * 2000])
def test_raw_pixels_may_begin_like_a_format(clips, tmp_path, start):
    data = start + FRAMES.tobytes()[len(start) :]
    (tmp_path / "a.raw").write_bytes(data)
    assert clips.read(tmp_path / "a.raw", width=33, height=21).frames.tobytes() == data


def test_raw_file_must_fit_its_size(clips, tmp_path):
    path, frames = tmp_path / "a.raw", noise((3, 4, 6), "u2")
    path.write_bytes(frames.tobytes()[:-1])
    clip = clips.read(path, width=6, height=4, format="Mono16", warning="47 bytes after")
    same(clip.frames, frames[:2])
    assert "fewer than one" in clips.refusal(path, width=600, height=4)


def test_header_wins_over_a_given_size(clips, tmp_path):
    save_all(tmp_path, ["a.png"])
    same(clips.read(tmp_path / "a.png", width=5, height=5).frames, FRAMES[:1])


def test_raw_file_that_shrinks_ends_the_replay_with_a_sentence(ringside, ring):
    path = ringside.folder / "a.raw"
    path.write_bytes(bytes(4096 * 8))
    grab = ringside.start("grab", "--ring", ring, "--source", path, "--size", "64x64", "--loop")
    ringside.until_published(ring)
    os.truncate(path, 0)
    assert "shrank" in grab.wait(1).stderr


def test_info_describes_a_file_and_refuses_a_bad_one(ringside):
    path = ringside.folder / "a.tif"
    tifffile.imwrite(path, noise((5, 8, 9), "u2"), imagej=True, metadata={"finterval": 0.01})
    info = ringside.run("info", path, "--json").json
    expected = {"frames": 5, "width": 9, "height": 8, "format": "Mono16", "rate_hz": 100}
    assert {key: info[key] for key in expected} == expected
    assert "5 of 9x8 Mono16" in ringside.run("info", path).stdout
    path.write_bytes(path.read_bytes()[:100])
    assert "cut off" in ringside.refuses("info", path)
