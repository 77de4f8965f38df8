"""The genicam: source against Aravis's simulated GigE Vision camera, over the real protocol.

A busy machine loses real packets, so these tests demand that every loss is counted, not that there
is none. The picture holds the camera's own frame id, which shows any frame counted wrongly.
"""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from harness import Process, eventually, ring_path
from network import private_network, skip_without_aravis
from pipeline import CAMERA_TIME, Pipeline
from recordings import MESSAGE, SETTING

SIMULATOR = "arv-fake-gv-camera-0.8"
SOURCE = ["--source", "genicam:127.0.0.1", "--size", "128x64"]


class Camera:
    def __init__(self, ringside, inside):
        self.ringside, self.inside, self.process = ringside, inside, None

    def plug(self, *words):
        self.process = Process([*self.inside, SIMULATOR, "--interface", "127.0.0.1", *words])
        sockets = f"/proc/{self.process.pid}/net/udp"
        eventually(lambda: "0100007F:0F74" in Path(sockets).read_text(), "the camera's port")
        return self

    def unplug(self):
        self.process.close()

    def pipeline(self, *words):
        return Pipeline(self.ringside, *SOURCE, *words, under=self.inside)


@pytest.fixture
def camera(ringside):
    skip_without_aravis(ringside)
    if not shutil.which(SIMULATOR):
        pytest.skip(f"{SIMULATOR}, of the package aravis-tools, is not installed")
    with private_network() as inside:
        simulator = Camera(ringside, inside)
        yield simulator
        if simulator.process:
            simulator.unplug()


def assert_ramps(run):
    """The simulator draws (x + y + its own frame id) % 255, and its ids go from 65535 to 1."""
    y, x = np.mgrid[:64, :128]
    for index, frame_id in enumerate(run.ids):
        own_id = (frame_id - 1) % 65535 + 1
        assert np.array_equal(run.pixels(index).reshape(64, 128), (x + y + own_id) % 255), frame_id


def test_it_is_listed_with_its_features(ringside, camera):
    assert ringside.run("cameras", "--json", under=camera.inside).json["cameras"] == []
    camera.plug("--serial", "GV42")
    (found,) = ringside.run("cameras", "--json", under=camera.inside).json["cameras"]
    assert (found["serial"], found["address"]) == ("GV42", "127.0.0.1")
    for source in (found["source"], "genicam:GV42"):
        listed = ringside.run("cameras", source, "--json", under=camera.inside).json["features"]
        features = {feature["name"]: feature for feature in listed}
        assert (features["Width"]["value"], features["Width"]["max"]) == ("512", 2048)
        assert "Mono16" in features["PixelFormat"]["choices"]


def test_frames_keep_their_ids_across_the_wrap_and_are_not_copied(camera):
    run = camera.plug().pipeline("--rate", 200, "--frames", 300)
    result = run.finish(status=None)
    assert run.ids[0] < 65535 < run.ids[-1]
    assert_ramps(run)
    assert not result["camera"]["copied"]
    assert (run.frames["flags"] == CAMERA_TIME).all()
    assert (np.diff(run.frames["camera_ns"]) > 0).all()
    recorded = run.manifest["stream"]["details"]["camera"]
    assert (recorded["serial"], recorded["tick_hz"]) == ("GV01", 10**9)
    assert recorded["settings"]["AcquisitionFrameRate"] == "200"


def test_frames_that_lose_packets_are_counted_and_never_published(camera):
    run = camera.plug("--gvsp-lost-ratio", 20).pipeline("--rate", 200, "--frames", 400)
    result = run.finish(status=3)
    assert result["offered"] == 400
    assert (
        result["dropped_by_cause"]["incomplete"] == sum(result["camera"]["incomplete"].values()) > 0
    )
    assert run.ids[0] < 65535 < run.ids[-1]
    assert_ramps(run)


def test_a_killed_camera_raises_an_alarm_and_comes_back_as_it_was_set(ringside, camera):
    run = camera.plug().pipeline("--rate", 100)
    run.until_more(10)
    run.set("Gain=3")
    camera.unplug()
    run.until_state("disconnected")
    assert "alarm: camera" in run.grab.stderr
    assert "sends no frames" not in run.grab.stderr
    assert "disconnected" in ringside.refuses("set", "--ring", run.ring, "Gain=1", status=1)
    eventually(lambda: ringside.run("verify", run.folder, "--json", status=3).json["frames"] >= 10)
    camera.plug()
    run.until_state("running")
    run.until_more(10)
    result = run.stop(status=3)
    assert result["camera"]["disconnects"] == 1
    assert result["camera"]["settings"]["Gain"] == "3"
    assert result["dropped_by_cause"]["camera_gap"] >= result["camera"]["outage_frames"] > 0
    kinds = [text.split(":")[0] for text in run.texts(MESSAGE)]
    assert kinds.index("disconnected") < kinds.index("reconnected")


def test_it_stops_while_the_camera_is_away(camera):
    run = camera.plug().pipeline("--rate", 100)
    run.until_more(1)
    camera.unplug()
    run.until_state("disconnected")
    assert run.stop(status=3)["end"] == "stopped"
    assert not ring_path(run.ring).exists()


def test_a_change_is_read_back_and_recorded_at_its_frame(ringside, camera):
    run = camera.plug().pipeline("--rate", 50)
    run.until_more(5)
    assert "10 to 10000000" in ringside.refuses("set", "--ring", run.ring, "ExposureTime=1")
    assert "cannot change during a run" in ringside.refuses("set", "--ring", run.ring, "Width=8")
    assert "runs free" in ringside.refuses("set", "--ring", run.ring, "TriggerSoftware")
    assert run.set("ExposureTime=2000.0") == {"ExposureTime": "2000"}
    run.until_more(20)
    run.stop(status=None)
    assert run.texts(SETTING) == ["ExposureTime=2000"]
    # The simulator's picture dims with the exposure.
    bright = [run.pixels(index).max() > 150 for index in range(len(run.ids))]
    assert bright[0] and not bright[-1]
    assert 5 <= run.setting_frame(0) < len(bright) - 5


@pytest.mark.parametrize("mode", ["external", "software"])
def test_waiting_for_a_trigger_is_no_error_and_software_can_fire_it(camera, tmp_path, mode):
    (tmp_path / "armed.toml").write_text(f'[trigger]\nmode = "{mode}"\nsource = "Line0"\n')
    run = camera.plug().pipeline("--profile", "armed.toml", "--slots", 16)
    run.until_state("waiting for trigger")
    assert run.status()["published"] == 0
    fired = []

    def fire():
        fired.append(run.set("TriggerSoftware"))
        return run.status()["published"] >= 2

    eventually(fire)
    result = run.stop()
    assert 2 <= result["published"] <= len(fired)
    assert result["camera"]["settings"]["TriggerSource"] == (
        "Line0" if mode == "external" else "Software"
    )
    assert "sends no frames" not in run.grab.stderr


def test_a_small_ring_is_written_in_place_lap_after_lap_and_the_drift_recorded(camera):
    run = camera.plug().pipeline("--rate", 200, "--arena", "500kB")
    run.until_more(130)
    eventually(lambda: run.status()["status"]["drift_ppm"] is not None, "a drift")
    result = run.stop(status=None)
    assert result["slots"] == 40 and not result["camera"]["copied"]
    assert_ramps(run)
    assert f"drifts by {result['camera']['drift_ppm']} ppm" in " ".join(run.texts(MESSAGE))


def test_a_full_ring_drops_frames_while_the_camera_runs_on(camera):
    run = camera.plug().pipeline("--rate", 100, "--slots", 64)
    run.until_more(5)
    run.sync.signal(signal.SIGSTOP)
    eventually(lambda: run.status()["dropped"] > 10)
    run.sync.signal(signal.SIGCONT)
    run.until_more(80)
    assert run.stop(status=3)["dropped_by_cause"]["ring_full"] > 10
    assert_ramps(run)


def test_refusals_say_what_is_allowed_and_leave_no_ring(ringside, camera, ring):
    def refusal(*words):
        return ringside.refuses("grab", "--ring", ring, *SOURCE, *words, under=camera.inside)

    assert "no camera answers" in refusal()
    camera.plug()
    assert "refuses Width=4096: give a whole number from 1 to 2048" in refusal(
        "--set", "Width=4096"
    )
    assert "one of BayerBG8" in refusal("--format", "Mono12p")
    assert 'no feature "Zoom"' in refusal("--set", "Zoom=2")
    assert not ring_path(ring).exists()
