"""Groups and stages, from Python."""

import signal

import numpy as np
import pytest
from binding import package_fixture, script_fixture  # noqa: F401

PIXEL = np.ones((1, 1), "u1")


def test_a_group_shares_frames_out_and_retries_a_killed_worker_s(rs, ring, script):
    worker = """
        import os, signal

        with ringside.attach(RING, group="fit") as frames:
            for frame in frames:
                if frame.id == 50 and not os.path.exists("died"):
                    os.mkdir("died")
                    os.kill(os.getpid(), signal.SIGKILL)
                print(frame.id)
    """
    workers = [script(worker) for _ in range(3)]
    with rs.create(ring, shape=(1, 1), slots=8) as out:
        out.wait_for_consumers(3)
        for _ in range(200):
            out.write(PIXEL)
    assert sorted(each.wait(None).status for each in workers) == [-signal.SIGKILL, 0, 0]
    ids = [int(word) for each in workers for word in each.stdout.split()]
    assert sorted(ids) == list(range(200))


def test_a_stage_waits_for_the_one_before_it(rs, ring):
    with rs.create(ring, shape=(1, 1), slots=8) as out:
        first, second = rs.attach(ring, name="first", copy=False), rs.attach(ring, after="first")
        out.write(PIXEL)
        first.next()
        with pytest.raises(rs.Timeout):
            second.next(0.01)
        first.release()
        assert second.next().id == 0


def test_max_lag_bounds_the_backlog_without_holding_the_producer(rs, ring):
    with rs.create(ring, shape=(1, 1), slots=8) as out:
        frames = rs.attach(ring, max_lag=2)
        for _ in range(20):
            out.write(PIXEL, 0)
    assert [frame.id for frame in frames] == [18, 19]


def test_a_forked_child_leaves_a_worker_s_frame_with_its_parent(script):
    script("""
        import os, sys

        with ringside.create(RING, shape=(1, 1), slots=8) as out:
            worker, stage = ringside.attach(RING, group="fit"), ringside.attach(RING, after="fit")
            out.write([[True]])
            worker.next()
            before = ringside.status(RING)["consumers"]
            if (child := os.fork()) == 0:
                del worker
                sys.exit(0)
            assert os.waitpid(child, 0)[1] == 0
            assert ringside.status(RING)["consumers"] == before
            try:
                sys.exit(f"the stage got {stage.next(0.1)}")
            except ringside.Timeout:
                worker.release()
            assert stage.next().id == 0
    """).wait()
