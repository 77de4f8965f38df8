"""The Python package on live rings."""

import resource

import numpy as np
import pytest
from binding import package_fixture, script_fixture  # noqa: F401
from footage import noise, same
from harness import eventually, ring_path
from pattern import pattern_frame

SHAPE = (6, 10)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:test_python")  # A refused mlock.


def filled(value):
    return np.full(SHAPE, value, "uint8")


def grab(ringside, ring, *flags):
    return ringside.start("grab", "--ring", ring, "--rate", "max", "--min-consumers", 1, *flags)


@pytest.mark.parametrize(
    ("name", "depth", "channels", "copy"),
    [
        ("Mono8", 8, 1, True),
        ("Mono8", 8, 1, False),
        ("Mono12", 12, 1, False),
        ("Mono12p", 12, 1, True),
        ("RGB8", 8, 3, False),
        ("BGR8", 8, 3, True),
    ],
)
def test_every_frame_of_the_grabber_arrives(rs, ringside, ring, name, depth, channels, copy):
    flags = ("--size", "33x7", "--format", name, "--frames", 40, "--slots", 4)
    grabber = grab(ringside, ring, *flags)
    ids = []
    with rs.attach(ring, copy=copy) as frames:
        assert frames.stream.planes[0].format == name
        for frame in frames:
            same(frame.pixels, pattern_frame(frame.id, 33, 7, depth, channels))
            assert not frame.overwritten
            ids.append(frame.id)
    grabber.wait()
    assert ids == list(range(40))
    assert (frames.end, frames.ledger) == ("finished", (40, 0, 0, 0, 0))


def test_packed_pixels_cannot_be_viewed(rs, ringside, ring):
    ringside.start("grab", "--ring", ring, "--format", "Mono12p", "--slots", 4)
    with pytest.raises(rs.BadInput, match="Mono12p pixels must be converted"):
        rs.attach(ring, copy=False)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8", ">u2"])
def test_arrays_keep_their_values(rs, ring, dtype):
    array = noise((10, 12), dtype).T[::2]
    with rs.create(ring, shape=SHAPE, dtype=dtype, slots=2) as out, rs.attach(ring) as frames:
        assert out.write(array, camera_time_ns=77)
        frame = frames.next()
    same(frame.pixels, array)
    assert (frame.id, frame.camera_time_ns) == (0, 77)


def test_sync_accepts_what_python_writes(rs, ringside, ring):
    sync = ringside.start("sync", "--ring", ring, "--json")
    with rs.create(ring, shape=SHAPE, slots=4) as out:
        out.wait_for_consumers()
        for value in range(50):
            out.write(filled(value))
            with out.claim() as pixels:
                pixels[:] = value
    result = sync.wait().json
    assert (result["received"], result["corrupt"], result["end"]) == (100, 0, "finished")
    assert (out.published, ring_path(ring).exists()) == (100, False)


def test_a_claim_is_published_only_by_a_clean_end_of_its_block(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=2) as out, rs.attach(ring) as frames:
        with pytest.raises(rs.BadInput, match="still open"), out.claim() as pixels:
            pixels[:] = 1
            out.write(filled(2))
        with out.claim() as pixels:
            pixels[:] = 3
        with pytest.raises(ValueError, match="read-only"):
            pixels[:] = 4
        same(frames.next().pixels, filled(3))
        assert out.published == 1


def test_copies_that_are_kept_never_change(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=2) as out, rs.attach(ring) as frames:
        rows = []
        for value in range(200):
            out.write(filled(value))
            row = frames.next().pixels[2]
            if value % 3 == 0:
                rows.append(row)
    assert [set(row) for row in rows] == [{value} for value in range(0, 200, 3)]


def test_copies_reuse_their_pages(rs, ring):
    image = np.ones((6000, 6000), "uint8")  # So large that malloc would map it afresh each time.
    with rs.create(ring, shape=image.shape, slots=2) as out, rs.attach(ring) as frames:
        addresses, faults = set(), []
        for _ in range(12):
            out.write(image)
            frame = frames.next()
            addresses.add(frame.pixels.ctypes.data)
            faults.append(resource.getrusage(resource.RUSAGE_THREAD).ru_minflt)
    assert len(addresses) == 2
    assert faults[-1] - faults[2] < image.nbytes // 4096 // 10


def test_out_takes_the_copy(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=8) as out, rs.attach(ring) as frames:
        for value in range(3):
            out.write(filled(value + 1))
        read_only = filled(0)
        read_only.flags.writeable = False
        wrong = [np.zeros((6, 9), "u1"), np.zeros((10, 6), "u1").T, np.empty(SHAPE, object)]
        for array in [*wrong, read_only, bytearray(60), [filled(0)] * 2]:
            with pytest.raises(rs.BadInput, match="^out"):
                frames.next(out=array)
        one, many = filled(0), np.zeros((4, *SHAPE), "u1")
        assert frames.next(out=one).pixels is one
        assert len(frames.next_batch(4, out=many)) == 2
    same(one, filled(1))
    assert list(many[:, 0, 0]) == [2, 3, 0, 0]


def test_batches_are_one_array(rs, ringside, ring):
    grab(ringside, ring, "--size", "16x2", "--frames", 300, "--slots", 64)
    with rs.attach(ring) as frames:
        eventually(lambda: frames.ledger.pending == 64)
        batches = list(frames.batches(50))
    assert max(map(len, batches)) == 50
    assert list(np.concatenate([batch.stamps["id"] for batch in batches])) == list(range(300))
    expected = [pattern_frame(number, 16, 2) for number in range(300)]
    same(np.concatenate([batch.pixels for batch in batches]), expected)


def test_a_view_says_when_it_is_overwritten(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=4, overflow="drop") as out:
        frames = rs.attach(ring, copy=False)
        out.write(filled(1))
        frame = frames.next()
        with pytest.raises(ValueError):
            frame.pixels.flags.writeable = True
        for value in range(2, 20):
            assert frame.overwritten == (value > 5)
            assert frame.overwritten or (frame.pixels == 1).all()
            out.write(filled(value))
        later = frames.next()
        frames.close()
    assert later.missed == later.id - 1 > 0
    assert frames.ledger[:2] == (1, later.id)


def test_a_view_holds_a_blocking_producer_until_it_is_released(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=2) as out, rs.attach(ring, copy=False) as frames:
        out.write(filled(1))
        out.write(filled(2))
        frames.next()
        for timeout in (0, 0.01):
            with pytest.raises(rs.Timeout, match="kept full"):
                out.write(filled(3), timeout)
        frames.release()
        assert out.write(filled(3), 0)


@pytest.mark.parametrize("most", [1, 3])
def test_a_lapped_consumer_never_gets_a_torn_copy(rs, ring, script, most):
    script("""
        with ringside.create(RING, shape=(512, 512), dtype="u4", slots=3, overflow="drop") as out:
            out.wait_for_consumers()
            for number in range(1500):
                with out.claim() as pixels:
                    pixels[:] = number
    """)
    expected = received = 0
    with rs.attach(ring, wait="yield") as frames:
        for batch in frames.batches(most):
            ids = list(range(expected + batch.missed, expected + batch.missed + len(batch)))
            assert ids == list(batch.stamps["id"])
            assert ids == list(batch.pixels.min((1, 2))) == list(batch.pixels.max((1, 2)))
            expected, received = ids[-1] + 1, received + len(batch)
    assert frames.ledger == (received, 1500 - received, 0, 0, 0)


def test_drops_are_counted_and_told_at_their_place(rs, ring):
    with rs.create(ring, shape=SHAPE, slots=2, overflow="drop") as out:
        frames = rs.attach(ring, delivery="holding")
        assert [out.write(filled(value)) for value in range(4)] == [True, True, False, False]
        taken = [frames.next(), frames.next()]
        out.write(filled(4))
    taken += frames
    assert [(frame.id, frame.dropped) for frame in taken] == [(0, 0), (1, 0), (4, 2)]
    assert (out.dropped, frames.ledger.dropped) == (2, 2)


@pytest.mark.parametrize(
    ("options", "ids"), [({"every": 3}, [0, 3, 6]), ({"delivery": "latest"}, [7])]
)
def test_a_consumer_chooses_its_frames(rs, ring, options, ids):
    with rs.create(ring, shape=SHAPE, slots=8) as out:
        frames = rs.attach(ring, **options)
        for value in range(8):
            out.write(filled(value))
    assert [frame.id for frame in frames] == ids
    assert frames.ledger.skipped == 8 - len(ids)


@pytest.mark.parametrize("copy", [True, False])
def test_cuts_come_whole_or_by_the_plane(rs, ring, copy):
    images = [noise(SHAPE), noise((3, 5), "u2"), noise((2, 3, 3))]
    planes = {name: (each.shape, each.dtype) for name, each in zip("abc", images, strict=True)}
    with rs.create(ring, planes=planes, slots=2) as out:
        whole, named, numbered = (rs.attach(ring, plane=p, copy=copy) for p in (None, "b", 2))
        for plane in ("d", 3):
            with pytest.raises(rs.BadInput, match="choose"):
                rs.attach(ring, plane=plane)
        out.write(images)
        with out.claim() as arrays:
            for array, image in zip(arrays, images, strict=True):
                array[:] = image
    assert [plane.name for plane in whole.stream.planes] == ["a", "b", "c"]
    for actual, image in zip(whole.next().planes, images, strict=True):
        same(actual, image)
    same(whole.next_batch(4).planes[1], images[1:2])
    same(named.next_batch(2**31 - 1).pixels, [images[1]] * 2)
    same(numbered.next().pixels, images[2])


def test_status_is_the_command_s(rs, ringside, ring):
    with rs.create(ring, shape=SHAPE, slots=2) as out, rs.attach(ring, name="mine") as frames:
        out.write(filled(1))
        frames.next()
        assert ring in rs.rings()
        assert rs.status(ring) == ringside.ring_status(ring)
        assert rs.status(ring)["consumers"][0]["received"] == 1


def test_stop_ends_a_consumer_and_a_producer(rs, ringside, ring):
    with pytest.raises(rs.Stopped), rs.create(ring, shape=SHAPE, slots=2) as out:
        with rs.attach(ring, name="first") as first:
            ringside.start("stop", "--ring", ring, "--consumer", "first")
            assert (list(first), first.end, first.next()) == ([], "stopped", None)
        second = rs.attach(ring, delivery="latest")
        ringside.start("stop", "--ring", ring)
        eventually(lambda: not out.write(filled(0)))
    list(second)
    assert second.end == "stopped"


def test_a_consumer_learns_how_the_run_ended(rs, ringside, ring):
    with pytest.raises(ZeroDivisionError), rs.create(ring, shape=SHAPE, slots=2):
        frames = rs.attach(ring)
        raise ZeroDivisionError
    assert (list(frames), frames.end) == ([], "failed")
    frames.close()
    grabber = grab(ringside, ring, "--slots", 4)
    with rs.attach(ring) as frames:
        grabber.kill()
        list(frames)
    assert frames.end == "producer_lost"


def test_waits_time_out(rs, ring):
    with pytest.raises(TimeoutError, match="no live ring"):
        rs.attach(ring, timeout=0.05)
    with rs.create(ring, shape=SHAPE, slots=2) as out:
        with pytest.raises(rs.Timeout, match="fewer than 1 consumers"):
            out.wait_for_consumers(timeout=0.01)
        with rs.attach(ring, timeout=0.08) as frames:
            with pytest.raises(rs.Timeout, match="within 0.08 s"):
                list(frames)
            out.write(filled(1))
            assert frames.next(0).id == 0


def test_bad_arguments_get_a_sentence(rs, ring):
    layouts = [(), (5,), (0, 5), (-1, 5), (5, 5, 2), (5, 5, 1), (5, 5, 3, 1), (2**40, 1)]
    creations = [{"shape": shape} for shape in layouts] + [{}, {"planes": {}}]
    creations += [
        {"shape": SHAPE, key: value}
        for key, values in {
            "dtype": ["complex64", object, "int64"],
            "format": ["Mono12", "Mono9", "RGB8"],
            "slots": [1, -1, 2**70],
            "overflow": ["sometimes"],
            "rate_hz": [float("nan"), -1],
        }.items()
        for value in values
    ]
    for options in creations:
        with pytest.raises(rs.BadInput, match=": "):
            rs.create(ring, **options)
    assert not ring_path(ring).exists()
    with rs.create(ring, shape=SHAPE, slots=2) as out:
        wrong = {"name": "", "delivery": "x", "wait": "", "every": 0, "timeout": -1, "plane": 0}
        for key, value in [*wrong.items(), ("ring", "../x")]:
            with pytest.raises(rs.BadInput, match=": "):
                rs.attach(**{"ring": ring, key: value})
        for array in (np.zeros(SHAPE), np.zeros(10, "u1"), None):
            with pytest.raises(rs.BadInput, match="does not fit"):
                out.write(array)
        assert out.published == 0
