"""NumPy and HDF5 files."""

import h5py
import numpy as np
import pytest
from footage import SAMPLE_TYPES, clips_fixture, noise, same  # noqa: F401

FRAMES = noise((6, 9, 11), "u2")


def save_npy(path, array):
    with path.open("wb") as file:
        np.save(file, array)


def save_hdf5(path, array, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset("a/b", data=array, **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize("save", [save_npy, save_hdf5])
class TestAnyArray:
    def test_every_sample_type_in_either_byte_order(self, clips, path, save):
        for dtype in SAMPLE_TYPES:
            frames = noise((2, 5, 7), dtype)
            for order in "<>":
                save(path, frames.astype(frames.dtype.newbyteorder(order)))
                same(clips.read(path).frames, frames)

    def test_other_types_keep_their_values(self, clips, path, save):
        save(path, FRAMES > 30_000)
        same(clips.read(path).frames, (FRAMES > 30_000).astype("u1"))
        save(path, noise((2, 5, 7), "f2"))
        same(clips.read(path).frames, noise((2, 5, 7), "f2").astype("f4"))
        save(path, -FRAMES.astype("i8"))
        same(clips.read(path, warning="64-bit").frames, -FRAMES.astype("i4"))

    @pytest.mark.parametrize(
        ("stored", "replayed"),
        [
            ((5, 7), (1, 5, 7)),
            ((2, 5, 3), (2, 5, 3)),
            ((2, 5, 7, 1), (2, 5, 7)),
            ((2, 5, 7, 3), (2, 5, 7, 3)),
            ((2, 3, 5, 7), (6, 5, 7)),
            ((2, 3, 5, 7, 4), (6, 5, 7, 4)),
        ],
    )
    def test_shapes(self, clips, path, save, stored, replayed):
        for order in "CF":
            save(path, np.asarray(noise(stored), order=order))
            same(clips.read(path).frames, noise(stored).reshape(replayed))

    def test_a_photograph_is_one_frame(self, clips, path, save):
        save(path, noise((20, 30, 3)))
        same(clips.read(path, warning="one colour image").frames, [noise((20, 30, 3))])

    def test_what_is_not_frames_is_refused(self, clips, path, save):
        for array in (
            np.zeros(9),
            np.zeros((0, 5, 5)),
            np.zeros((2, 0, 5)),
            np.zeros((5, 5), "c8"),
        ):
            save(path, array)
            clips.refusal(path)

    def test_cut_off_file_is_never_misread(self, clips, path, save):
        for order in "CF":
            save(path, np.asarray(FRAMES, order=order))
            clips.check_cuts(path, FRAMES)


def test_npy_headers_of_every_version_and_spelling(clips, path):
    for version in ((2, 0), (3, 0)):
        with path.open("wb") as file:
            np.lib.format.write_array(file, FRAMES, version)
        same(clips.read(path).frames, FRAMES)

    def write(shape):
        text = f'{{"shape" : {shape},"fortran_order":False, "descr":"<u2"}}\r\n'.encode()
        path.write_bytes(b"\x93NUMPY\1\0" + bytes([len(text), 0]) + text + FRAMES.tobytes())

    write("( 6L,9L , 11L, )")
    same(clips.read(path).frames, FRAMES)
    for shape in ("(6, 9000000, 11)", "(4000000000, 4000000000, 4000000000, 9, 11)"):
        write(shape)
        assert "limit" in clips.refusal(path)


@pytest.mark.parametrize(
    "storage",
    [
        {"chunks": (4, 4, 5), "compression": "gzip", "shuffle": True, "fletcher32": True},
        {"compression": "lzf"},
        {"maxshape": (None, 9, 11), "scaleoffset": 0},
    ],
)
def test_hdf5_chunks_and_filters(clips, path, storage):
    frames = FRAMES // 20_000
    save_hdf5(path, frames, **storage)
    same(clips.read(path, laps=2).frames, np.concatenate([frames] * 2))


def test_hdf5_filter_that_is_not_installed_is_named(clips, path):
    save_hdf5(path, FRAMES, compression=40_000, allow_unknown_filter=True)
    assert "filter 40000" in clips.refusal(path)


def test_hdf5_stack_is_found_beside_darks_and_flats(clips, path):
    with h5py.File(path, "w", userblock_size=512, libver="v110") as file:
        for name in ("data_dark", "data_white", "flats"):
            file[f"exchange/{name}"] = FRAMES[:2] // 2
        file["exchange/data"] = FRAMES
        file["exchange/same"] = file["exchange/data"]
        file["link"] = h5py.SoftLink("/exchange/data")
        file["positions"] = np.zeros((6, 2))
        file["title"] = "text"
    same(clips.read(path).frames, FRAMES)
    same(clips.read(path, dataset="exchange/flats").frames, FRAMES[:2] // 2)
    assert '"/exchange/data" (6x9x11)' in clips.refusal(path, dataset="title")


@pytest.mark.parametrize("style", ["default", "group", "dataset"])
def test_hdf5_choice_is_listed_until_nexus_names_its_signal(clips, path, style):
    with h5py.File(path, "w") as file:
        file["entry/plot/left"], file["entry/plot/right"] = FRAMES // 2, FRAMES
    sentence = clips.refusal(path)
    assert all(words in sentence for words in ("--dataset", "plot/left", 'right" (6x9x11)'))
    with h5py.File(path, "a") as file:
        if style == "dataset":
            file["entry/plot/right"].attrs["signal"] = 1
        else:
            file["entry/plot"].attrs["signal"] = np.bytes_("right")
        if style == "default":
            file["entry"].attrs.update(default="plot")
            file["other/x"], file["other"].attrs["signal"] = FRAMES // 3, "x"
            file.attrs["default"] = "entry"
    same(clips.read(path).frames, FRAMES)


def test_hdf5_frames_in_another_file(clips, path):
    source = path.with_name("source.h5")
    layout = h5py.VirtualLayout(FRAMES.shape, FRAMES.dtype)
    layout[:] = h5py.VirtualSource(source.name, "a/b", FRAMES.shape)
    for virtual in (True, False):
        save_hdf5(source, FRAMES)
        with h5py.File(path, "w") as file:
            if virtual:
                file.create_virtual_dataset("data", layout)
            else:
                file["data"] = h5py.ExternalLink(source.name, "a/b")
        same(clips.read(path).frames, FRAMES)
        source.unlink()
        assert "copy" in clips.refusal(path)


def test_hdf5_rate_and_times(clips, path):
    save_hdf5(path, FRAMES)
    times = [1_700_000_000_000_000_001 + i * 4_000_000 for i in range(6)]
    with h5py.File(path, "a") as file:
        file["a/timestamps"] = times
        file["a/timestamps"].attrs["units"] = "ns"
    clip = clips.read(path)
    assert (clip.times, clip.rate_hz) == (times, pytest.approx(250))
    with h5py.File(path, "a") as file:
        file["a/b"].attrs["fps"] = 251
    assert clips.read(path).rate_hz == 251
