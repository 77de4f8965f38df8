"""Threads, signals, forks and misuse, each in an interpreter that could crash by itself."""

import signal

import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from harness import eventually, ring_path


def test_arrays_outlive_their_consumer_and_their_ring(script, ring):
    script("""
        import gc, os
        import numpy as np

        def maps():
            return sum("/dev/shm/" in line for line in open("/proc/self/maps"))

        with ringside.create(RING, shape=(64, 64), slots=4) as out:
            with ringside.attach(RING) as copies, ringside.attach(RING, copy=False) as views:
                with out.claim() as claimed:
                    claimed[:] = 7
                    alias = claimed[1:]
                view = views.next()
                arrays = [copies.next().pixels[3], view.pixels.T, claimed]
        del out, copies, views
        gc.collect()
        assert not os.path.exists(f"/dev/shm/ringside.{RING}") and not view.overwritten
        assert all((array == 7).all() for array in arrays)
        alias[:] = 1
        try:
            type(claimed.base).__new__(type(claimed.base))
            raise SystemExit("an empty mapping was made")
        except TypeError:
            pass
        assert maps() > 0
        del arrays, view, claimed, alias
        assert maps() == 0
    """).wait()


def test_use_after_close_is_an_error(rs, ring):
    out = rs.create(ring, shape=(1, 1), slots=2)
    copies, views = rs.attach(ring), rs.attach(ring, copy=False)
    with pytest.raises(rs.BadInput, match="closed"), out.claim() as pixels:
        for each in (out, copies, views) * 2:
            each.close()
        pixels[:] = 1
    uses = [copies.next, views.next, views.release, copies.triggers, out.wait_for_consumers]
    for use in [*uses, lambda: copies.next_batch(2), lambda: out.write(pixels)]:
        with pytest.raises(rs.BadInput, match="closed"):
            use()
    assert (out.published, copies.ledger.received) == (0, 0)


def test_threads_share_a_producer_and_a_consumer(script):
    script("""
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np

        def write(first):
            for value in range(first, 2000, 4):
                out.write(np.full((50, 50), value, "u2"))

        def read(_):
            seen = []
            for frame in frames:
                assert frame.pixels.min() == frame.pixels.max() and frames.ledger.missed == 0
                seen.append(int(frame.pixels[0, 0]))
            return seen

        with ThreadPoolExecutor(8) as pool:
            with ringside.create(RING, shape=(50, 50), dtype="u2", slots=4) as out:
                frames = ringside.attach(RING)
                readers = pool.map(read, range(4))
                list(pool.map(write, range(4)))
            assert sorted(sum(readers, [])) == list(range(2000))
    """).wait()


@pytest.mark.parametrize("copy", [True, False])
def test_closing_under_busy_threads_only_raises(script, copy):
    script(f"""
        import time
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np

        def until_closed(work):
            try:
                while True:
                    work()
            except ringside.BadInput as error:
                assert "closed" in str(error)

        image = np.ones((300, 300), "u1")
        for turn in range(10):
            out = ringside.create(RING, shape=image.shape, slots=3)
            frames = ringside.attach(RING, copy={copy})
            jobs = [lambda: frames.next().pixels.sum(), lambda: frames.next_batch(2)]
            jobs += [frames.release] + [lambda: out.write(image)] * 2
            with ThreadPoolExecutor(5) as pool:
                done = pool.map(until_closed, jobs)
                while out.published < 3 * turn:
                    time.sleep(0.001)
                frames.close()
                out.close()
                list(done)
    """).wait()


def test_a_wait_lets_other_threads_run_and_use_the_consumer(script):
    script("""
        import threading
        import numpy as np

        with ringside.create(RING, shape=(1, 1), slots=2) as out:
            frames = ringside.attach(RING, wait="spin")
            got = []
            waiter = threading.Thread(target=lambda: got.append(frames.next().id))
            waiter.start()
            assert [frames.ledger.received for _ in range(5)] == [0] * 5
            out.write(np.ones((1, 1), "u1"))
            waiter.join()
        assert got == [0]
    """).wait()


WAITS = {
    "attach": "ringside.attach(RING + '-absent', timeout=1e9)",
    "futex": "ringside.attach(RING).next()",
    "spin": "ringside.attach(RING, wait='spin', copy=False).next()",
    "batch": "ringside.attach(RING, wait='adaptive').next_batch(9)",
    "consumers": "out.wait_for_consumers(5)",
    "write": "[out.write([[True]]) for _ in range(3)]",
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_ends_every_wait(script, wait):
    process = script(f"""
        import signal, threading

        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with ringside.create(RING, shape=(1, 1), slots=2) as out:
                idle = ringside.attach(RING)
                threading.Timer(0.1, print, ["waiting"]).start()
                {WAITS[wait]}
        except KeyboardInterrupt:
            list(idle)
            print(idle.end)
    """)
    eventually(lambda: process.stdout)
    assert process.signal(signal.SIGINT).wait().stdout.split() == ["waiting", "stopped"]


def test_a_signal_handler_may_close_what_is_waiting(script):
    process = script("""
        import signal

        with ringside.create(RING, shape=(1, 1), slots=2), ringside.attach(RING) as frames:
            signal.signal(signal.SIGALRM, lambda *_: frames.close())
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            frames.next()
    """)
    assert "ringside.BadInput: this ring has been closed" in process.wait(1).stderr


def test_the_interpreter_exits_under_waiting_daemon_threads(script):
    process = script("""
        import sys, threading, time, types

        class SlowToGo:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)  # Long enough for every wait to come back to a dying interpreter.

        out = ringside.create(RING, shape=(1, 1), slots=2)
        waits = [(ringside.attach(RING).next, []), (out.wait_for_consumers, [9])]
        for wait, arguments in [*waits, (ringside.attach, [RING + "-absent"])]:
            threading.Thread(target=wait, args=arguments, daemon=True).start()
        time.sleep(0.1)
        sys.modules["slow"] = types.ModuleType("slow")
        sys.modules["slow"].last = SlowToGo()
    """)
    assert "terminate" not in process.wait().stderr


def test_a_forked_child_cannot_use_or_harm_its_parent_s_ring(script, ring):
    script("""
        import os, sys, threading, time

        out = ringside.create(RING, shape=(1, 1), slots=2)
        frames, views = ringside.attach(RING), ringside.attach(RING, copy=False)
        out.write([[True]])
        frames.next()
        view = views.next()
        waiter = threading.Thread(target=frames.next)
        waiter.start()
        time.sleep(0.1)
        if (child := os.fork()) == 0:
            for use in (frames.next, views.release, lambda: out.write([[True]])):
                try:
                    use()
                    os._exit(9)
                except ringside.BadInput as error:
                    assert "parent process" in str(error)
            assert view.pixels[0, 0] == 1 and not view.overwritten
            frames.close(), out.close()
            del views, out
            sys.exit(0)
        assert os.waitpid(child, 0)[1] == 0
        status = ringside.status(RING)
        assert status["alive"] and [each["alive"] for each in status["consumers"]] == [True, True]
        assert views.ledger.pending == 1
        out.write([[True]])
        waiter.join()
        assert frames.ledger.received == 2
        out.close()
    """).wait()
    assert not ring_path(ring).exists()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_workers_attach_for_themselves(script, method):
    script(f"""
        import multiprocessing, pickle
        import numpy as np

        def read(plane):
            with ringside.attach(RING, plane=plane) as frames:
                return list(frames)

        if __name__ == "__main__":
            planes = dict.fromkeys("ab", ((4, 4), "u1"))
            out = ringside.create(RING, planes=planes, slots=2)
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                results = pool.map_async(read, planes, chunksize=1)
                with out:
                    out.wait_for_consumers(2)
                    for value in range(20):
                        out.write(np.array([value, 2 * value], "u1").repeat(16).reshape(2, 4, 4))
                sums = [sum(int(frame.pixels[3, 3]) for frame in part) for part in results.get()]
                assert sums == [190, 380]
                try:
                    pool.apply(ringside.attach, ["no/name"])
                except ringside.BadInput:
                    raise SystemExit(0)
            raise SystemExit("the worker's error was lost")
    """).wait()
