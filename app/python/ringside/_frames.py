"""What a consumer hands out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ringside._stream import Array


@dataclass(slots=True, eq=False)
class Frame:
    """One frame, or one cut."""

    planes: tuple[Array, ...] = field(repr=False)
    """An image for each of the stream's planes."""
    id: int
    """The source's count, which goes on across frames that it dropped."""
    sequence: int
    """Its place in the ring."""
    host_time_ns: int
    """When it was acquired, on the clock of `time.monotonic_ns`."""
    utc_ns: int
    """The same time, since the epoch."""
    camera_time_ns: int
    """On the camera's own clock; -1 if there is none."""
    missed: int
    """How many frames before this one were overwritten before this consumer had read them."""
    dropped: int
    """How many frames before this one the source never published."""
    _still_holds: Callable[[int], bool] | None = field(default=None, repr=False)

    @property
    def pixels(self) -> Array:
        """The image; of a whole cut, the first plane."""
        return self.planes[0]

    @property
    def overwritten(self) -> bool:
        """Whether the producer has taken back a view's memory by now. Never true of a copy.

        Ask after reading the pixels: if it is false then, all that was read was this frame's.
        """
        return self._still_holds is not None and not self._still_holds(self.sequence)


@dataclass(slots=True, eq=False)
class Batch:
    """Validated copies of one or more frames, with no loss among them."""

    planes: tuple[Array, ...] = field(repr=False)
    """An array of shape (frames, ...) for each of the stream's planes."""
    stamps: Array
    """A row for each frame, with the fields id, sequence, host_time_ns, utc_ns, camera_time_ns."""
    missed: int
    """As for a `Frame`: before the first one."""
    dropped: int

    @property
    def pixels(self) -> Array:
        """The images as one array; of whole cuts, the first plane's."""
        return self.planes[0]

    def __len__(self) -> int:
        return len(self.stamps)
