"""Phantom, StreamPix and Photron files."""

import struct

import makers
import numpy as np
import pytest
from footage import clips_fixture, ffmpeg, noise, pack_bits, same, smooth  # noqa: F401

SHAPE = (4, 6, 10)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "выстрел 7.DAT"


@pytest.mark.parametrize(
    ("frames", "options", "pixel_format"),
    [
        (noise(SHAPE), {}, "Mono8"),
        (noise(SHAPE), {"pad": True, "note": 24}, "Mono8"),
        (noise(SHAPE, "u2", 12), {}, "Mono12"),
        (noise(SHAPE, "u2"), {"setup": 700, "version": 0}, "Mono16"),
        (noise(SHAPE, "u2", 10), {"packed": 10}, "Mono10"),
        (noise(SHAPE, "u2", 12), {"packed": 12, "cfa": 3}, "BayerGB12"),
        (noise(SHAPE), {"cfa": 4}, "BayerRG8"),
        (noise((*SHAPE, 3)), {"pad": True}, "RGB8"),
        (noise((*SHAPE, 3), "u2"), {}, "RGB16"),
    ],
)
def test_cine_of_every_storage(clips, path, frames, options, pixel_format):
    path.write_bytes(makers.cine(frames, **options))
    clip = clips.read(path)
    same(clip.frames, frames)
    assert (clip.format, clip.rate_hz, clip.times) == (pixel_format, 1000, [None] * 4)


def test_cine_is_read_as_ffmpeg_reads_it(clips, path):
    path.write_bytes(makers.cine(noise((4, 6, 12, 3))))
    shown = ffmpeg("-i", path, "-vsync", 0, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    assert clips.read(path).frames.tobytes() == shown


def test_cine_times_count_from_the_trigger_and_set_an_uneven_pace(clips, path):
    for times, uneven in (([-2, -1, 0, 1], False), ([-2, -1, 0, 9], True)):
        path.write_bytes(makers.cine(noise(SHAPE), times=[ms / 1000 for ms in times]))
        clip = clips.read(path)
        assert (clip.times, clip.follow_times) == ([ms * 10**6 for ms in times], uneven)


@pytest.mark.parametrize(
    ("offset", "value", "words"),
    [(48, 2**30, "limit"), (48, 0, "no pixels"), (48, 11, "match"), (20, 0, "no frames")],
)
def test_cine_with_a_false_header_is_refused(clips, path, offset, value, words):
    data = bytearray(makers.cine(noise(SHAPE)))
    struct.pack_into("<I", data, offset, value)
    path.write_bytes(data)
    assert words in clips.refusal(path)


@pytest.mark.parametrize("make", [makers.cine, makers.seq])
def test_cut_off_file_is_replayed_up_to_the_cut(clips, path, make):
    frames = noise((6, 50, 60))
    path.write_bytes(make(frames))
    assert clips.check_cuts(path, frames, cuts=60) > 20


def test_seq_of_every_storage(clips, path):
    gray, deep, colour = noise(SHAPE), noise(SHAPE, "u2", 12), noise((*SHAPE, 3))
    for stored, options, frames, pixel_format in [
        (gray, {}, gray, "Mono8"),
        (gray, {"version": 3, "claimed": 0}, gray, "Mono8"),
        (gray, {"claimed": 3, "image_format": 101}, gray[:3], "Mono8"),
        (deep, {"depth": 12}, deep, "Mono12"),
        (deep.byteswap(), {"image_format": 114, "depth": 12}, deep, "Mono16"),
        (colour[..., ::-1], {"image_format": 200}, colour, "RGB8"),
        (colour, {"image_format": 400}, colour, "RGB8"),
    ]:
        path.write_bytes(makers.seq(stored, **options))
        clip = clips.read(path)
        same(clip.frames, frames)
        assert (clip.format, clip.rate_hz) == (pixel_format, 250)
        assert clip.times[2] == 1000_008_000_000 + (0 if "version" in options else 7000)
    path.write_bytes(makers.seq(gray, image_format=600))
    assert "format 600" in clips.refusal(path)


def test_seq_of_jpegs(clips, path):
    frames = smooth(5, 24, 32)
    path.write_bytes(makers.seq(frames, jpeg=True))
    clip = clips.read(path)
    assert np.abs(clip.frames.astype(int) - frames).max() < 5
    assert clip.times[4] == 1000_016_007_000
    assert clips.check_cuts(path, clip.frames) > 0


@pytest.mark.parametrize(
    ("frames", "bits", "pixel_format"),
    [
        (noise(SHAPE), 8, "Mono8"),
        (noise(SHAPE, "u2", 10), 10, "Mono10"),
        (noise(SHAPE, "u2", 12), 12, "Mono12"),
        (noise(SHAPE, "u2", 12), 16, "Mono12"),
        (noise((*SHAPE, 3)), 24, "RGB8"),
        (noise((*SHAPE, 3), "u2", 12), 36, "RGB16"),
        (noise((*SHAPE, 3), "u2"), 48, "RGB16"),
    ],
)
def test_mraw_storage_follows_color_bit(clips, tmp_path, frames, bits, pixel_format):
    pixels, header = tmp_path / "a.1.MRAW", tmp_path / "A.1.Cih"
    sample_bits = bits // frames[0, 0, 0].size
    pixels.write_bytes(pack_bits(frames, sample_bits) if sample_bits % 8 else frames.tobytes())
    header.write_text(makers.cih(frames, bits))
    for either in (pixels, header):
        clip = clips.read(either)
        same(clip.frames, frames)
        assert (clip.format, clip.rate_hz) == (pixel_format, 10_000)
        assert clip.times == [-200_000, -100_000, 0, 100_000]
    header.unlink()
    header.with_suffix(".cihx").write_bytes(makers.cihx(frames, bits))
    same(clips.read(pixels).frames, frames)
    assert clips.check_cuts(pixels, frames) > 0


def test_cih_reads_the_same_however_it_was_saved(clips, tmp_path):
    frames = noise(SHAPE, "u2")
    (tmp_path / "a.mraw").write_bytes(frames.tobytes())
    text = makers.cih(frames, 16, side="Higher")
    for data in (
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
        text.replace("\n", "\r").upper().encode(),
        text.replace(" : ", ":").replace("\n", " \t\n\n  ").rstrip().encode(),
        text.replace(" : ", "\u00a0:\u00a0").encode(),
        text.replace("SA-Z", "高速度").encode("shift_jis"),
    ):
        (tmp_path / "a.cih").write_bytes(data)
        clip = clips.read(tmp_path / "a.cih")
        same(clip.frames, frames)
        assert (clip.format, clip.rate_hz) == ("Mono16", 10_000)


def test_mraw_needs_a_sound_header(clips, tmp_path):
    frames, pixels, header = noise(SHAPE), tmp_path / "a.mraw", tmp_path / "a.cih"
    pixels.write_bytes(frames.tobytes())
    assert ".cih" in clips.refusal(pixels)
    text = makers.cih(frames, 8)
    for old, new, words in [
        ("Width : 10", "Width : ten", "Image Width"),
        ("Width : 10", "Width : 99999999", "limit"),
        ("20000", "20,000", "Record Rate"),
        ("Bit : 8", "Bit : 7", "7-bit"),
    ]:
        header.write_text(text.replace(old, new))
        assert words in clips.refusal(pixels)
    header.write_bytes(makers.cihx(frames, 8)[:-40])
    assert "cut off" in clips.refusal(pixels)
    header.write_text(text)
    pixels.unlink()
    assert ".mraw" in clips.refusal(header)
