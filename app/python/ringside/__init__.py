"""Frames from high-speed cameras as NumPy arrays: live from a ring, or from a recording.

    with ringside.attach("main") as frames:
        for frame in frames:
            print(frame.id, frame.pixels.mean())

`attach` reads a ring, `create` writes one, and `open` reads a recording.
"""

from ringside._consumer import Consumer, Ledger, attach
from ringside._control import Trigger, rings, status, trigger
from ringside._errors import BadInput, Error, Stopped, Timeout
from ringside._frames import Batch, Frame
from ringside._native import version as __version__
from ringside._producer import Producer, create
from ringside._recording import Gap, Recording, open
from ringside._stream import Plane, Stream

__all__ = [
    "BadInput",
    "Batch",
    "Consumer",
    "Error",
    "Frame",
    "Gap",
    "Ledger",
    "Plane",
    "Producer",
    "Recording",
    "Stopped",
    "Stream",
    "Timeout",
    "Trigger",
    "__version__",
    "attach",
    "create",
    "open",
    "rings",
    "status",
    "trigger",
]

# Tracebacks and pickles then name `ringside.Error`, and not the private module that it is in.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
