"""The Python package on recordings."""

import pickle
import shutil
import time
import tracemalloc

import numpy as np
import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from footage import noise, record, record_array, same, spoil_frame
from harness import eventually
from pattern import pattern_frame

FRAMES = noise((12, 7, 9), "u2")


def test_indexing_is_numpy_s(rs, ringside):
    shot = rs.open(record_array(ringside, FRAMES))
    assert (len(shot), shot.ndim, shot.nbytes, shot.complete) == (12, 3, FRAMES.nbytes, True)
    same(np.asarray(shot), FRAMES)
    same(np.array(list(shot)), FRAMES)
    same(np.asarray(shot, "f8"), FRAMES.astype("f8"))

    mask = FRAMES[:, 0, 0] % 2 == 0
    parts = [0, -1, np.int64(3), 12, -13, 1.5, "a", None, ..., True, False, [], [2], [5, 1, 1, -2]]
    parts += [
        [1, 2, 3],
        [[0, 1], [2, 0]],
        np.array(2),
        np.uint8([3, 1]),
        mask,
        FRAMES[:, :, 0] > 9999,
    ]
    parts += [np.s_[:], np.s_[2:5], np.s_[::-3], np.s_[4:4], np.s_[-99:99:2], FRAMES > 9999]
    random = np.random.default_rng(1)
    keys = [(), *parts, *((first, second) for first in parts for second in parts)]
    keys += [tuple(parts[i] for i in random.choice(len(parts), n)) for n in (3, 4) * 1500]
    for key in keys:
        try:
            expected = FRAMES[key]
        except IndexError:
            with pytest.raises(IndexError):
                shot[key]
            continue
        actual = shot[key]
        assert type(actual) is type(expected) and np.array_equal(actual, expected), key


def test_only_what_is_asked_for_is_held_in_memory(rs, ringside):
    shot = rs.open(record(ringside, "pattern", "--size", "1000x500", "--frames", 100, "--slots", 8))
    tracemalloc.start()
    trace, last = shot[:, 3, 4], shot[-1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    same(trace, [pattern_frame(number, 9, 9)[3, 4] for number in range(100)])
    same(last, pattern_frame(99, 1000, 500))
    assert peak < shot.nbytes / 4


def test_packed_and_compressed_pixels_come_as_plain_arrays(rs, ringside):
    flags = ("--size", "33x7", "--format", "Mono12p", "--frames", 5)
    shot = rs.open(record(ringside, "pattern", *flags, archive_flags=("--compress", "lz4")))
    same(shot[:], [pattern_frame(number, 33, 7, 12) for number in range(5)])


def test_a_shot_gives_its_times_gaps_trigger_and_metadata(rs, ringside, ring):
    with rs.create(ring, shape=(7, 9), dtype="u2", slots=8, overflow="drop") as out:
        flags = ("--shot", 42, "--meta", "gas=D₂", "--note", "<b>ok</b>")
        archiver = ringside.start("archive", "--ring", ring, "--out", "rec", *flags)
        out.wait_for_consumers()
        holder = rs.attach(ring, delivery="holding")
        assert [out.write(frame) for frame in FRAMES[:10]].count(False) == 2
        taken = [holder.next() for _ in range(8)]
        eventually(lambda: ringside.consumer_status(ring, "archive")["received"] == 8)
        fired = rs.trigger(ring, source="spark", host_time_ns=taken[3].host_time_ns)
        assert holder.triggers() == [fired] and holder.triggers() == []
        out.write(FRAMES[10])
    archiver.wait(3)

    shot = rs.open(ringside.folder / "rec")
    assert (shot.shot, shot.metadata, shot.notes) == (42, {"gas": "D₂"}, ["<b>ok</b>"])
    assert (shot.gaps, shot.complete) == ([(8, 2, "ring_full")], False)
    assert list(shot.stamps["id"]) == [*range(8), 10]
    assert shot.triggers == [fired] and fired.source == "spark"
    assert list(shot.stamps["utc_ns"][:8]) == [frame.utc_ns for frame in taken]
    assert abs(taken[0].utc_ns - time.time_ns()) < 100e9
    expected = [(frame.host_time_ns - taken[3].host_time_ns) / 1e9 for frame in taken]
    np.testing.assert_allclose(shot.times[:8], expected, atol=1e-12)


def test_a_damaged_frame_is_never_read_silently(rs, ringside):
    folder = record_array(ringside, FRAMES)
    spoil_frame(folder, FRAMES[5])
    same(rs.open(folder)[6:], FRAMES[6:])
    with pytest.raises(rs.Error, match="frame 5 of .* is damaged"):
        np.asarray(rs.open(folder))
    assert np.argwhere(rs.open(folder, strict=False)[:] != FRAMES).tolist() == [[5, 0, 0]]


def test_a_recording_of_cuts_is_read_by_the_plane(rs, ringside, ring):
    archiver = ringside.start("archive", "--ring", ring, "--out", "rec")
    with rs.create(ring, planes={"a": ((7, 9), "u2"), "b": ((3, 9), "u2")}, slots=4) as out:
        out.wait_for_consumers()
        for frame in FRAMES:
            out.write([frame, ~frame[:3]])
    archiver.wait()
    folder = ringside.folder / "rec"
    with pytest.raises(rs.BadInput, match="one of a, b"):
        rs.open(folder)
    same(rs.open(folder, plane=0)[:], FRAMES)
    same(pickle.loads(pickle.dumps(rs.open(folder, plane="b")))[:], ~FRAMES[:, :3])
    assert rs.open(folder, plane=1).stream.planes[0].name == "b"
    spoil_frame(folder, FRAMES[5])
    same(rs.open(folder / "b")[:], ~FRAMES[:, :3])
    with pytest.raises(rs.Error, match="frame 5 of .* is damaged"):
        rs.open(folder, plane="a")[:]


def test_what_is_not_a_recording_is_refused(rs, tmp_path):
    for path in (tmp_path, tmp_path / "absent\udcff", "", "a\0b"):
        with pytest.raises(rs.BadInput, match=": "):
            rs.open(path)


def test_a_pickle_names_one_recording_from_anywhere(rs, ringside, monkeypatch):
    folder = record_array(ringside, FRAMES)
    monkeypatch.chdir(ringside.folder)
    shot = rs.open("rec")
    assert len(shot.times) == 12
    pickled = pickle.dumps(shot)
    monkeypatch.chdir("/")
    assert len(pickled) < 2000
    same(pickle.loads(pickled)[3:], FRAMES[3:])
    shutil.rmtree(folder)
    record_array(ringside, FRAMES[::-1])
    with pytest.raises(rs.Error, match="no longer the same"):
        pickle.loads(pickled)[0]


def test_a_dask_cluster_reads_it_in_parallel(ringside, script):
    record_array(ringside, FRAMES)
    script("""
        import dask.array, dask.distributed, os
        import numpy as np

        if __name__ == "__main__":
            shot, frames = ringside.open("rec"), np.load("source.npy")
            with dask.config.set({"array.chunk-size": 3 * frames[0].nbytes}):
                lazy = dask.array.from_array(shot)
            assert lazy.chunksize == (3, 7, 9), lazy.chunksize
            cluster = dask.distributed.LocalCluster(
                n_workers=2, threads_per_worker=2, host="127.0.0.1", local_directory=".",
                dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
            )
            with cluster, dask.distributed.Client(cluster, timeout=90):
                assert np.array_equal(lazy.max(axis=0).compute(), frames.max(axis=0))
                assert np.array_equal(lazy[5:, 2].compute(), frames[5:, 2])
                pids = lazy.map_blocks(lambda block: np.full(block.shape, os.getpid())).compute()
                assert os.getpid() not in pids
    """).wait()
