"""Works out from a NumPy index which frames must be read."""

from typing import Any

import numpy as np

from ringside._stream import Array

Key = tuple[Any, ...]


def _axes_used(part: Any) -> int:
    if part is None or part is Ellipsis:
        return 0
    if isinstance(part, slice):
        return 1
    array = np.asarray(part)
    return array.ndim if array.dtype == bool else 1


def _is_basic(part: Any) -> bool:
    return (
        part is None
        or part is Ellipsis
        or (isinstance(part, slice | int | np.integer) and not isinstance(part, bool))
    )


def _is_whole(part: Any) -> bool:
    return isinstance(part, slice) and part == slice(None)


def _check(parts: list[Any], spans: list[int], shape: tuple[int, ...]) -> None:
    """Lets NumPy refuse a bad index, on a stand-in that is long only where bounds matter."""
    sides, axis = [1] * len(shape), 0
    for part, span in zip(parts, spans, strict=True):
        if part is not Ellipsis and not isinstance(part, slice):
            sides[axis : axis + span] = shape[axis : axis + span]
        axis += span
    np.broadcast_to(False, sides)[tuple(parts)]


def split_key(key: Any, shape: tuple[int, ...]) -> tuple[Array, Key, bool]:
    """Returns `frames` and `rest` such that `whole[key]` equals `whole[frames][rest]`.

    The third value is true if `rest` cuts the same region out of each frame.
    """
    parts = list(key) if isinstance(key, tuple) else [key]
    spare_axes = max(0, len(shape) - sum(map(_axes_used, parts)))
    spans = [spare_axes if part is Ellipsis else _axes_used(part) for part in parts]
    _check(parts, spans, shape)

    at = next((place for place, span in enumerate(spans) if span), None)  # Indexes the frames.
    if at is None or parts[at] is Ellipsis:
        frames = np.arange(shape[0])
    elif isinstance(parts[at], slice):
        frames = np.arange(*parts[at].indices(shape[0]))
        parts[at] = slice(None)
    else:
        chosen = np.asarray(parts[at])
        indices = np.nonzero(chosen) if chosen.dtype == bool else (chosen.astype(np.intp),)
        frames, places = np.unique(indices[0] % max(shape[0], 1), return_inverse=True)
        first: Any = 0 if _is_basic(parts[at]) else places.reshape(indices[0].shape)
        if np.array_equal(first, np.arange(len(frames))) and len(parts) == len(indices) == 1:
            first = slice(None)  # The same frames, without a second copy.
        parts[at : at + 1] = [first, *indices[1:]]

    cuts_frames = any(p is not Ellipsis and not _is_whole(p) for p in parts)
    keeps_first_axis = at == 0 and (parts[0] is Ellipsis or _is_whole(parts[0]))
    return frames, tuple(parts), cuts_frames and keeps_first_axis and all(map(_is_basic, parts))
