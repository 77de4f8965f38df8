"""What is done with shots afterwards: listing, trimming and reading them."""

import hashlib
import json
import os
import shutil
import tomllib
from datetime import date

import numpy as np
import pytest
import tifffile
from binding import package_fixture, script_fixture  # noqa: F401
from footage import noise, record_array, spoil_frame
from harness import ROOT
from measuring import write_regions
from sites import SMALL, site_fixture  # noqa: F401


@pytest.fixture(name="site")
def shot_site_fixture(site_of):
    """Shots 1 and 2 are whole on both cameras, and the second has missed shot 3."""
    first = SMALL | {"regions": "r.toml", "rate": 500}
    site = site_of(first, SMALL, pre="100ms", post="100ms", rearm=True)
    steps = {"gain": 2, "unit": "K"}
    write_regions(
        site.file.parent / "r.toml", {"name": "a", "rect": [0, 0, 9, 9]}, calibration=steps
    )
    site.up()
    site.until_frames(60)
    site.shoot("--meta", "gas=D2", "--meta", "Ip=1.25")
    site.shoot("--meta", "gas=He")
    site.kill(site.cameras[1], "archive")
    site.shoot("--meta", "gas=He", status=3)
    return site


def digest(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return [(path, hashlib.sha256(path.read_bytes()).digest()) for path in files]


def test_the_catalogue_filters_and_hides_nothing(ringside, site):
    def numbers(*flags):
        return [
            shot["shot"]
            for shot in ringside.run("shots", site.shots, *flags, "--json").json["shots"]
        ]

    def where(*conditions):
        return numbers(*(word for each in conditions for word in ("--where", each)))

    today = date.today()
    assert (
        where()
        == where(f"date={today.year - 1}/1/1:{today}")
        == where(f"camera={site.cameras[1]}")
        == [1, 2, 3]
    )
    assert where("shot=2:") == where("Gas=he") == [2, 3]
    assert where("Ip=1.2:1.4") == where("ip=1:") == [1]
    assert where("Ip=:1.2") == where("gas=1:2") == []
    assert where("verdict=incomplete") == where("verdict=no_recording") == [3]
    assert where("gas=He", "verdict=complete") == where("shot=2") == [2]
    assert where("date=2001") == where("camera=x") == numbers("--older-than", "30d") == []
    assert numbers("--older-than", "0") == [1, 2, 3]
    assert "year first" in ringside.refuses("shots", site.shots, "--where", "date=03/04/2026")
    assert "not a verdict" in ringside.refuses("shots", site.shots, "--where", "verdict=good")

    (site.shots / "shot-0001").rename(site.shots / "the best")
    (site.shots / "notes").mkdir()
    manifest = site.shots / "shot-0002" / site.cameras[0] / "recording.json"
    manifest.chmod(0o644)
    manifest.write_text("{")
    assert where("verdict=incomplete") == [2, 3]
    paths = ringside.run("shots", site.shots, "--where", "shot=1", "--paths").stdout
    assert paths == f"{site.shots}/the best\n"


def test_every_command_takes_a_shot_s_folder(ringside, site, rs, tmp_path):
    whole, spoilt = site.shots / "shot-0002", site.shots / "shot-0003"
    first, second = site.cameras
    ringside.run("annotate", whole, "--note", "<b>good</b>")
    told = ringside.run("info", whole, "--json").json
    assert (
        told["complete"] and [each["notes"] for each in told["recordings"]] == [["<b>good</b>"]] * 2
    )
    ringside.run("export", whole, "out.npy")
    for camera in site.cameras:
        np.testing.assert_array_equal(
            np.load(tmp_path / f"out-{camera}.npy"), rs.open(whole, camera=camera)[:]
        )
    ringside.run("export", whole, "out.ome.tif")
    with tifffile.TiffFile(tmp_path / f"out-{first}.ome.tif") as stack:
        assert stack.is_ome
    assert not ringside.run("export", spoilt, "part.npy", "--json", status=3).json["complete"]
    ringside.run("verify", spoilt, "--report", "spoilt.html", status=3)
    page = (tmp_path / "spoilt.html").read_text()
    assert "incomplete on 1 of 2 cameras" in page and "this camera recorded nothing" in page
    with pytest.raises(rs.BadInput, match="a folder for each camera"):
        rs.open(whole)
    regions = ("--regions", site.file.parent / "r.toml", "--out", "r.csv")
    assert str(whole / min(site.cameras)) in ringside.refuses("measure", whole, *regions)

    printed = ringside.start_example("read_shot", spoilt).wait().stdout
    stored = rs.open(spoilt / first)
    assert f"a.max = {stored.readings['a.max'][-1]:g} K" in printed and "there is no" in printed
    assert f"{round(stored.times[-1] * 1e9)} ns: {stored[-1][0, 0]}" in printed

    spoil_frame(whole / second, rs.open(whole / second)[3])
    assert not ringside.run("verify", whole, "--json", status=3).json["complete"]


def test_a_shot_that_no_camera_recorded_keeps_its_note(ringside, site):
    site.kill(site.cameras[0], "archive")
    site.shoot(status=3)
    ringside.run("annotate", site.shots / "shot-0004", "--note", "all down", "--meta", "gas=Ne")
    [found] = ringside.run("shots", site.shots, "--where", "gas=Ne", "--json").json["shots"]
    assert (found["shot"], found["notes"], found["complete"]) == (4, ["all down"], False)


def test_trim_of_a_shot_gives_the_verdict_of_the_copy(ringside, site, tmp_path):
    words = ("trim", site.shots / "shot-0003", "part", "--range", "0:5", "--json")
    said = ringside.run(*words, status=3).json
    assert tmp_path / said["folder"] == tmp_path / "part"
    assert sorted(each["frames"] for each in said["recordings"]) == [0, 5]


def test_trim_keeps_ids_times_and_readings_and_leaves_the_original(ringside, site, rs, tmp_path):
    original, before = site.shots / "shot-0001", digest(site.shots)
    ringside.run(
        "trim",
        original,
        "short",
        "--range",
        "20ms:60ms",
        "--crop",
        "4,2,8,6",
        "--compress",
        "camera",
    )
    assert rs.open_shot(tmp_path / "short").complete
    for camera in site.cameras:
        long, short = rs.open(original / camera), rs.open(tmp_path / "short" / camera)
        kept = (long.times >= 0.02) & (long.times < 0.06)
        np.testing.assert_array_equal(short[:], long[:][kept, 2:8, 4:12])
        np.testing.assert_array_equal(short.stamps, long.stamps[kept])
        np.testing.assert_array_equal(short.times, long.times[kept])
        assert short.units == long.units and short.shot == 1
        for name, values in long.readings.items():
            np.testing.assert_array_equal(short.readings[name], values[kept])
        assert short.metadata == {"gas": "D2", "Ip": "1.25", "trimmed_from": str(original / camera)}
    ringside.run("trim", site.shots / "shot-0003", "spoilt", "--range", "0:5", status=3)
    assert not rs.open_shot(tmp_path / "spoilt").complete
    assert "never touched" in ringside.refuses("trim", original, original / "inner")
    assert "not empty" in ringside.refuses("trim", original, "short")
    assert "none of the" in ringside.refuses("trim", original / camera, "none", "--range", "900:")
    assert digest(site.shots) == before and not (tmp_path / "none").exists()


def test_trim_keeps_the_gaps_and_the_damage_inside_its_range(ringside, ring, rs, tmp_path):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec")
    frames = noise((30, 8, 8))
    with rs.create(ring, shape=(8, 8), slots=64, overflow="drop") as source:
        source.wait_for_consumers(1)
        for index, frame in enumerate(frames):
            if index == 10:
                source._native.drop()
            source.write(frame)
    archiver.wait(3)
    spoil_frame(tmp_path / "rec", frames[25])
    for name, span, status in ("gap", "5:15", 3), ("clean", "10:20", 0), ("spoilt", "20:", 3):
        ringside.run("trim", "rec", name, "--range", span, "--crop", "0,0,4,4", status=status)
    assert rs.open(tmp_path / "gap").gaps == [(5, 1, "ring_full")]
    clean = rs.open(tmp_path / "clean")
    np.testing.assert_array_equal(clean.times, rs.open(tmp_path / "rec").times[10:20])
    assert "1 lost" in clean.notes[0]
    assert ringside.run("verify", "spoilt", "--json", status=3).json["faults"][0]["position"] == 5


@pytest.mark.parametrize("rates", [(500, 20), (20, 500)])
def test_trim_of_a_range_that_one_camera_lacks_leaves_nothing(ringside, site_of, tmp_path, rates):
    site = site_of(*(SMALL | {"rate": rate} for rate in rates), post="200ms", rearm=True)
    site.up()
    site.shoot(status=None)
    shot = site.shots / "shot-0001"
    assert "none of the" in ringside.refuses("trim", shot, "new/part", "--range", "20:")
    assert not (tmp_path / "new").exists()


def test_trim_counts_the_losses_on_its_side_of_an_edge(ringside, ring, rs):
    lost = {0, 1, 2, 10, 11, 12, 13, 27, 28, 29}
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec")
    with rs.create(ring, shape=(8, 8), slots=64, overflow="drop") as source:
        source.wait_for_consumers(1)
        for place in range(30):
            if place in lost:
                source._native.drop()
            else:
                source.write(np.zeros((8, 8), "u1"), camera_time_ns=place * 1_000_000)
    archiver.wait(3)
    # Time zero is the first frame that was kept, at place 3.
    for first, end in (12, 20), (5, 11), (2, 8), (3, 10), (14, 27), (20, 29), (0, 30):
        span, out = f"--range={first - 3.5}ms:{end - 3.5}ms", f"from-{first}"
        said = ringside.run("trim", "rec", out, span, "--json", status=None).json
        missing = len(lost.intersection(range(first, end)))
        assert (said["missing"], said["frames"]) == (missing, end - first - missing), span
        assert said["complete"] == (missing == 0)


def test_no_part_of_a_cut_off_recording_is_called_complete(ringside, tmp_path):
    index = record_array(ringside, noise((30, 8, 8))) / "index.bin"
    index.chmod(0o644)
    os.truncate(index, index.stat().st_size * 2 // 3)
    said = ringside.run("trim", "rec", "part", "--range", "2:5", "--json", status=3).json
    assert "cut off" in said["verdict"]


def test_xarray_opens_shots_lazily_for_dask_and_zarr(site, script, rs, tmp_path):
    # What installing the wheel would register.
    points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    (info := tmp_path / "ringside-0.dist-info").mkdir()
    (info / "entry_points.txt").write_text(
        f"[xarray.backends]\nringside = {points['xarray.backends']['ringside']}\n"
    )
    (info / "METADATA").write_text("Name: ringside\nVersion: 0\n")
    first, second = site.cameras
    shutil.copytree(site.shots / "shot-0001", tmp_path / "shot")
    said = script(f"""
        import json, numpy as np, xarray
        own = ringside.open("shot/{first}")
        one = xarray.open_dataset("shot/{first}")
        assert not one.frames.variable._in_memory
        assert np.array_equal(one.frames.sel(time=slice(0, None)), own[:][own.times >= 0])
        assert np.array_equal(one.frames[[5, 2], 1:3, 4], own[:][[5, 2], 1:3, 4])
        assert np.array_equal(one["a.max"], own.readings["a.max"])
        chunked = xarray.open_dataset("shot", camera="{first}", chunks={{"time": 16}})
        assert np.allclose(chunked.frames.mean("time").compute(), own[:].mean(axis=0))
        chunked.to_zarr("shot.zarr")
        back = xarray.open_zarr("shot.zarr", decode_timedelta=False)
        assert np.array_equal(back.frames, own[:]) and np.array_equal(back.time, own.times)
        both = xarray.open_dataset("shot")
        print(json.dumps([back["a.max"].units, both.attrs, sorted(both.data_vars)]))
    """).wait()
    unit, facts, names = json.loads(said.stdout)
    assert (unit, facts["complete"], facts["meta.gas"]) == ("K", 1, "D2")
    assert {f"{first}.frames", f"{second}.frames", f"{first}.a.max"} <= set(names)
