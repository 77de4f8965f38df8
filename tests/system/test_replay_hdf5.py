"""HDF5 as detectors, areaDetector and MATLAB write it. h5py and hdf5plugin make the files."""

import resource
import shutil

import h5py
import hdf5plugin
import numpy as np
import pytest
from footage import clips_fixture, noise, record, same  # noqa: F401

FRAMES = noise((6, 9, 11), "u2", 9) + 1
COLOUR = noise((4, 9, 11, 3))
FILTERS = {
    "bitshuffle": hdf5plugin.Bitshuffle(cname="none"),
    "bitshuffle-lz4": hdf5plugin.Bitshuffle(),
    "bitshuffle-lz4-small": hdf5plugin.Bitshuffle(nelems=64),
    "bitshuffle-zstd": hdf5plugin.Bitshuffle(cname="zstd"),
    "lz4": hdf5plugin.LZ4(),
    "lz4-small": hdf5plugin.LZ4(nbytes=100),
    "zstd": hdf5plugin.Zstd(),
    "zstd-shuffled-checked": {**hdf5plugin.Zstd(), "shuffle": True, "fletcher32": True},
    **{f"blosc-{name}": hdf5plugin.Blosc(name) for name in ("blosclz", "lz4", "zlib", "zstd")},
    "blosc-bits": hdf5plugin.Blosc(shuffle=hdf5plugin.Blosc.BITSHUFFLE),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "master.h5"


def save(path, array, name="data", attributes=None, **options):
    with h5py.File(path, "a") as file:
        file.create_dataset(name, data=array, **options).attrs.update(attributes or {})


@pytest.mark.parametrize(
    ("attributes", "warning"),
    [
        ({"scale_factor": np.float32([0.01]), "add_offset": [273.15]}, "0.01 and offset = 273.15"),
        ({"scale_factor": 2}, "gain = 2 and offset = 0"),
        ({"add_offset": -5.0}, "gain = 1 and offset = -5"),
        ({"_FillValue": np.uint16([65535])}, "_FillValue, and any such are replayed as 65535:"),
        ({"missing_value": 0}, "missing_value, and any such are replayed as 0:"),
        ({"scale_factor": 1.0, "add_offset": 0.0, "_FillValue": np.nan}, None),
    ],
)
def test_netcdf_packing_is_not_applied_but_warned_of(clips, path, attributes, warning):
    save(path, FRAMES, attributes=attributes)
    same(clips.read(path, warning=warning).frames, FRAMES)


@pytest.mark.parametrize("name", FILTERS)
def test_detectors_filters_need_no_plug_in(clips, path, name):
    for dtype in ("u1", "u2", "i4", "f8"):
        for shape, chunks in (((3, 5, 7), (1, 5, 7)), ((3, 101, 131), (2, 101, 131))):
            frames = noise(shape, dtype) // np.array([1, 40, 100], dtype)[:, None, None]
            path.unlink(missing_ok=True)
            save(path, frames, chunks=chunks, **FILTERS[name])
            same(clips.read(path).frames, frames)


@pytest.mark.parametrize("name", ["bitshuffle-lz4", "lz4", "zstd", "blosc-lz4"])
def test_chunk_that_is_cut_is_refused(clips, path, name):
    save(path, noise((1, 64, 64), "u2", 3), chunks=(1, 64, 64), **FILTERS[name])
    with h5py.File(path, "a") as file:
        chunk = file["data"].id.read_direct_chunk((0, 0, 0))[1]
        file["data"].id.write_direct_chunk((0, 0, 0), chunk[:-9])
    assert "damaged" in clips.refusal(path)


def save_virtual(path, parts, shape=FRAMES.shape, **options):
    """`parts` are pairs of a place in the stack and what lies there. Returns their files."""
    layout = h5py.VirtualLayout(shape, "u2")
    files = [path.with_name(f"part{number}.h5") for number in range(len(parts))]
    for file, (place, values) in zip(files, parts, strict=True):
        save(file, values, **options)
        layout[place] = h5py.VirtualSource(file.name, "data", values.shape)
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("data", layout, fillvalue=7)
    return files


@pytest.mark.parametrize(
    "places",
    [
        [np.s_[:2], np.s_[2:5], np.s_[5:]],
        [np.s_[0::2], np.s_[1::2]],
        [np.s_[index] for index in range(6)],
        [np.s_[:, :4], np.s_[:, 5:, :3], np.s_[:, 5:, 4:]],
    ],
    ids=["in turn", "interleaved", "single images", "modules with gaps"],
)
def test_virtual_dataset_is_what_h5py_reads(clips, path, places):
    save_virtual(path, [(place, FRAMES[place]) for place in places], **FILTERS["bitshuffle-lz4"])
    with h5py.File(path) as file:
        assert file["data"][5, 8, 10] == FRAMES[5, 8, 10]
        same(clips.read(path).frames, file["data"][()])


@pytest.mark.parametrize("harm", ["missing", "cut", "empty", "not HDF5", "renamed", "filter"])
def test_virtual_dataset_with_a_bad_source_is_refused(clips, path, harm):
    _, part = save_virtual(path, [(np.s_[:3], FRAMES[:3]), (np.s_[3:], FRAMES[3:])])
    whole = part.read_bytes()
    part.unlink()
    if harm == "renamed":
        save(part, FRAMES[3:], "other")
    elif harm == "filter":
        save(part, FRAMES[3:], compression=40_000, allow_unknown_filter=True)
    elif harm != "missing":
        part.write_bytes({"cut": whole[:-50], "empty": b"", "not HDF5": bytes(999)}[harm])
    assert part.name in clips.refusal(path)


def test_virtual_dataset_over_another_and_over_itself(clips, path):
    save_virtual(path.with_name("inner.h5"), [(np.s_[:], FRAMES)])
    for source in ("inner.h5", "."):
        layout = h5py.VirtualLayout((3, 4, 11), "u2")
        layout[:] = h5py.VirtualSource(source, "data", FRAMES.shape)[::2, 1:5]
        with h5py.File(path, "w") as file:
            file.create_virtual_dataset("data", layout)
        if source == ".":
            assert "loop" in clips.refusal(path)
        else:
            same(clips.read(path).frames, FRAMES[::2, 1:5])


def test_virtual_dataset_of_a_scan_that_stopped_early(clips, path):
    _, part = save_virtual(path, [(np.s_[:3], FRAMES[:3]), (np.s_[3:], FRAMES[3:])])
    part.unlink()
    save(part, FRAMES[3:4])
    same(clips.read(path, warning="4 of its 6").frames, FRAMES[:4])


def save_endless(path, mappings):
    """Each mapping is a file's name, a start, a stride, a block, and whether its source grows."""
    endless, creation = h5py.h5s.UNLIMITED, h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    space = h5py.h5s.create_simple((0, 9, 11), (endless, 9, 11))
    for name, start, stride, block, grows in mappings:
        space.select_hyperslab((start, 0, 0), (endless, 1, 1), (stride, 1, 1), (block, 9, 11))
        source = h5py.h5s.create_simple((block, 9, 11), (endless, 9, 11))
        if grows:
            source.select_hyperslab((0, 0, 0), (1, 1, 1), None, (endless, 9, 11))
        creation.set_virtual(space, name, b"data", source)
    with h5py.File(path, "w") as file:
        h5py.h5d.create(file.id, b"data", h5py.h5t.STD_U16LE, space, creation)


def test_virtual_dataset_without_an_end(clips, path):
    save(path.with_name("a.h5"), FRAMES[[0, 1, 4]], maxshape=(None, 9, 11))
    save(path.with_name("b.h5"), FRAMES[[2, 3]], maxshape=(None, 9, 11))
    save_endless(path, [(b"a.h5", 0, 4, 2, True), (b"b.h5", 2, 4, 2, True)])
    same(clips.read(path).frames, FRAMES[:5])
    for number in range(3):
        save(path.with_name(f"n{number}.h5"), FRAMES[2 * number :][:2])
    save_endless(path, [(b"n%b.h5", 0, 2, 2, False)])
    same(clips.read(path).frames, FRAMES)
    path.with_name("n1.h5").unlink()
    assert "n1.h5" in clips.refusal(path)


def save_master(path, frames, signal):
    with h5py.File(path, "w") as file:
        file["entry/instrument/detector/pixel_mask"] = frames[0]
        file["entry/instrument/detector/efficiency"] = frames[0]
        for number, frame in enumerate(frames, 1):
            save(path.with_name(f"part{number}.h5"), frame[None])
            file[f"entry/data/data_{number:06}"] = h5py.ExternalLink(f"part{number}.h5", "data")
        if signal:
            file["entry/data"].attrs["signal"] = "data_000001"


@pytest.mark.parametrize("signal", [True, False])
def test_master_gives_all_its_parts_or_none(clips, path, signal):
    save_master(path, FRAMES, signal)
    same(clips.read(path, laps=2).frames, np.concatenate([FRAMES] * 2))
    same(clips.read(path, dataset="entry/data/data_000002").frames, FRAMES[1:2])
    for number in (4, 1):
        path.with_name(f"part{number}.h5").unlink()
        assert f"part{number}.h5" in clips.refusal(path)


@pytest.mark.parametrize("virtual", [True, False])
def test_more_parts_than_may_be_open_at_once(ringside, ring, path, virtual):
    frames = noise((300, 4, 5), "u2")
    if virtual:
        save_virtual(path, list(enumerate(frames)), frames.shape)
    else:
        save_master(path, frames, signal=False)
    archive = ringside.start("archive", "--ring", ring, "--out", "rec")
    grab = ("grab", "--ring", ring, "--source", path, "--rate", "max", "--min-consumers", 1)
    ringside.run(*grab, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    archive.wait()
    ringside.run("export", "rec", "out.npy")
    same(np.load(ringside.folder / "out.npy"), frames)


def test_broken_link_beside_a_stack_is_named(clips, path):
    save(path, FRAMES)
    with h5py.File(path, "a") as file:
        file["camera2"] = h5py.ExternalLink("gone.h5", "data")
    same(clips.read(path, warning="gone.h5").frames, FRAMES)


def test_values_in_a_bare_file_beside_it(clips, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    bare = path.with_name("bare.raw")
    bare.write_bytes(bytes(8) + FRAMES.tobytes())
    with h5py.File(path, "w") as file:
        file.create_dataset("data", FRAMES.shape, "u2", external=[(bare.name, 8, FRAMES.nbytes)])
    same(clips.read(path).frames, FRAMES)
    bare.write_bytes(bare.read_bytes()[:-1])
    assert "cut off" in clips.refusal(path)


def save_aborted(path, written, planned=(10,), **options):
    with h5py.File(path, "w") as file:
        stack = file.create_dataset("data", (*planned, 9, 11), "u2", **options)
        for place, frame in zip(written, FRAMES, strict=False):
            stack[place] = frame


@pytest.mark.parametrize(
    "options",
    [
        {"chunks": (1, 9, 11)},
        {"chunks": (4, 5, 5), "fillvalue": 3, **FILTERS["lz4"]},
        {"chunks": (1, 9, 11), "planned": (4 * 10**9,)},
    ],
)
def test_frames_that_were_never_written_are_left_out(clips, path, options):
    save_aborted(path, range(6), **options)
    same(clips.read(path, warning="as far as 6 of").frames, FRAMES)
    save_aborted(path, [], **options)
    assert "ever written" in clips.refusal(path)


def test_aborted_scan_in_one_piece_or_on_two_axes(clips, path):
    save_aborted(path, range(6))
    same(clips.read(path, warning="aborted").frames[:6], FRAMES)
    save_aborted(path, [divmod(n, 4) for n in range(6)], (3, 4), chunks=(1, 1, 9, 11))
    same(clips.read(path, warning="6 of its 12").frames, FRAMES)


def test_holes_in_a_scan_count_as_dropped(ringside, clips, path):
    save_aborted(path, [0, 1, 7, 8], chunks=(1, 9, 11))
    assert clips.attempt(path).damaged == [2, 3, 4, 5, 6]
    ringside.run("export", record(ringside, path, status=3), "out.npy", status=3)
    same(np.load(ringside.folder / "out.npy"), FRAMES[:4])


def test_file_that_is_still_being_written(clips, path):
    source, copy = path.with_name("live.h5"), path.with_name("copy.h5")
    with h5py.File(path, "w") as file:
        file["data"] = h5py.ExternalLink(source.name, "data")
    with h5py.File(source, "w", libver="v110") as file:
        stack = file.create_dataset(
            "data", (0, 9, 11), "u2", maxshape=(None, 9, 11), chunks=(1, 9, 11)
        )
        file.flush()
        assert "not been closed" in clips.refusal(source)
        file.swmr_mode = True
        stack.resize(6, 0)
        stack[:] = FRAMES
        stack.flush()
        for either in (source, path):
            same(clips.read(either).frames, FRAMES)
        shutil.copy(source, copy)
    copy.write_bytes(copy.read_bytes()[:-20])
    assert "cut off" in clips.refusal(copy)


def save_area_detector(path, stored, **columns):
    save(path, stored, "entry/data/data", {"signal": 1, "interpretation": "image"})
    for name, values in columns.items():
        group = "instrument/detector" if name == "ColorMode" else "instrument"
        save(path, values, f"entry/{group}/NDAttributes/{name}")


@pytest.mark.parametrize(("mode", "axis"), [(2, 3), (3, 2), (4, 1)])
def test_area_detector_colour_modes(clips, path, mode, axis):
    save_area_detector(path, np.moveaxis(COLOUR, 3, axis), ColorMode=[mode] * 4)
    same(clips.read(path).frames, COLOUR)


def test_area_detector_mosaic_times_and_drops(clips, path):
    ids = np.array([1, 2, 3, 4, 5, 8])
    epics = {"NDArrayEpicsTSSec": [10**9] * 6, "NDArrayEpicsTSnSec": ids * 2_000_000}
    for stamps in (1e9 + ids / 500, ids * 2e6):
        path.unlink(missing_ok=True)
        mosaic = {"ColorMode": [1] * 6, "BayerPattern": [1] * 6}
        save_area_detector(
            path, FRAMES, NDArrayUniqueId=ids, NDArrayTimeStamp=stamps, **epics, **mosaic
        )
        clip = clips.read(path, warning="skip 2 frames")
        assert (clip.format, clip.follow_times) == ("BayerGB16", True)
        assert clip.rate_hz == pytest.approx(500, rel=1e-3)
        assert np.abs(np.array(clip.times) - 10**18 - ids * 2_000_000).max() < 200


TRUE_COLOUR = {"CLASS": np.bytes_("IMAGE"), "IMAGE_SUBCLASS": np.bytes_("IMAGE_TRUECOLOR")}
DEEP = noise((1, 9, 11, 3), "u2")


@pytest.mark.parametrize(
    ("stored", "attributes", "frames"),
    [
        (DEEP[0], {**TRUE_COLOUR, "INTERLACE_MODE": "INTERLACE_PIXEL"}, DEEP),
        (np.moveaxis(DEEP[0], 2, 0), {**TRUE_COLOUR, "INTERLACE_MODE": "INTERLACE_PLANE"}, DEEP),
        (DEEP[0], {"interpretation": "rgb-image"}, DEEP),
        (np.moveaxis(COLOUR, 3, 1), {"interpretation": "rgb-image"}, COLOUR),
        (noise((20, 30, 3)), {"interpretation": "image"}, noise((20, 30, 3))),
        (FRAMES[0].T, {"MATLAB_class": "uint16"}, FRAMES[:1]),
        (FRAMES.swapaxes(1, 2), {"MATLAB_class": "uint16"}, FRAMES),
        (FRAMES.swapaxes(1, 2)[:, None], {"MATLAB_class": "uint16"}, FRAMES),
        (COLOUR.swapaxes(1, 3), {"MATLAB_class": "uint8"}, COLOUR),
    ],
)
def test_stated_order_of_axes_is_followed(clips, path, stored, attributes, frames):
    save(path, stored, attributes=attributes)
    same(clips.read(path).frames, frames)


def test_doubtful_axes_are_never_silent(clips, path):
    save(path, COLOUR[0].T, "photo", {"MATLAB_class": "uint8"})
    same(clips.read(path, warning="one colour image").frames, COLOUR[:1])
    save(path, FRAMES, "spectra", {"interpretation": "spectrum"})
    clips.read(path, dataset="spectra", warning="spectrum")
    save(path, FRAMES, "hsl", {"interpretation": "hsl-image"})
    assert "hsl-image" in clips.refusal(path, dataset="hsl")
    save(path, FRAMES, "rgb", {"interpretation": "rgb-image"})
    assert "colour" in clips.refusal(path, dataset="rgb")


def test_times_win_over_a_stated_rate(clips, path):
    save(path, FRAMES, attributes={"fps": 30})
    save(path, np.arange(6) * 2, "delay", {"units": "ms"})
    with h5py.File(path, "a") as file:
        file.attrs["axes"] = ["delay", ".", "."]
    assert clips.read(path).rate_hz == pytest.approx(500)


def test_time_as_the_last_axis_is_never_silent(clips, path):
    save(path, FRAMES)
    with h5py.File(path, "a") as file:
        file["data"].dims[2].label = "time"
    clips.read(path, warning="time as its last axis")
    with h5py.File(path, "a") as file:
        file["data"].dims[2].label = "x"
        file.attrs["axes"] = np.array(["y", "x", "time"], "S")
    clips.read(path, warning="time as its last axis")


@pytest.mark.parametrize(("unit", "rate"), [("kHz", 2000), ("Hz", 2), ("1/ms", 2000)])
def test_a_stated_rate_has_its_unit(clips, path, unit, rate):
    save(path, FRAMES)
    save(path, 2.0, "frame_rate", {"units": unit})
    assert clips.read(path).rate_hz == pytest.approx(rate)
