"""Closed and blocked streams, a closed terminal and ulimits cost no frame and hide no failure."""

import fcntl
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from facility import let_pass, serve
from harness import PATIENCE, eventually

LIVE = ["--size", "8x8", "--rate", 200]


def shell(setup):
    """A wrapper that runs the command after `setup`, such as a redirection or a ulimit."""
    return ["bash", "-c", f'{setup}; exec "$@"', "bash"]


def armed(ringside, ring, name="archive"):
    status = (ringside.consumer_status(ring, name) or {}).get("status", {})
    return status.get("state") == "armed"


@pytest.fixture
def live(ringside, ring):
    grab = ringside.start("grab", "--ring", ring, *LIVE, "--json")
    ringside.until_published(ring)
    return grab


@pytest.fixture
def full_pipe(tmp_path):
    """The path of a pipe that takes no further byte."""
    path = tmp_path / "pipe"
    os.mkfifo(path)
    pipe = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    os.write(pipe, bytes(fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)))
    yield path
    os.close(pipe)


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_harm_neither_ring_nor_shot(ringside, ring, closed):
    under = shell(f"exec {closed}")
    grab = ringside.start("grab", "--ring", ring, *LIVE, under=under)
    ringside.until_published(ring)
    shot = ("--out", "shots", "--frames", 5, "--post", "60s")
    ringside.run("arm", "--ring", ring, *shot, under=under)
    ringside.run("trigger", "--ring", ring, under=under)
    (recording,) = ringside.run("wait", "--out", "shots", "--json").json["recordings"]
    assert (recording["complete"], recording["frames"]) == (True, 5)
    ringside.run("stop", "--ring", ring, under=under)
    grab.wait()


def test_closed_streams_in_python_harm_no_ring(script):
    script("""
        import os
        import numpy as np

        def close():
            os.closerange(0, 3)

        def chatter():
            for stream in range(3):
                os.write(stream, b"!" * 8192)

        close()
        with ringside.create(RING, shape=(2, 2), slots=4) as out:
            chatter()
            close()
            with ringside.attach(RING) as frames:
                chatter()
                out.write(np.full((2, 2), 7, np.uint8))
                assert (frames.next().pixels == 7).all()
                assert ringside.status(RING)["published"] == 1
    """).wait()


def test_a_blocked_log_holds_up_no_frame(ringside, ring, full_pipe):
    under = shell(f"exec 2>{full_pipe}")
    grab = ringside.start(
        *("grab", "--ring", ring, *LIVE, "--slots", 16, "--stall-timeout", "100ms", "--json"),
        under=under,
    )
    holder = ringside.start("sync", "--ring", ring, "--delivery", "holding", "--name", "holder")
    watcher = ringside.start(
        *("sync", "--ring", ring, "--watch", "--heartbeat", "10ms", "--deadline", "1ns"),
        under=shell(f"exec >{full_pipe} 2>&1"),
    )
    for name in ("holder", "sync"):
        eventually(lambda name=name: (ringside.consumer_status(ring, name) or {}).get("received"))
    holder.signal(signal.SIGSTOP)
    eventually(lambda: ringside.consumer_status(ring, "holder")["demoted"])  # It raises an alarm.
    let_pass(ringside, ring, 50)
    received = ringside.consumer_status(ring, "sync")["received"]
    eventually(lambda: ringside.consumer_status(ring, "sync")["received"] > received + 50)
    assert watcher.signal(signal.SIGTERM).wait(None).status in (1, 3)
    assert grab.signal(signal.SIGTERM).wait(3).json["dropped"] > 0


def test_a_blocked_log_keeps_no_trigger_from_the_next_ring(ringside, ring, live, full_pipe):
    other = ringside.new_ring()
    ringside.start("grab", "--ring", other, *LIVE)
    ringside.until_published(other)
    ringside.run("arm", "--ring", other, "--out", "shots", "--post", "20ms")
    # Nothing is armed on the first ring, which is worth a warning.
    ringside.run("trigger", "--ring", f"{ring},{other}", under=shell(f"exec 2>{full_pipe}"))
    ringside.run("wait", "--out", "shots")


def test_a_closed_terminal_ends_no_recording(ringside, ring, live):
    master, terminal = pty.openpty()
    words = [ringside.program, "archive", "--ring", ring, "--out", "rec", "--post", "50ms"]
    with subprocess.Popen(
        ["setsid", "--ctty", "env", "--default-signal=HUP", *words],
        cwd=ringside.folder,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    ) as archive:
        try:
            eventually(lambda: armed(ringside, ring))
            assert os.tcgetpgrp(master) == archive.pid
            os.close(terminal)
            os.close(master)
            ringside.run("trigger", "--ring", ring)
            assert archive.wait(PATIENCE) == 1  # Its result had nowhere to go.
        finally:
            archive.kill()
    assert ringside.run("verify", "rec", "--json").json["complete"]


def test_a_hangup_ends_only_what_moves_no_frames(ringside, ring):
    heard = {"under": ["env", "--default-signal=HUP"]}
    copy = ringside.new_ring()
    movers = [
        ringside.start("grab", "--ring", ring, *LIVE, **heard),
        ringside.start("relay", "--ring", ring, "--to", copy, **heard),
        ringside.start("sync", "--ring", copy, **heard),
    ]
    if (ringside.program.parent / "ringside-bridge").exists():
        movers.append(serve(ringside, ring, **heard))
    watch = ringside.start("status", "--ring", ring, "--watch", **heard)
    eventually(lambda: watch.stdout and ringside.consumer_status(copy, "sync"))
    for process in [*movers, watch]:
        process.signal(signal.SIGHUP)
    watch.wait()
    let_pass(ringside, copy, 20)
    assert [process.status for process in movers] == [None] * len(movers)


@pytest.mark.parametrize(
    "words",
    [["--help"], ["--version"], ["grab", "--help"], ["profiles"], ["status", "--json"]],
    ids=" ".join,
)
def test_output_that_cannot_be_written_is_a_failure(ringside, words):
    lost = ringside.run(*words, under=shell("exec >/dev/full"), status=1)
    assert "cannot write the output (no space left on device)" in lost.stderr


def test_a_log_that_cannot_be_written_changes_no_status(ringside, ring):
    under = shell("exec 2>/dev/full")
    ringside.run(under=under, status=2)
    ringside.run("grab", "--ring", ring, *LIVE, "--frames", 2, under=under)


def test_a_watch_ends_well_when_its_reader_leaves(ringside):
    pipeline = ["bash", "-o", "pipefail", "-c", '"$@" | head -1', "bash"]
    assert "rings" in ringside.run("status", "--watch", "--json", under=pipeline).json


def test_a_limit_on_file_size_is_a_sentence(ringside, ring, live, script):
    under = shell("ulimit -f 8")
    other = ringside.new_ring()
    assert "ulimit -f" in ringside.refuses("grab", "--ring", other, *LIVE, under=under, status=1)
    archive = ringside.run(
        "archive", "--ring", ring, "--out", "rec", "--json", under=under, status=1
    )
    assert "file too large" in archive.json["error"]
    ringside.run("verify", "rec", status=3)
    script(f"""
        import resource, signal
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # As in a C++ program.
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))
        try:
            ringside.create({other!r}, shape=(8, 8))
            raise SystemExit("it was created")
        except ringside.Error as error:
            assert "ulimit -f" in str(error)
    """).wait()


@pytest.mark.parametrize(
    ("option", "limits"),
    [("-n", range(4, 40)), ("-v", range(16 << 10, 1 << 20, 4 << 10))],
    ids=["open files", "memory"],
)
@pytest.mark.parametrize("command", ["archive", "save", "arm"])
def test_every_limit_gives_a_recording_or_a_sentence(ringside, ring, live, command, option, limits):
    length = {"archive": ["--frames", 3], "save": ["--last", "5ms"], "arm": ["--post", "5ms"]}
    sentences = 0
    for limit in limits:
        out = f"rec{limit}"
        words = (command, "--ring", ring, "--out", out, *length[command], "--json")
        process = ringside.run(*words, under=shell(f"ulimit {option} {limit}"), status=None)
        if process.status == 0:
            break
        if process.status != 127:  # The loader's.
            assert process.status in (1, 2) and "ulimit" in process.json["error"], process.stderr
            sentences += 1
    assert sentences > 0 and process.status == 0
    if command == "arm":
        ringside.run("disarm", "--ring", ring)
    else:
        ringside.run("verify", out)


def test_a_trace_is_written_by_a_thread_of_its_own(ringside, ring):
    grab = ringside.start(
        "grab", "--ring", ring, "--size", "8x8", "--rate", 20000, "--trace", "trace.csv"
    )
    trace = ringside.folder / "trace.csv"
    eventually(lambda: trace.exists() and trace.stat().st_size > 100_000)
    counters = Path(f"/proc/{grab.pid}/task/{grab.pid}/io").read_text().split()
    assert int(counters[counters.index("wchar:") + 1]) < 50_000


def test_profiles_that_cannot_be_listed_are_not_taken_for_none(ringside, tmp_path):
    folder = tmp_path / "ringside/profiles"
    folder.mkdir(parents=True, mode=0o100)
    options = {
        "env": os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        "under": ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else [],
    }
    (problem,) = ringside.run("profiles", "--json", **options).json["problems"]
    assert "permission denied" in problem
    # One of the user's own may hide the built-in profile of that name.
    assert problem == ringside.refuses("profiles", "mc3010-200x200", status=1, **options)
    folder.chmod(0o700)
