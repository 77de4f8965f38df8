"""A site file: bringing it up and down, its units, and its health."""

import os
import re
import signal
import subprocess

import pytest
from harness import eventually, ring_path
from measuring import write_regions
from sites import SMALL, free_port, has_ended, site_fixture  # noqa: F401

REARMING = {"pre": "50ms", "post": "50ms", "rearm": True}
CAMERA = '[camera.a]\nsize = "32x16"\nrate = 100\n'


def states(result):
    return {(each["ring"], each["job"]): each["state"] for each in result["processes"]}


def test_up_starts_only_what_is_missing_and_down_leaves_nothing(ringside, site_of):
    small = ringside.new_ring()
    relay = {small: lambda site: {"ring": site.cameras[0], "crop": [0, 0, 8, 8], "every": 2}}
    hall = site_of(SMALL | {"listen": f"127.0.0.1:{(port := free_port())}"}, name="hall")
    site = site_of(SMALL, {"from": f"127.0.0.1:{port}", "sync": False}, relays=relay, **REARMING)
    hall.up()
    first, pulled = site.cameras
    jobs = [(first, "grab"), (first, "sync"), (first, "archive"), (small, "relay")]
    jobs += [(pulled, "pull"), (pulled, "archive")]
    assert states(site.up()) == dict.fromkeys(jobs, "started")
    assert site.troubles() == hall.troubles() == set()
    assert "8x8" in ringside.run("status", "--ring", small).stdout
    pids = dict(site.pids)
    assert set(states(site.up()).values()) == {"running"} and site.pids == pids
    site.kill(first, "grab")
    assert [job for job, state in states(site.up()).items() if state == "started"] == [
        (first, "grab")
    ]
    assert "armed for" in (site.file.parent / f"logs/{first}.archive.log").read_text()

    site.kill(first, "grab")
    os.kill(site.pids[first, "sync"], signal.SIGSTOP)
    for _ in range(2):
        ringside.run("down", site.file)
        assert all(map(has_ended, site.pids.values()))
        assert not any(ring_path(ring).exists() for ring in (*site.cameras, small))


@pytest.mark.parametrize(("right", "wrong"), [("]", ""), ("rate", "raet")])
def test_down_stops_a_site_whose_file_has_become_broken(ringside, site_of, right, wrong):
    small = ringside.new_ring()
    relay = {small: lambda site: {"ring": site.cameras[0]}}
    site, other = site_of(SMALL, SMALL, relays=relay, **REARMING), site_of(SMALL, name="other")
    site.up()
    other.up()
    site.kill(site.cameras[1], "grab")
    site.file.write_text(site.file.read_text().replace(right, wrong))
    done = ringside.run("down", site.file, "--json")
    assert "site.toml:" in done.stderr and states(done.json) == dict.fromkeys(site.pids, "stopped")
    assert all(map(has_ended, site.pids.values())) and other.troubles() == set()
    assert not any(ring_path(ring).exists() for ring in (*site.cameras, small))
    site.file.write_text("nonsense")
    assert "TOML" in ringside.refuses("down", site.file)


@pytest.mark.parametrize(
    "rest",
    [
        '"limit"\n[camera.a]\nfrom = "127.0.0.1:1"\n',
        '"limit"\n[camera.a]\n[relay.a]\nring = "outside"\n',
        '"alarm:limit"\n' + CAMERA,
    ],
)
def test_a_trip_may_come_from_outside_the_site(ringside, tmp_path, rest):
    (tmp_path / "site.toml").write_text('[shots]\nfolder = "s"\ntrigger = ' + rest)
    assert ringside.run("units", "site.toml", "--out", "units", "--json").json["units"]


def test_two_ups_at_once_start_each_process_once(ringside, site_of):
    site = site_of(SMALL, SMALL)
    both = [ringside.start("up", site.file, "--json") for _ in range(2)]
    said = [state for each in both for state in states(each.wait().json).values()]
    assert sorted(said) == ["running"] * 4 + ["started"] * 4


def test_a_source_that_fails_is_named_and_the_rest_run(ringside, site_of):
    site = site_of(SMALL, {"source": "clip.tif"})
    (site.file.parent / "clip.tif").write_text("not a picture")
    error = site.up(status=1)["error"]
    assert f'the grabber of "{site.cameras[1]}" failed' in error and "clip.tif" in error
    assert site.troubles() == {(site.cameras[1], "missing")}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (CAMERA + "slotz = 4\n", 4, "slots"),
        (CAMERA + "slots = 1\n", 4, "too small"),
        (CAMERA + 'overflow = "never"\n', 4, "block, drop"),
        (CAMERA + 'send = "127.0.0.1"\n', 4, "port"),
        (CAMERA + 'regions = "none.toml"\n', 4, "none.toml"),
        (CAMERA + 'profile = "nobody"\n', 4, "nobody"),
        (CAMERA + 'loop = "yes"\n', 4, "true or false"),
        (CAMERA + "insecure = true\n", 4, "listen"),
        (CAMERA + "[camera.a]\n", 4, "TOML"),
        (CAMERA + '[relay.a]\nring = "b"\n', 1, 'ring "a" is claimed'),
        ('[camera.a]\nsource = "genicam:X"\n[camera.b]\nsource = "genicam:x"\n', 4, "is claimed"),
        ('[camera.a]\nfrom = "127.0.0.1:1"\nsource = "pattern"\n', 3, "pulled"),
        ('[camera."a/b"]\n', 1, "a/b"),
        ('[[camera]]\nname = "a"\n', 1, "[camera.NAME]"),
        ('[shots]\nfolder = "s"\npre = 1\n' + CAMERA, 3, "unit"),
        ('[shots]\npre = "1s"\n' + CAMERA, 1, "folder"),
        ('[shots]\nfolder = "s"\nrearm = true\n' + CAMERA, 1, "post"),
        ('[shots]\nfolder = "s"\npre = "9s"\n' + CAMERA + "slots = 50\n", 7, "992"),
        ('[shots]\nfolder = "s"\non_done = "no-hook"\n' + CAMERA, 3, "not a program"),
        ('[shots]\nfolder = "s"\n', 1, "no cameras"),
        ('[shots]\nfolder = "s"\ntrigger = "limit"\n' + CAMERA, 3, "no camera has regions"),
        ("".join(f"[camera.c{n}]\n" for n in range(65)), 65, "keep to 64"),
    ],
    ids=range(22),
)
def test_a_wrong_site_file_is_one_sentence_with_its_line(ringside, tmp_path, text, line, words):
    (tmp_path / "site.toml").write_text(text)
    home = os.environ | {"XDG_STATE_HOME": str(tmp_path / "state")}
    sentence = ringside.refuses("up", "site.toml", env=home)
    assert f"site.toml:{line}:" in sentence and words in sentence
    assert not (tmp_path / "state").exists()


def test_regions_that_do_not_fit_are_refused_before_anything_starts(ringside, site_of):
    site = site_of(SMALL | {"regions": "r.toml"})
    write_regions(site.file.parent / "r.toml", {"name": "a", "rect": [30, 0, 9, 9]})
    assert "r.toml:3:" in ringside.refuses("up", site.file)
    assert not (site.file.parent / "logs").exists()


def test_health_tells_of_each_trouble_and_of_its_end(ringside, site_of):
    hall = site_of(SMALL | {"listen": f"127.0.0.1:{(port := free_port())}"}, name="hall")
    site = site_of(SMALL, {"from": f"127.0.0.1:{port}", "sync": {"wait": "futex"}}, **REARMING)
    (far,), (near, pulled) = hall.cameras, site.cameras
    assert (near, "missing") in site.troubles()
    hall.up(), site.up()
    for job in ("grab", "sync", "archive"):
        site.kill(near, job)
        assert site.troubles() == {(near, "missing")}
        site.up()
        os.kill(site.pids[near, job], signal.SIGSTOP)
        eventually(lambda: (near, "silent") in site.troubles())
        os.kill(site.pids[near, job], signal.SIGCONT)
        eventually(lambda: (near, "silent") not in site.troubles())
    hall.kill(far, "serve")
    assert hall.troubles() == {(far, "bridge")}
    eventually(lambda: (pulled, "bridge") in site.troubles())
    hall.up()
    eventually(lambda: (pulled, "bridge") not in site.troubles())


def test_losses_count_until_the_next_shot_and_a_trip_until_its_reset(ringside, site_of):
    site = site_of(SMALL | {"slots": 400, "regions": "r.toml"}, **REARMING)
    (ring,), regions = site.cameras, site.file.parent / "r.toml"
    limit = {"reading": "a.max", "above": 255, "latch": True}
    write_regions(regions, {"name": "a", "rect": [0, 0, 9, 9]}, limits=[limit])
    site.up()
    os.kill(site.pids[ring, "sync"], signal.SIGSTOP)
    site.until_frames(450)
    os.kill(site.pids[ring, "sync"], signal.SIGCONT)
    eventually(lambda: site.troubles() == {(ring, "losses")})
    assert site.shoot()["complete"] and site.troubles() == set()

    for bound in (-1, 255):
        write_regions(
            regions, {"name": "a", "rect": [0, 0, 9, 9]}, limits=[limit | {"above": bound}]
        )
        ringside.run("reload", "--ring", ring)
        site.until_frames(20)
        assert site.troubles() == {(ring, "limit")}
    metrics = ringside.run("health", "--site", site.file, "--prometheus", status=3).stdout
    assert "ringside_healthy 0\n" in metrics
    assert f'ringside_troubles{{ring="{ring}",kind="limit"}} 1\n' in metrics
    assert all(re.fullmatch(r"# .*|\w+(\{.*\})? [-\d.e+]+", line) for line in metrics.splitlines())
    ringside.run("reset", "--ring", ring)
    assert site.troubles() == set()


def test_a_disk_with_room_for_fewer_than_ten_shots_is_a_trouble(site_of, tmp_path):
    free = os.statvfs(tmp_path).f_bavail * os.statvfs(tmp_path).f_frsize
    seconds = free / 2 / (200 * 32 * 16) / 5
    site = site_of(SMALL, post=f"{seconds}s", reserve=f"{free // 2}B")
    site.up()
    assert site.troubles() == {(None, "disk")}
    assert 3 <= site.run("health", status=3).json["shots_left"] <= 5


def test_units_pass_systemd_s_check_and_keep_odd_text_whole(ringside, site_of, tmp_path):
    odd = 'a "b" $HOME 100% \\ ; c\nd'
    site = site_of(SMALL | {"listen": "127.0.0.1:7000"}, note=odd, **REARMING)
    said = ringside.run("units", site.file, "--out", "units", "--user", "daemon", "--json").json
    assert len(said["units"]) == 5
    checked = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", *said["units"]], cwd=tmp_path, capture_output=True
    )
    assert (checked.returncode, checked.stderr) == (0, b"")
    archiver = next((tmp_path / "units").glob("*-archive.service")).read_text()
    assert r'--note "a \x22b\x22 $$HOME 100%% \x5c ; c\x0ad"' in archiver
    for line in (
        "Restart=always",
        "StartLimitIntervalSec=0",
        "LimitMEMLOCK=infinity",
        "User=daemon",
    ):
        assert f"\n{line}\n" in archiver
    assert "enable-linger" not in archiver and "--follow --attach-timeout 0" in archiver

    site.file.write_text(site.file.read_text().replace("rearm = true", ""))
    ringside.run("units", site.file, "--out", "units", "--user", "nobody")
    assert len(list((tmp_path / "units").iterdir())) == 4
    assert "enable-linger" in next((tmp_path / "units").glob("*-grab.service")).read_text()


def test_up_and_down_go_through_systemd_where_the_units_are_installed(ringside, site_of, tmp_path):
    site = site_of(SMALL)
    ringside.run("units", site.file, "--out", "units")
    (tmp_path / "systemctl").write_text(
        f"""#!/bin/sh
        echo "$@" >> {tmp_path}/calls
        [ "$1" = stop ] || sed -n 's/^ExecStart=//p' {tmp_path}/units/*.service |
            while read -r line; do $line >/dev/null 2>&1 & done
        """
    )
    (tmp_path / "systemctl").chmod(0o755)
    env = os.environ | {
        "SYSTEMD_UNIT_PATH": f"{tmp_path}/units",
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
    }
    ringside.run("up", site.file, env=env)
    assert site.troubles() == set() and not (site.file.parent / "logs").exists()
    ringside.run("down", site.file, env=env)
    calls = [line.split()[:2] for line in (tmp_path / "calls").read_text().splitlines()]
    assert calls == [["start", "ringside-site.target"], ["stop", "ringside-site.target"]]
    site.file.write_text(site.file.read_text() + "nonsense")
    ringside.run("down", site.file, env=env)
    *_, sound, broken = (tmp_path / "calls").read_text().splitlines()
    assert sorted(broken.split()) == sorted(sound.split())


def test_doctor_judges_all_cameras_on_one_disk(site_of):
    assert site_of(SMALL, SMALL, pre="1s", post="1s").run("doctor").json["go"]
    greedy = site_of(SMALL, {"size": "4000x4000", "rate": 9000}, name="greedy", post="1h")
    failed = [c["name"] for c in greedy.run("doctor", status=3).json["checks"] if not c["ok"]]
    assert f"{greedy.cameras[1]}: disk space" in failed


@pytest.mark.parametrize("job", ["grab", "archive"])
def test_doctor_gives_no_go_to_a_site_that_lacks_a_process(site_of, job):
    site = site_of(SMALL, SMALL, **REARMING)
    site.up()
    assert site.run("doctor").json["go"]
    site.kill(site.cameras[1], job)
    failed = {c["name"] for c in site.run("doctor", status=3).json["checks"] if not c["ok"]}
    assert failed == {f"{site.cameras[1]}: processes"}


def test_a_hook_beside_the_file_needs_only_its_name(site_of):
    site = site_of(SMALL, on_done="hook.sh", **REARMING)
    hook = site.file.with_name("hook.sh")
    hook.write_text('#!/bin/sh\ntouch "$1.hooked"\n')
    hook.chmod(0o755)
    site.up()
    site.until_frames(1)
    site.shoot()
    eventually((site.shots / "shot-0001" / f"{site.cameras[0]}.hooked").exists)


@pytest.mark.parametrize(
    ("after", "line"), [("rearm = true", 'trigger = "alarm"'), ("rate = 200", 'regions = "r.toml"')]
)
def test_a_trigger_or_regions_added_to_a_running_site_are_never_ok(site_of, after, line):
    site = site_of(SMALL, **REARMING)
    site.up()
    write_regions(site.file.with_name("r.toml"), {"name": "a", "rect": [0, 0, 9, 9]})
    site.file.write_text(site.file.read_text().replace(after, f"{after}\n{line}"))
    assert site.troubles() == {(site.cameras[0], "missing")}
    assert "`down`" in str(site.up(status=1))


def test_an_edited_window_or_a_dead_armed_archiver_is_never_ok(ringside, site_of):
    site = site_of(SMALL, **REARMING)
    site.up()
    site.file.write_text(site.file.read_text().replace('post = "50ms"', 'post = "4s"'))
    assert site.troubles() == {(site.cameras[0], "missing")}
    assert "`down`" in str(site.up(status=1))

    armed = site_of(SMALL, name="armed", post="50ms")
    armed.up()
    armed.run("arm")
    os.kill(ringside.consumer_status(armed.cameras[0], "archive")["pid"], signal.SIGKILL)
    eventually(lambda: armed.troubles() == {(armed.cameras[0], "missing")})
    armed.run("arm")
    assert armed.troubles() == set()


def test_a_shots_verdict_keeps_an_early_end_and_sees_another_shots_recording(ringside, site_of):
    site = site_of(SMALL, SMALL, post="1h")
    site.up()
    for _ in range(2):
        site.run("arm")
        site.run("trigger")
        site.until_frames(5)
        for ring in site.cameras:
            ringside.run("stop", "--ring", ring, "--consumer", "archive")
    listed = ringside.run("shots", site.shots, "--json", status=None).stdout
    assert f"none lost; {site.cameras[0]}: ended before --post" in listed

    first, second = (site.shots / shot / site.cameras[1] for shot in ("shot-0001", "shot-0002"))
    first.rename(site.shots / "aside")
    second.rename(first)
    assert "holds shot" in ringside.run("verify", first.parent, status=3).stdout
