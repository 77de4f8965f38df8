"""What the frames of a run have in common."""

import json
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringside._errors import whole

Array = NDArray[Any]

STAMP = np.dtype(
    [
        ("id", "u8"),
        ("sequence", "u8"),
        ("host_time_ns", "i8"),
        ("utc_ns", "i8"),
        ("camera_time_ns", "i8"),
    ]
)
# One row, at a fraction of NumPy's cost.
unpack_stamp: Callable[[bytes], tuple[int, int, int, int, int]] = struct.Struct("=QQqqq").unpack


@dataclass(frozen=True)
class Plane:
    """One image of each frame. A plain frame has one plane, whose name is empty."""

    name: str
    shape: tuple[int, ...]
    """(height, width), or (height, width, channels) for colour, which is always RGB."""
    dtype: np.dtype[Any]
    format: str
    """The source's GenICam pixel format, such as "Mono12p". Arrays are always unpacked."""


@dataclass(frozen=True)
class Stream:
    """What every frame of a run or a recording has in common."""

    planes: tuple[Plane, ...]
    """The images that each frame gives: several only for cuts."""
    rate_hz: float
    """The nominal rate; 0 if the source is unpaced."""
    source: str
    profile: str
    details: dict[str, Any]
    """Whatever else is known about the camera or the file."""


def describe(native: dict[str, Any]) -> Stream:
    planes = tuple(
        Plane(plane["name"], tuple(plane["shape"]), np.dtype(plane["dtype"]), plane["format"])
        for plane in native["planes"]
    )
    details = json.loads(native["details"] or "{}")
    return Stream(planes, native["rate_hz"], native["source"], native["profile"], details)


def plane_choice(plane: int | str | None) -> int | str | None:
    return plane if plane is None or isinstance(plane, str) else whole("plane", plane)
