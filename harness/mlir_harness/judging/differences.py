"""Says where two arrays differ, in a few lines."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from mlir_reference.dtypes import Array, DType
from mlir_reference.tensor import Tensor

_ROWS = 6


def describe(wanted: Tensor, got: Array, bound: str, operands: Mapping[str, Array]) -> str:
    wrong = ~wanted.admits(got)
    count = int(wrong.sum())
    exact = not (wanted.inexact & wrong).any()
    rule = "must be exact" if exact else f"by more than {bound}"
    headline = f"{count} of {wrong.size} elements differ ({rule}){_whereabouts(wrong)}"
    rows = [["index", *operands, "expected", "got", *([] if exact else ["allowed"])]]
    for flat in np.flatnonzero(wrong)[:_ROWS]:
        index = np.unravel_index(flat, wrong.shape)
        given = [str(array[index]) for array in operands.values()]
        numbers = [_number(array[index], wanted.dtype) for array in (wanted.value, got)]
        ends = " to ".join(_number(end[index], wanted.dtype) for end in (wanted.low, wanted.high))
        rows.append([str([int(i) for i in index]), *given, *numbers, *([] if exact else [ends])])
    return "\n".join([headline, *_aligned(rows), *(["..."] if count > _ROWS else [])])


def _number(number: Array, dtype: DType) -> str:
    if not dtype.is_float:
        return str(number.item())
    return str(np.float32(number.item())) if dtype.bits <= 32 else repr(number.item())


def _whereabouts(wrong: Array) -> str:
    """Names the one or two edges that hold every wrong element, which points at a border bug."""
    edges = [
        (axis, end) for axis, size in enumerate(wrong.shape) if size > 2 for end in (0, size - 1)
    ]
    if wrong.sum() < 3 or wrong.ndim < 2:
        return ""
    places = np.nonzero(wrong)
    for count in (1, 2):
        for chosen in itertools.combinations(edges, count):
            if np.any([places[axis] == end for axis, end in chosen], axis=0).all():
                names = " or ".join(f"{end} on axis {axis}" for axis, end in chosen)
                return f"; all are at {names}"
    return ""


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "   ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
