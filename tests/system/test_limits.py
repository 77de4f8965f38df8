"""Limits, their trips, and the datagram that tells the control system."""

import signal
import socket
import sys

import h5py
import numpy as np
import pytest
from binding import package_fixture  # noqa: F401
from harness import ROOT, Process, eventually
from measuring import FAULT, OK, TRIPPED, Receiver, columns_of, numpy_readings, write_regions

TILE = {"name": "tile", "rect": [4, 4, 24, 16], "despeckle": True}
HOT = {"reading": "tile.max", "above": 150}


@pytest.fixture(name="receiver")
def receiver_fixture():
    with Receiver() as receiver:
        yield receiver


class Bench:
    """A source whose every frame the test makes, with sync on it."""

    def __init__(self, ringside, ring, rs, receiver, *limits):
        self.ringside, self.ring, self.receiver = ringside, ring, receiver
        self.file = write_regions(ringside.folder / "r.toml", TILE, limits=limits)
        self.source = rs.create(ring, shape=(24, 32), slots=64)
        self.start_sync()

    def start_sync(self):
        flags = ("--regions", "r.toml", "--send", self.receiver.address, "--silence", "1h")
        self.sync = self.ringside.start("sync", "--ring", self.ring, *flags, "--json")
        eventually(lambda: self.ringside.ring_status(self.ring).get("limits"))

    def show(self, level):
        """The datagram about a frame of that brightness."""
        first, wanted = len(self.receiver), self.source.published
        self.source.write(np.full((24, 32), level, "u1"))
        return eventually(
            lambda: next(
                (
                    said
                    for said in self.receiver.since(first)
                    if said.id == wanted and not np.isnan(said.readings).all()
                ),
                None,
            )
        )

    def command(self, *words, status=0):
        return self.ringside.run(*words, "--ring", self.ring, "--json", status=status).json


@pytest.fixture(name="bench")
def bench_fixture(ringside, ring, rs, receiver):
    made = []
    yield lambda *limits: made.append(Bench(ringside, ring, rs, receiver, *limits)) or made[0]
    for each in made:
        each.source.close()
        ringside.run("reset", "--ring", ring, status=None)


def test_a_growing_hot_spot_fires_a_shot_on_its_exact_frame(ringside, ring, rs, receiver, tmp_path):
    t, y, x = np.ogrid[:300, :24, :32]
    frames = 300 + 5 * t * np.exp(-((x - 15) ** 2 + (y - 11) ** 2) / 18)
    frames = np.random.default_rng(1).poisson(frames).astype("<u2")
    frames[40:60, 6, 6] = 60_000  # A lone hot pixel.
    np.save(tmp_path / "spot.npy", frames)
    kelvin = numpy_readings(frames, TILE, convert=lambda counts: counts / 2 + 273)["tile.max"]
    beyond = kelvin > 900
    tripping = np.flatnonzero(beyond[2:] & beyond[1:-1] & beyond[:-2])[0] + 2
    limit = {"reading": "tile.max", "above": 900, "frames": 3}
    steps = {"gain": 0.5, "offset": 273, "unit": "K"}
    write_regions(tmp_path / "r.toml", TILE, limits=[limit], calibration=steps)
    sync = ringside.start(
        *("sync", "--ring", ring, "--regions", "r.toml", "--json"),
        *("--send", receiver.address, "--silence", "1h"),
    )
    shot = ("--trigger", "limit", "--pre", "1s", "--post", "1h")
    archiver = ringside.start("archive", "--ring", ring, "--out", "shot", *shot, "--json")
    grab = ("--source", "spot.npy", "--rate", 500, "--slots", 2000, "--min-consumers", 2)
    ringside.run("grab", "--ring", ring, *grab)
    assert archiver.wait().json["readings_missing"] == 0
    assert sync.wait().json["trips"] >= 1

    stored = rs.open(tmp_path / "shot")
    assert len(stored) == 300 and stored.times[tripping] == 0
    assert stored.triggers[0].source == "alarm:limit"
    eventually(lambda: len(receiver) >= sync.json["datagrams"])
    sent = [said for said in receiver.since() if not np.isnan(said.readings[0])]
    assert [said.id for said in sent] == list(range(300))
    assert [said.time for said in sent] == stored.stamps["host_time_ns"].tolist()
    assert [said.state for said in sent[: tripping + 1]] == [OK] * tripping + [TRIPPED]
    np.testing.assert_array_equal([said.readings[0] for said in sent], kelvin.astype("f4"))
    assert [said.count for said in receiver.since()] == list(range(len(receiver)))

    np.testing.assert_array_equal(stored.readings["tile.max"], kelvin)
    ringside.run("export", "shot", "shot.csv")
    np.testing.assert_array_equal(columns_of(tmp_path / "shot.csv")["tile.max"], kelvin)
    ringside.run("export", "shot", "shot.h5")
    with h5py.File(tmp_path / "shot.h5") as file:
        column = file[file.visit(lambda name: name if name.endswith("tile.max") else None)]
        assert column.attrs["units"] in ("K", b"K")
        np.testing.assert_array_equal(column, kelvin)
    verified = ringside.run("verify", "shot", "--report", "shot.html", "--json").json
    assert verified["trips"][0]["frame_id"] == tripping
    page = (tmp_path / "shot.html").read_text()
    assert "tile.max above 900 K" in page and 'class="limit"' in page


def test_no_grabber_a_frozen_one_and_a_dead_one_are_faults(ringside, ring, receiver, tmp_path):
    write_regions(tmp_path / "r.toml", TILE, limits=[HOT | {"above": 255}])
    flags = ("--regions", "r.toml", "--send", receiver.address, "--follow")
    ringside.start("sync", "--ring", ring, *flags)
    first = receiver.next_that(lambda said: True)
    assert (first.state, first.id) == (FAULT, 0) and np.isnan(first.readings).all()
    grabber = ringside.start("grab", "--ring", ring, "--size", "32x24", "--rate", 100)
    for ending in (signal.SIGSTOP, signal.SIGKILL):
        last = receiver.next_that(lambda said: said.state == OK and said.id > 0)
        grabber.signal(ending)
        fault = receiver.next_that(lambda said: np.isnan(said.readings).all())
        assert fault.state == FAULT and fault.id >= last.id
        receiver.next_that(lambda said, fault=fault: said.count > fault.count + 3)
        grabber.signal(signal.SIGCONT)


def test_a_lost_frame_is_a_fault_that_keeps_the_bits_and_the_count(ringside, ring, rs, receiver):
    write_regions(ringside.folder / "r.toml", TILE, limits=[HOT | {"frames": 2}])
    flags = ("--regions", "r.toml", "--send", receiver.address, "--silence", "1h")
    with rs.create(ring, shape=(24, 32), slots=8, overflow="drop") as source:
        sync = ringside.start("sync", "--ring", ring, *flags)
        source.wait_for_consumers(1)
        source.write(np.full((24, 32), 200, "u1"))
        assert (
            eventually(lambda: [d for d in receiver.since() if d.readings[0] == 200])[0].state == OK
        )
        sync.signal(signal.SIGSTOP)
        eventually(lambda: "T" in open(f"/proc/{sync.pid}/stat").read().split()[2])  # noqa: SIM115
        for _ in range(50):
            source.write(np.full((24, 32), 201, "u1"))
        sync.signal(signal.SIGCONT)
        after = eventually(lambda: [said for said in receiver.since() if said.readings[0] == 201])
        assert (after[0].state, after[0].tripped) == (FAULT, 1)
        eventually(
            lambda: source.write(np.full((24, 32), 9, "u1")) and receiver.since()[-1].state == OK
        )


def test_limits_count_in_a_row_and_clear_by_themselves(bench):
    rig = bench(HOT | {"frames": 2}, {"reading": "tile.mean", "below": 10})
    said = [rig.show(level) for level in (200, 50, 200, 200, 150, 9, 10)]
    assert [each.tripped for each in said] == [0, 0, 0, 1, 0, 2, 0]
    assert [each.state for each in said] == [OK, OK, OK, TRIPPED, OK, TRIPPED, OK]

    def of_the_last_frame():
        readings = rig.ringside.ring_status(rig.ring)["readings"]
        return {each["name"]: each["value"] for each in readings if each["frame_id"] == 6}

    assert eventually(of_the_last_frame)["tile.max"] == 10


def test_a_latch_outlasts_sync_and_goes_only_by_reset_once_it_is_safe(bench, receiver):
    rig = bench(HOT | {"latch": True})
    assert rig.show(200).tripped == 1
    assert rig.command("reset", status=3)["tripped"] == ["tile.max above 150 counts"]
    assert rig.show(20).state == TRIPPED
    rig.sync.kill()
    rig.start_sync()
    assert receiver.next_that(lambda said: said.state == FAULT).tripped == 1
    assert rig.show(20).state == TRIPPED
    assert rig.command("reset")["cleared"] == ["tile.max"]
    assert rig.show(20).state == OK
    rig.sync.kill()
    rig.start_sync()
    assert rig.show(20).state == OK


def test_a_latch_is_shown_with_the_bound_at_which_it_tripped(bench, ringside):
    def shown():
        return ringside.run("status", "--ring", rig.ring).stdout

    rig = bench(HOT | {"latch": True})
    assert rig.show(200).tripped == 1
    write_regions(rig.file, TILE, limits=[HOT | {"latch": True, "above": 240}])
    rig.command("reload")
    earlier = "above 240 counts: TRIPPED at its earlier bound of 150 counts"
    assert earlier in shown()
    rig.sync.kill()
    rig.start_sync()
    eventually(lambda: earlier in shown())

    archiver = ringside.start("archive", "--ring", rig.ring, "--out", "rec")
    rig.source.wait_for_consumers(2)
    assert rig.show(200).tripped == 1
    assert rig.command("reset")["cleared"] == ["tile.max"]
    assert [rig.show(level).tripped for level in (200, 250)] == [0, 1]
    eventually(lambda: "above 240 counts: TRIPPED, until" in shown())
    rig.command("reload")
    rig.source.close()
    archiver.wait()
    trips = ringside.run("verify", "rec", "--json").json["trips"]
    assert [(each["above"], each["position"]) for each in trips] == [(150, 0), (240, 2)]


def test_sync_warns_of_a_limit_that_the_pixels_cannot_reach(bench):
    rig = bench(HOT, HOT | {"above": 255})
    eventually(lambda: "tile.max above 255 counts can never trip" in rig.sync.stderr)
    assert rig.sync.stderr.count("can never trip") == 1


def test_a_reload_takes_effect_or_leaves_the_old_in_force_and_the_shot_knows(bench, ringside, rs):
    rig = bench(HOT)
    archiver = ringside.start("archive", "--ring", rig.ring, "--out", "rec")
    rig.source.wait_for_consumers(2)
    assert rig.show(100).state == OK
    rig.file.write_text("[[region]]\nnam = 1\n")
    assert "r.toml:2" in rig.command("reload", status=2)["error"]
    write_regions(rig.file, TILE, limits=[HOT, HOT | {"reading": "tile.min"}])
    assert "reorders limits" in rig.command("reload", status=2)["error"]
    assert rig.show(100).state == OK
    write_regions(
        rig.file, TILE, {"name": "new", "rect": [0, 0, 2, 2]}, limits=[HOT | {"above": 50}]
    )
    rig.command("reload")
    assert rig.show(100).state == TRIPPED
    rig.source.close()
    archiver.wait()
    in_force = ringside.run("verify", "rec", "--json").json["regions"]
    assert [(each["first"], each["last"]) for each in in_force] == [(0, 1), (2, 2)]
    readings = rs.open(ringside.folder / "rec").readings
    np.testing.assert_array_equal(readings["tile.max"], [100] * 3)
    np.testing.assert_array_equal(readings["new.max"], [np.nan, np.nan, 100])


def test_a_source_s_own_reading_can_be_limited_and_its_absence_is_a_fault(
    ringside, ring, rs, receiver
):
    write_regions(ringside.folder / "r.toml", limits=[{"reading": "exposure", "below": 5}])
    flags = ("--regions", "r.toml", "--send", receiver.address, "--silence", "1h")
    with rs.create(ring, shape=(2, 2), readings={"exposure": "us"}) as source:
        sync = ringside.start("sync", "--ring", ring, *flags)
        source.wait_for_consumers(1)
        for values in ({"exposure": 9}, {"exposure": 9}, {"exposure": 4}, {}):
            source.write(np.zeros((2, 2), "u1"), readings=values)
    assert "exposure below 5 us" in sync.wait().stderr
    eventually(lambda: receiver.since()[-1].id == 3)
    states = {said.id: said.state for said in reversed(receiver.since())}
    assert [states[id] for id in (1, 2, 3)] == [OK, TRIPPED, FAULT]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--send", "127.0.0.1"), "no port"),
        (("--send", "127.0.0.1:9", "--every", 2), "every frame"),
        (("--send", "127.0.0.1:9", "--delivery", "latest"), "every frame"),
    ],
)
def test_sending_refuses_what_it_cannot_vouch_for(ringside, ring, flags, words):
    assert words in ringside.refuses("sync", "--ring", ring, *flags)


def test_a_source_with_no_rate_needs_the_silence_given(ringside, ring, rs, receiver):
    with rs.create(ring, shape=(2, 2)):
        assert "--silence" in ringside.refuses("sync", "--ring", ring, "--send", receiver.address)


@pytest.mark.parametrize("language", ["c", "python"])
def test_the_manual_s_receivers_take_silence_for_a_fault(ringside, ring, receiver, language):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    program = [ringside.program.parent.parent / "examples/receiver"]
    if language == "python":
        program = [sys.executable, ROOT / "docs/examples/receiver.py"]
    listener = Process([*program, port])
    try:
        eventually(lambda: listener.stdout == "fault\n")
        write_regions(ringside.folder / "r.toml", TILE, limits=[HOT | {"above": -1, "frames": 200}])
        ringside.start("grab", "--ring", ring, "--size", "32x24", "--rate", 100)
        both = ("--send", f"127.0.0.1:{port}", "--send", receiver.address)
        sync = ringside.start("sync", "--ring", ring, "--regions", "r.toml", *both)
        eventually(lambda: listener.stdout.endswith("tripped\n"))
        receiver.next_that(lambda said: said.state == TRIPPED)
        sync.kill()
        eventually(lambda: listener.stdout.endswith("fault\n"))
        assert "ok\n" in listener.stdout
    finally:
        listener.close()
