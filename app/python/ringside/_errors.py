"""The exceptions, and the checks of arguments that raise them."""

import math
import operator
from typing import SupportsIndex


class Error(Exception):
    """Something failed. The message names the cause and the remedy."""


class BadInput(Error, ValueError):
    """The request, or a file that it names, is wrong."""


class Timeout(Error, TimeoutError):
    """A wait ran out. Nothing was lost, and it can be tried again."""


class Stopped(Error):
    """`ringside stop` has asked this producer to end its run."""


def whole(name: str, value: SupportsIndex, least: int = 0, most: int = 2**63 - 1) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise BadInput(f"{name} cannot be {number}: give a number from {least} to {most}")
    return number


def seconds(timeout: float | None, default: float = math.inf) -> float:
    if timeout is None:
        return default
    if not timeout >= 0:
        raise BadInput(f"timeout cannot be {timeout}: give 0 or more seconds")
    return float(timeout)
