"""One number for one shot, on every camera and host, whoever fires it."""

import os
import shutil
import signal
import time

import numpy as np
import pytest
from binding import package_fixture  # noqa: F401
from facility import let_pass
from harness import eventually
from links import Link
from measuring import write_regions
from recordings import until_archiver
from shooting import arm, start_camera
from sites import SMALL, free_port, site_fixture  # noqa: F401

WINDOW = {"pre": "50ms", "post": "50ms"}


def names_in(folder):
    return sorted(each.name for each in folder.iterdir() if not each.name.startswith("."))


def trigger_times(shot):
    return {shot[camera].triggers[0].host_time_ns for camera in shot.cameras}


@pytest.mark.parametrize("rearm", [False, True])
def test_a_site_numbers_shots_once_and_repeats_alike(ringside, site_of, rs, rearm):
    site = site_of(SMALL, SMALL | {"rate": 70}, rearm=rearm, **WINDOW)
    site.up()
    site.until_frames(1)
    for flags in ((), ("--shot", 42, "--meta", "gas=D2"), ("--shot", 42), ()):
        if not rearm:
            site.run("arm")
        assert site.shoot(*flags)["complete"]
    assert names_in(site.shots) == ["shot-0001", "shot-0042", "shot-0042-2", "shot-0043"]
    for name in names_in(site.shots):
        shot = rs.open_shot(site.shots / name)
        assert shot.complete and list(shot.cameras) == sorted(site.cameras)
        assert len(trigger_times(shot)) == 1
        for camera in shot.cameras:
            assert shot[camera].shot == int(name[5:9]) and len(shot[camera].triggers) == 1
            assert shot[camera].metadata == ({"gas": "D2"} if name == "shot-0042" else {})
    assert site.run("wait", "--shot", 1).json["recordings"][0]["shot"] == 1
    assert ringside.run("wait", "--out", site.shots, "--json").json["recordings"][0]["shot"] == 43


def test_a_camera_that_missed_a_shot_spoils_it_and_keeps_its_place(ringside, site_of):
    site = site_of(SMALL, SMALL, rearm=True, **WINDOW)
    site.up()
    site.until_frames(1)
    good, bad = site.cameras
    for number, job in enumerate(("archive", "grab"), 1):
        site.kill(bad, job)
        eventually(lambda: not ringside.consumer_status(bad, "archive"))
        said = site.shoot(status=3)
        outcomes = {part["ring"]: part["outcome"] for part in said["recordings"]}
        assert outcomes == {good: "covered", bad: "no_recording"}
        verified = ringside.run("verify", site.shots / f"shot-{number:04}", "--json", status=3).json
        assert bad in verified["verdict"] and not verified["complete"]
        site.up()
        site.until_frames(1)
    assert [part["shot"] for part in site.shoot()["recordings"]] == [3, 3]


def test_a_shot_that_nobody_recorded_is_no_good_news(site_of):
    site = site_of(SMALL, **WINDOW)
    site.up()
    site.run("arm")
    assert site.shoot()["complete"]
    assert not site.shoot(status=3)["complete"]
    site.run("arm")
    site.run("disarm")
    site.run("wait", status=3)


@pytest.mark.parametrize("rearm", [False, True])
def test_a_trip_on_one_camera_fires_all_at_that_frame(ringside, site_of, rs, rearm):
    measured = SMALL | {"regions": "r.toml"}
    site = site_of(measured, measured, SMALL, rearm=rearm, trigger="limit", **WINDOW)

    def set_limit(bound):
        limit = {"reading": "a.max", "above": bound}
        write_regions(
            site.file.parent / "r.toml", {"name": "a", "rect": [0, 0, 9, 9]}, limits=[limit]
        )

    set_limit(255)
    site.up()
    if not rearm:
        site.run("arm")
    set_limit(-1)
    ringside.run("reload", "--ring", site.cameras[1])
    assert site.run("wait", "--shot", 1).json["complete"]
    shot = rs.open_shot(site.shots / "shot-0001")
    (time_zero,) = trigger_times(shot)
    assert time_zero in shot[site.cameras[1]].stamps["host_time_ns"]
    assert {shot[camera].triggers[0].source for camera in shot.cameras} == {"alarm:limit"}
    assert names_in(site.shots) == ["shot-0001"]


def test_two_cameras_fired_apart_by_a_moment_make_one_shot(site_of, rs):
    site = site_of(SMALL, SMALL, SMALL, rearm=True, pre="50ms", post="300ms")
    site.up()
    site.until_frames(20)  # A trigger is dated 30 ms back, and that must be inside the run.
    held = [site.pids[ring, "archive"] for ring in site.cameras]
    for pid in held:
        os.kill(pid, signal.SIGSTOP)
    now = time.monotonic_ns()
    for index, ring in enumerate(site.cameras[:2]):
        rs.trigger(ring, host_time_ns=now - index * 30_000_000)
    for pid in held:
        os.kill(pid, signal.SIGCONT)
    assert site.run("wait", "--shot", 1).json["complete"]
    assert len(trigger_times(rs.open_shot(site.shots / "shot-0001"))) == 1
    assert [part["shot"] for part in site.shoot("--at", "+400ms")["recordings"]] == [2] * 3


def test_a_number_crosses_the_bridge_and_fires_the_other_host(site_of, rs):
    port = free_port()
    hall = site_of(SMALL | {"listen": f"127.0.0.1:{port}"}, name="hall", rearm=True, **WINDOW)
    desk = site_of(SMALL, {"from": f"127.0.0.1:{port}"}, name="desk", rearm=True, **WINDOW)
    hall.up()
    hall.until_frames(1)
    hall.shoot("--shot", 7)
    desk.up()
    desk.until_frames(30)
    hall.shoot("--shot", 7, "--meta", "gas=He")
    assert desk.run("wait", "--shot", 7).json["complete"]
    assert names_in(desk.shots) == ["shot-0007-2"]
    here, there = (rs.open_shot(site.shots / "shot-0007-2") for site in (desk, hall))
    assert here[desk.cameras[0]].metadata == {"gas": "He"}
    np.testing.assert_array_equal(here[desk.cameras[1]][:], there[hall.cameras[0]][:])


def test_the_trigger_s_number_wins_over_the_armed_one_with_a_warning(ringside, ring):
    start_camera(ringside, ring)
    arm(ringside, ring, "--shot", 5, "--post", "50ms", "--meta", "a=armed", "--meta", "b=armed")
    waiting = ringside.start("wait", "--ring", ring, "--json")
    fired = ringside.run("trigger", "--ring", ring, "--shot", 3, "--meta", "a=fired")
    assert "armed as shot 5" in fired.stderr
    assert waiting.wait().json["recordings"][0]["folder"].endswith("shot-0003")
    assert ringside.run("wait", "--out", "shots", "--json").json["recordings"][0]["shot"] == 3
    assert names_in(ringside.folder / "shots") == ["shot-0003"]
    said = ringside.run("info", "shots/shot-0003", "--json").json
    assert said["metadata"] == {"a": "fired", "b": "armed"}
    assert "1,900 bytes" in ringside.refuses("trigger", "--ring", ring, "--meta", "a=" + "x" * 2000)


def test_a_plain_rearming_archiver_gives_each_number_its_shot_even_if_they_overlap(
    ringside, ring, rs
):
    start_camera(ringside, ring)
    link = Link(ringside, "relay", ring)
    ringside.start("archive", "--ring", link.out, "--out", "shots", "--rearm", "--post", "300ms")
    until_archiver(ringside, link.out, "armed")
    for number in (20, 20, 10):
        rs.trigger(ring, shot=number)
    for number in (10, 20):
        (said,) = ringside.run("wait", "--ring", link.out, "--shot", number, "--json").json[
            "recordings"
        ]
        assert said["shot"] == number
    assert len(rs.open(ringside.folder / "shots/shot-0020").triggers) == 2


def test_a_trigger_held_up_on_its_way_does_not_become_the_next_shot(ringside, ring):
    start_camera(ringside, ring)
    link = Link(ringside, "relay", ring)
    ringside.until_published(link.out, 100)
    arm(ringside, link.out, "--post", "50ms")
    link.writer.signal(signal.SIGSTOP)
    assert "nothing is armed" not in ringside.run("trigger", "--ring", ring).stderr
    arm(ringside, link.out, "--post", "50ms")
    link.writer.signal(signal.SIGCONT)
    eventually(lambda: ringside.consumer_status(link.out, "archive")["status"]["triggers"]["lost"])
    assert ringside.consumer_status(link.out, "archive")["status"]["state"] == "armed"
    ringside.run("trigger", "--ring", ring)
    said = ringside.run("wait", "--ring", link.out, "--json", status=3).json
    assert (said["complete"], said["triggers_lost"]) == (True, 1)


def test_the_shot_before_does_not_stand_in_for_one_that_left_no_folder(ringside, ring):
    grabber = start_camera(ringside, ring)
    arm(ringside, ring, "--post", "20ms")
    ringside.run("trigger", "--ring", ring)
    ringside.run("wait", "--out", "shots")
    arm(ringside, ring, "--post", "20ms")
    grabber.signal(signal.SIGTERM).wait()
    (said,) = ringside.run("wait", "--out", "shots", "--json", status=3).json["recordings"]
    assert said["folder"].endswith("shot-0002") and said["outcome"] == "no_recording"


@pytest.mark.parametrize(
    ("kind", "flags"), [("relay", ("--delivery", "latest")), ("bridge", ("--newest",))]
)
def test_a_stall_of_a_path_that_takes_only_the_newest_is_not_complete(ringside, ring, kind, flags):
    start_camera(ringside, ring, rate=200)
    link = Link(ringside, kind, ring, *flags)
    ringside.until_published(link.out, 20)
    arm(ringside, link.out, "--post", "1s")
    link.writer.signal(signal.SIGSTOP)
    ringside.run("trigger", "--ring", ring)
    ringside.until_published(ring, ringside.ring_status(ring)["published"] + 500)
    link.writer.signal(signal.SIGCONT)
    said = ringside.run("wait", "--ring", link.out, "--json", status=3).json
    assert said["recordings"][0]["outcome"] == "input_absent"


def test_save_keeps_what_every_ring_holds_as_one_shot(site_of, rs):
    site = site_of(SMALL, SMALL, **WINDOW)
    site.up()
    site.until_frames(30)
    site.kill(site.cameras[0], "grab")
    site.run("save", "--last", "100ms")
    shot = rs.open_shot(site.shots / "shot-0001")
    assert shot.complete and all(len(shot[camera]) > 5 for camera in site.cameras)


@pytest.mark.parametrize("triggered", [False, True])
def test_cameras_that_are_saved_together_share_their_time_zero(ringside, triggered):
    long, short = ringside.new_ring(), ringside.new_ring()
    for ring, slots in ((long, 20000), (short, 16)):
        ringside.start("grab", "--ring", ring, "--size", "8x8", "--rate", 200, "--slots", slots)
        ringside.until_published(ring, 20)
    if triggered:
        fired = ringside.run("trigger", "--ring", long, "--json").json["rings"][0]
    let_pass(ringside, short, 100)
    ringside.run("save", "--ring", f"{long},{short}", "--out", "saved", status=None)
    zeros = [
        int(
            ringside.run("verify", f"saved/shot-0001/{ring}", "--json", status=None).json[
                "time_zero_utc_ns"
            ]
        )
        for ring in (long, short)
    ]
    # Each run reads the two clocks for itself.
    assert zeros[0] == pytest.approx(zeros[1], abs=20e6)
    assert not triggered or zeros[0] == int(fired["utc_ns"])


@pytest.mark.parametrize("flags", [(), ("--together",)])
def test_a_folder_that_is_deleted_while_armed_is_made_again(ringside, ring, flags):
    start_camera(ringside, ring)
    ringside.run("arm", "--ring", ring, "--out", "shots", "--shot", 7, "--post", "20ms", *flags)
    shutil.rmtree(ringside.folder / "shots")
    ringside.run("trigger", "--ring", ring)
    ringside.run("wait", "--ring", ring)
    assert ringside.run("verify", "shots/shot-0007", "--json").json["complete"]


def test_python_takes_shots_and_follows_runs(ringside, ring, site_of, rs, tmp_path):
    grabber = start_camera(ringside, ring)
    assert rs.arm(ring, out=tmp_path / "own", shot=9, pre=0.02, post="30ms", compress="lz4") == 9
    with pytest.raises(rs.Timeout):
        rs.wait(ring, timeout=0.05)
    rs.trigger(ring, metadata={"current": 1.5})
    shot = rs.wait(ring)
    assert (shot.number, shot.complete, shot.folder) == (9, True, tmp_path / "own/shot-0009")
    assert shot[ring].metadata == {"current": "1.5"}
    rs.arm(ring, out=tmp_path / "own", post=1)
    assert rs.disarm(ring) == 1 and not rs.wait(ring).complete
    with pytest.raises(rs.BadInput, match="--pre"):
        rs.arm(ring, out=tmp_path / "own", pre=-1)

    site = site_of(SMALL, SMALL, **WINDOW)
    site.up()
    assert rs.arm(site=site.file) == 1
    with pytest.warns(RuntimeWarning, match="armed as shot 1"):
        rs.trigger(site=site.file, shot=77)
    shot = rs.wait(site=site.file)
    assert (shot.number, shot.complete, shot.folder) == (77, True, site.shots / "shot-0077")

    runs = rs.follow(ring)
    first = next(runs)
    grabber.signal(signal.SIGTERM).wait()
    list(first)
    assert first.end == "stopped"
    ringside.run("grab", "--ring", ring, "--size", "8x8", "--frames", 3)
    ringside.start("grab", "--ring", ring, "--size", "8x8", "--frames", 5, "--min-consumers", 1)
    second = next(runs)
    assert ([frame.id for frame in second], second.missed_runs) == ([0, 1, 2, 3, 4], 1)


@pytest.mark.parametrize("rearm", [False, True])
def test_a_second_trigger_inside_a_shot_is_noted_with_its_metadata(site_of, rs, rearm):
    site = site_of(SMALL, SMALL, rearm=rearm, pre="50ms", post="1h")
    site.up()
    site.until_frames(1)
    if not rearm:
        site.run("arm")
    site.run("trigger", "--shot", 7, "--meta", "gas=D2")
    site.until_frames(20)
    late = site.run("trigger", "--shot", 7, "--meta", "Ip=1.3", "--source", "interlock")
    assert "does not move its time zero" in late.stderr
    site.until_frames(20)
    site.run("disarm")
    site.run("wait", "--shot", 7)
    assert names_in(site.shots) == ["shot-0007"]
    for camera in site.cameras:
        recording = rs.open(site.shots / "shot-0007" / camera)
        assert [each.source for each in recording.triggers] == ["command", "interlock"]
        assert recording.metadata == {"gas": "D2", "Ip": "1.3"}


def test_later_triggers_with_too_many_keys_leave_a_note_and_still_correct_the_others(
    ringside, ring, rs
):
    start_camera(ringside, ring)
    arm(ringside, ring, "--post", "1h")
    rs.trigger(ring)
    for first in (100, 200, 300):
        rs.trigger(ring, metadata={f"k{key}": "old" for key in range(first, first + 100)})
    rs.trigger(ring, metadata={"k100": "new"})
    let_pass(ringside, ring, 20)
    ringside.run("disarm", "--ring", ring)
    (shot,) = ringside.run("shots", "shots", "--json").json["shots"]
    assert len(shot["metadata"]) == 256 and shot["metadata"]["k100"] == "new"
    (note,) = shot["notes"]
    assert '"k356" on are left out' in note


def test_news_for_a_shot_that_is_written_starts_a_second_take(ringside, site_of, rs):
    site = site_of(SMALL, SMALL, rearm=True, **WINDOW)
    site.up()
    site.until_frames(40)
    moment = ("--shot", 7, "--at", time.time_ns())
    site.shoot(*moment)
    site.shoot(*moment)
    site.run("trigger", *moment, "--meta", "gas=Ar")
    eventually(lambda: (site.shots / "shot-0007-2").exists())
    assert site.run("wait").json["complete"]
    assert names_in(site.shots) == ["shot-0007", "shot-0007-2"]
    for camera in site.cameras:
        assert rs.open(site.shots / "shot-0007-2" / camera).metadata == {"gas": "Ar"}
