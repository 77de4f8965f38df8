"""What any process may ask of a ring without attaching to it."""

import json
import time
from typing import Any, NamedTuple

from ringside import _native
from ringside._errors import whole


class Trigger(NamedTuple):
    """Where and when in a run a trigger fell."""

    sequence: int
    """The first frame at or after the event."""
    host_time_ns: int
    utc_ns: int
    source: str


def trigger(
    ring: str = "main", *, source: str = "python", host_time_ns: int | None = None
) -> Trigger:
    """Fires the archivers that are armed on a ring, and marks the recordings under way.

    `source` says who fired, in up to 39 bytes. `host_time_ns` is when the event happened, by
    default now: for an event seen in a frame, pass that frame's.
    """
    when = time.monotonic_ns() if host_time_ns is None else whole("host_time_ns", host_time_ns)
    return Trigger(*_native.trigger(ring, source, when), source)


def rings() -> list[str]:
    """The names of the rings on this host, live or not."""
    return _native.rings()


def status(ring: str = "main") -> dict[str, Any]:
    """A ring's counters and consumers, with the keys that `ringside status --json` prints."""
    result: dict[str, Any] = json.loads(_native.status(ring))
    return result
