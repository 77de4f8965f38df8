"""The gentl: source against the EMVA's simulated producers, which scripts/fetch-simulators gets."""

import os

import numpy as np
import pytest
from network import private_network, skip_without_aravis
from pipeline import TIME_WENT_BACK, Pipeline


@pytest.fixture
def simulated(ringside, bin_folder):
    """The options that let a command find the simulators, and no network."""
    skip_without_aravis(ringside)
    folder = bin_folder.parent / "simulators"
    if not (folder / "viky.cti").exists():
        pytest.skip("the GenTL simulators have not been fetched: run scripts/test")
    with private_network() as inside:
        yield {"under": inside, "env": {**os.environ, "GENICAM_GENTL64_PATH": f"/absent:{folder}"}}


def test_every_listed_source_names_one_device(ringside, simulated):
    sources = [c["source"] for c in ringside.run("cameras", "--json", **simulated).json["cameras"]]
    assert len(set(sources)) == 7
    features = ringside.run("cameras", sources[0], "--json", **simulated).json["features"]
    assert {feature["module"] for feature in features} == {
        "camera",
        "interface",
        "device",
        "stream",
    }
    assert "fits 2 devices" in ringside.refuses("cameras", "gentl:TLSimuMono", **simulated)


def test_tlsimu_writes_straight_into_the_ring_lap_after_lap(ringside, simulated):
    run = Pipeline(
        ringside,
        "--source",
        "gentl:SN_InterfaceA_0",
        "--size",
        "96x40",
        "--slots",
        128,
        **simulated,
    )
    run.until_more(300)
    assert not run.stop(status=None)["camera"]["copied"]
    frames = run.array().astype(int)
    assert frames.shape[1:] == (40, 96)
    # Its picture is a diagonal ramp that moves on by one level a frame.
    y, x = np.mgrid[:40, :96]
    assert np.array_equal(frames, (frames[:, :1, :1] + x + y) % 256)
    # Its clock starts again every second.
    back = np.diff(run.frames["camera_ns"]) < 0
    assert np.array_equal(run.frames["flags"][1:] & TIME_WENT_BACK != 0, back)


def test_viky_has_a_payload_larger_than_its_image(ringside, simulated):
    run = Pipeline(
        ringside,
        "--source",
        "gentl:VikyTL_DEV_red",
        "--size",
        "120x100",
        "--rate",
        20,
        "--slots",
        12,
        "--frames",
        16,
        **simulated,
    )
    result = run.finish(status=None)
    assert (result["format"], result["offered"], result["camera"]["copied"]) == ("RGBa8", 16, False)
    frames = run.array().astype(int)
    assert frames.shape[1:] == (100, 120, 4)
    red_ball = (frames[..., 0] > 200) & (frames[..., 1] < 50) & (frames[..., 2] < 50)
    assert red_ball.any(axis=(1, 2)).all()
    assert not np.array_equal(red_ball[0], red_ball[-1])
