"""The ways in which the reference declines to give an answer."""

import numpy as np
from numpy.typing import ArrayLike


class InvalidInput(ValueError):
    """The program or its data is at fault, so no result says anything about a compiler."""


class IllegalProgram(InvalidInput):
    """A rule about shapes, types or attributes is broken."""


class UndefinedInput(InvalidInput):
    """A precondition on the data fails, or may fail for some value in an interval."""


class NotModelled(Exception):
    """MLIR accepts this form, but no specification says what it computes."""


def legal(condition: object, message: str) -> None:
    if not condition:
        raise IllegalProgram(message)


def defined(mask: ArrayLike, message: str, *operands: ArrayLike) -> None:
    """Require `mask` everywhere. The error quotes `operands` at the first place where it fails."""
    holds = np.asarray(mask)
    if holds.all():
        return
    if operands:
        holds, *arrays = np.broadcast_arrays(holds, *operands)
        first = int(holds.argmin())
        message += ", got " + " and ".join(str(array.flat[first]) for array in arrays)
    raise UndefinedInput(message)
