"""Readings belong to frames, whoever made them and wherever the frames go."""

import signal

import numpy as np
import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from facility import let_pass, published
from harness import eventually
from links import LINKS, Link
from measuring import assert_readings, numpy_readings, write_regions
from shooting import arm, start_camera
from sites import SMALL, site_fixture  # noqa: F401

PATCH = {"name": "patch", "rect": [3, 2, 9, 7]}


def start_sync(ringside, ring):
    write_regions(ringside.folder / "r.toml", PATCH)
    before = published(ringside, ring)
    sync = ringside.start("sync", "--ring", ring, "--regions", "r.toml", "--wait", "futex")
    eventually(lambda: readings_on(ringside, ring, since=before))
    return sync


def readings_on(ringside, ring, since=0):
    readings = (ringside.ring_status(ring) or {}).get("readings", [])
    return {
        each["name"] for each in readings if each["value"] is not None and each["frame_id"] >= since
    }


def test_the_cpp_example_gives_measures_and_fires(ringside, ring, rs):
    shot = ("--trigger", "alarm:bright", "--pre", "1h", "--post", "1h")
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", *shot)
    programs = [ringside.start_example("measurer", ring, *words) for words in ((), ("source",))]
    for process in (*programs, archiver):
        process.wait()
    stored = rs.open(ringside.folder / "rec")
    assert stored.units == {"encoder": "mm", "corner": "counts"}
    assert_readings(stored.readings, {"encoder": np.arange(100) / 2, "corner": np.arange(100)})
    assert stored.times[60] == 0


def test_python_gives_measures_and_fires(ringside, ring, rs, script):
    shot = ("--trigger", "alarm:flash", "--pre", "1h", "--post", "1h")
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", *shot)
    single = script("""
        with ringside.attach(RING, name="one", readings={"peak": "counts", "odd": ""}) as frames:
            for frame in frames:
                odd = {"odd": 1} if frame.id % 2 else {}
                frames.publish(frame, {"peak": frame.pixels.max()} | odd)
                if frame.id == 7:
                    frames.alarm(frame, "flash", "a flash")
    """)
    batched = script("""
        with ringside.attach(RING, name="many", readings={"total": "counts"}) as frames:
            for batch in frames.batches(8):
                frames.publish(batch, {"total": batch.pixels.sum(axis=(1, 2))})
    """)
    with rs.create(ring, shape=(2, 2), slots=64, readings={"exposure": "us"}) as source:
        source.wait_for_consumers(3)
        for step in range(20):
            source.write(np.full((2, 2), step, "u1"), readings={"exposure": 10 + step})
        with pytest.raises(rs.BadInput, match="'gain' was not declared"):
            source.write(np.zeros((2, 2), "u1"), readings={"gain": 1})
    for process in (single, batched, archiver):
        process.wait()
    stored, steps = rs.open(ringside.folder / "rec"), np.arange(20)
    odd = np.where(steps % 2, 1, np.nan)
    assert_readings(
        stored.readings, {"exposure": 10 + steps, "peak": steps, "total": 4 * steps, "odd": odd}
    )
    assert stored.times[7] == 0 and stored.tags.shape == (20, 4)


def test_an_archiver_that_runs_ahead_of_sync_loses_no_reading(ringside, ring, rs):
    start_camera(ringside, ring)
    sync = start_sync(ringside, ring)
    let_pass(ringside, ring, 300)
    arm(ringside, ring, "--pre", "200ms", "--post", "1h")
    ringside.run("trigger", "--ring", ring)
    sync.signal(signal.SIGSTOP)
    let_pass(ringside, ring, 500)
    sync.signal(signal.SIGCONT)
    ringside.run("disarm", "--ring", ring)
    stored = rs.open(ringside.folder / "shots/shot-0001")
    assert stored.complete and stored.times[0] < -0.15
    assert_readings(stored.readings, numpy_readings(stored[:], PATCH))


@pytest.mark.parametrize("trouble", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_stuck_measurer_costs_no_frame_and_reads_as_missing(ringside, ring, rs, trouble):
    start_camera(ringside, ring)
    sync = start_sync(ringside, ring)
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec", "--json")
    eventually((ringside.folder / "rec/readings.bin").exists)
    let_pass(ringside, ring, 300)
    sync.signal(trouble)
    let_pass(ringside, ring, 300)
    result = archiver.signal(signal.SIGTERM).wait().json
    stored = rs.open(ringside.folder / "rec")
    values = stored.readings["patch.mean"]
    measured = len(values) - result["readings_missing"]
    assert result["complete"] and 0 < measured <= len(values) - 300
    assert readings_missing(ringside, "rec") == result["readings_missing"]
    assert "lacks readings" in ringside.run("wait", "--out", "rec").stderr
    ringside.run("trim", "rec", "part", "--range", f"{measured - 1}:{measured + 9}")
    assert readings_missing(ringside, "part") == 9
    assert np.isnan(values[measured:]).all() and '"sync" are missing' in archiver.stderr
    expected = numpy_readings(stored[:measured], PATCH)["patch.mean"]
    np.testing.assert_allclose(values[:measured], expected)


@pytest.mark.parametrize("kind", LINKS)
def test_readings_cross_relays_and_the_bridge(ringside, ring, rs, kind):
    start_camera(ringside, ring, rate=200)
    start_sync(ringside, ring)
    link = Link(ringside, kind, ring)
    cuts = kind.startswith("align")
    prefix = f"{ring}." if cuts else ""
    eventually(lambda: f"{prefix}patch.max" in readings_on(ringside, link.out))
    ringside.run("archive", "--ring", link.out, "--out", "rec", "--frames", 60, status=None)
    stored = rs.open(ringside.folder / "rec", plane=ring if cuts else None)
    actual = {name.removeprefix(prefix): values for name, values in stored.readings.items()}
    own = ~np.isnan(actual["patch.max"])
    assert own.all() if kind != "merge" else 10 < own.sum() < 50
    actual = {name: values[own] for name, values in actual.items()}
    assert_readings(actual, numpy_readings(stored[:][own], PATCH))


def test_save_keeps_readings_after_sync_and_the_grabber_have_died(ringside, ring, rs):
    grabber = start_camera(ringside, ring)
    sync = start_sync(ringside, ring)
    let_pass(ringside, ring, 300)
    grabber.kill()
    sync.wait(3)
    ringside.run("save", "--ring", ring, "--last", "100ms", "--out", "rec", status=None)
    stored = rs.open(ringside.folder / "rec")
    assert_readings(stored.readings, numpy_readings(stored[:], PATCH))


def test_the_release_reads_such_a_recording_and_shares_such_a_ring(ringside, old, ring, rs):
    start_camera(ringside, ring)
    start_sync(ringside, ring)
    ringside.run("archive", "--ring", ring, "--out", "rec", "--frames", 50)
    old.run("archive", "--ring", ring, "--out", "old", "--frames", 50)
    assert old.run("verify", "rec", "--json").json["frames"] == 50
    old.run("export", "rec", "rec.npy")
    stored = rs.open(ringside.folder / "rec")
    assert_readings(stored.readings, numpy_readings(np.load(ringside.folder / "rec.npy"), PATCH))
    assert not rs.open(ringside.folder / "old").readings


def test_a_damaged_file_of_readings_gives_missing_ones_and_no_wrong_one(ringside, ring, rs):
    start_camera(ringside, ring)
    start_sync(ringside, ring)
    ringside.run("archive", "--ring", ring, "--out", "rec", "--duration", "1500ms")
    true = rs.open(ringside.folder / "rec").readings["patch.mean"]
    file = ringside.folder / "rec/readings.bin"
    whole = file.read_bytes()
    file.chmod(0o644)
    assert ringside.run("verify", "rec", "--json").json["complete"]
    for at in np.linspace(0, len(whole) - 1, 12).astype(int):
        for spoilt in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            file.write_bytes(spoilt)
            stored = rs.open(ringside.folder / "rec")
            values = stored.readings.get("patch.mean", true * np.nan)
            assert stored.complete and np.isnan(values).any()
            assert ((values == true) | np.isnan(values)).all()
            assert ringside.run("verify", "rec", "--json", status=3).json["outcome"] == "damaged"
    ringside.run("archive", "--ring", ring, "--out", "other", "--duration", "2s")
    file.write_bytes((ringside.folder / "other/readings.bin").read_bytes())
    ringside.run("verify", "rec", status=3)
    file.unlink()
    ringside.run("trim", "rec", "part", "--range", "0:10", status=3)
    for name in ("rec", "part"):
        assert "readings.bin" in ringside.run("verify", name, "--json", status=3).json["verdict"]


def readings_missing(ringside, folder):
    return ringside.run("wait", "--out", folder, "--json").json["recordings"][0]["readings_missing"]


def test_a_sync_that_died_earlier_owes_every_reading_and_a_stopped_one_none(ringside, ring):
    start_camera(ringside, ring)
    for name, ending, owed in (("stopped", signal.SIGTERM, 0), ("died", signal.SIGKILL, 50)):
        sync = start_sync(ringside, ring)
        sync.signal(ending).wait(None)
        ringside.run("archive", "--ring", ring, "--out", name, "--frames", 50)
        assert readings_missing(ringside, name) == owed
    ringside.run("trim", "died", "part", "--range", "0:10")
    assert readings_missing(ringside, "part") == 10


def test_in_a_cut_one_camera_s_readings_do_not_stand_in_for_another_s(ringside, ring, rs):
    other, cuts = ringside.new_ring(), ringside.new_ring()
    syncs = []
    for camera in (ring, other):
        start_camera(ringside, camera, rate=200)
        syncs.append(start_sync(ringside, camera))
    aligned = ("--align", "time", "--tolerance", "50ms", "--slots", 4000)
    ringside.start("relay", "--ring", f"{ring},{other}", "--to", cuts, *aligned)
    eventually(lambda: {f"{ring}.patch.max", f"{other}.patch.max"} <= readings_on(ringside, cuts))
    archiver = ringside.start("archive", "--ring", cuts, "--out", "rec", "--json")
    eventually((ringside.folder / "rec/readings.bin").exists)
    syncs[1].kill()
    let_pass(ringside, cuts, 40)
    counted = archiver.signal(signal.SIGTERM).wait(None).json["readings_missing"]
    values = rs.open(ringside.folder / "rec", plane=other).readings[f"{other}.patch.max"]
    assert counted == np.isnan(values).sum() > 0


def test_wait_says_when_a_site_s_sync_measured_none_of_a_shot(site_of):
    site = site_of(SMALL | {"regions": "r.toml"}, SMALL, rearm=True, pre="0s", post="100ms")
    write_regions(site.file.parent / "r.toml", PATCH)
    site.up()
    site.until_frames(1)

    def unmeasured():
        parts = {part["ring"]: part for part in site.shoot()["recordings"]}
        return [parts[ring]["readings_missing"] / parts[ring]["frames"] for ring in site.cameras]

    eventually(lambda: readings_on(site.ringside, site.cameras[0]))
    assert unmeasured() == [0, 0]
    site.ringside.run("stop", "--ring", site.cameras[0], "--consumer", "sync")
    assert unmeasured() == [1, 0]
