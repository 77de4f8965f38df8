"""FITS, written by astropy, and SER."""

import makers
import numpy as np
import pytest
from astropy.io import fits
from footage import SAMPLE_TYPES, clips_fixture, noise, same, smooth  # noqa: F401

FRAMES = noise((5, 40, 50), "u2")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sun[1]+2.dat"  # CFITSIO has a syntax for names, which must not apply.


def save(path, *units):
    fits.HDUList(list(units)).writeto(path, overwrite=True)


@pytest.mark.parametrize("dtype", SAMPLE_TYPES)
def test_fits_of_every_sample_type(clips, path, dtype):
    for shape in ((7, 9), (3, 7, 9), (2, 3, 7, 9)):
        save(path, fits.PrimaryHDU(noise(shape, dtype)))
        same(clips.read(path).frames, noise(shape, dtype).reshape(-1, 7, 9))


@pytest.mark.parametrize("compression", ["RICE_1", "GZIP_2", "HCOMPRESS_1"])
def test_fits_in_compressed_tiles(clips, path, compression):
    save(path, fits.PrimaryHDU(), fits.CompImageHDU(FRAMES, compression_type=compression))
    same(clips.read(path).frames, FRAMES)


def test_fits_time_step_may_be_in_its_matrix(clips, path):
    unit = fits.PrimaryHDU(noise((2, 7, 9), "i2"))
    unit.header.update(CTYPE3="TIME", CDELT3=1, PC3_3=0.002, CUNIT3="s")
    save(path, unit)
    assert clips.read(path).rate_hz == 500


def test_fits_scale_blanks_and_rate(clips, path):
    unit = fits.PrimaryHDU(noise((2, 7, 9), "i2"))
    unit.data[1, 2, 3] = -32768
    unit.header.update(BSCALE=0.25, BZERO=10, BLANK=-32768, CTYPE3="TIME", CDELT3=4, CUNIT3="ms")
    save(path, unit)
    clip = clips.read(path)
    same(clip.frames, fits.getdata(path))
    assert np.isnan(clip.frames[1, 2, 3]) and clip.rate_hz == 250


@pytest.mark.parametrize(("dtype", "replayed"), [("i2", -32768), ("u2", 0)])
def test_fits_blank_among_integers_is_warned_of(clips, path, dtype, replayed):
    frames = noise((2, 7, 9), dtype)
    frames[1, 2, 3] = replayed
    for kind in (fits.ImageHDU, fits.CompImageHDU):
        units = [kind(frames.copy(), name="SCI") for _ in range(3)]
        for unit in units[1:]:
            unit.header["BLANK"] = -32768
        save(path, fits.PrimaryHDU(), *units)
        clip = clips.read(path, warning=f"with BLANK, and any such are replayed as {replayed}:")
        same(clip.frames, np.concatenate([frames] * 3))


def test_fits_floats_in_compressed_tiles_keep_their_nans(clips, path):
    frames = noise((2, 40, 50), "f4")
    frames[1, 2, 3] = np.nan
    save(path, fits.PrimaryHDU(), fits.CompImageHDU(frames))
    same(clips.read(path).frames, fits.getdata(path))


def test_fits_extensions_are_frames_only_if_they_are_alike(clips, path):
    table = fits.BinTableHDU.from_columns([fits.Column("a", "E", array=[1.0])])
    frames = [fits.ImageHDU(frame, name=f"FRAME{n}") for n, frame in enumerate(FRAMES)]
    save(path, fits.PrimaryHDU(), *frames, table)
    same(clips.read(path).frames, FRAMES)
    save(path, fits.PrimaryHDU(), *(fits.ImageHDU(FRAMES, name=name) for name in ("SCI", "ERR")))
    same(clips.read(path, warning="left out 5 images").frames, FRAMES)
    save(path, fits.PrimaryHDU(), table)
    assert "no images" in clips.refusal(path)


def test_fits_that_is_cut_off_or_in_a_folder(clips, path):
    save(path, fits.PrimaryHDU(FRAMES))
    assert clips.check_cuts(path, FRAMES) > 10
    path.unlink()
    for index, frame in enumerate(FRAMES):
        save(path.with_name(f"light_{index + 8}.fit"), fits.PrimaryHDU(frame))
    same(clips.read(path.parent).frames, FRAMES)


def test_ser_of_every_storage(clips, path):
    gray, colour = smooth(4, 20, 30), noise((4, 20, 30, 3))
    deep = gray.astype("u2") * 13
    for stored, options, frames, pixel_format in [
        (gray, {}, gray, "Mono8"),
        (gray, {"colour": 9}, gray, "BayerGR8"),
        (deep, {"depth": 12}, deep, "Mono12"),
        (deep, {"flag": 1}, deep, "Mono16"),
        (deep, {"flag": 1, "order": ">"}, deep, "Mono16"),
        (deep, {"order": ">"}, deep, "Mono16"),
        (deep * 16, {"depth": 12}, deep * 16, "Mono16"),
        (colour, {"colour": 100}, colour, "RGB8"),
        (colour[..., ::-1], {"colour": 101}, colour, "RGB8"),
    ]:
        path.write_bytes(makers.ser(stored, **options))
        clip = clips.read(path)
        same(clip.frames, frames)
        assert (clip.format, clip.rate_hz) == (pixel_format, pytest.approx(200))


def test_ser_in_doubt_without_times_or_cut_off(clips, path):
    path.write_bytes(makers.ser(FRAMES, flag=1))
    clips.read(path, warning="either byte order")
    path.write_bytes(makers.ser(FRAMES, times=False))
    assert (clips.read(path).rate_hz, clips.read(path).times) == (0, [None] * 5)
    assert clips.check_cuts(path, FRAMES) > 10
