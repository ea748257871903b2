"""Sizes to try for a function's dynamic dimensions."""

import re
from collections.abc import Callable, Iterator, Sequence

from mlir_harness.ir.module import Function
from mlir_harness.program.types import ValueType
from mlir_harness.subjects.data import Shape

Shapes = tuple[Shape, ...]

_BY_AXIS = (3, 5, 2, 4, 2, 3)
_UNIFORM = (3, 4, 2, 5, 6, 7, 8, 9, 12, 16, 32, 64)
_MOST_STATIC = 8


def likely_shapes(function: Function) -> list[Shapes]:
    """The most telling first: sizes that differ between axes, so that a swap shows."""
    declared = function.parameter_types
    if not any(one.dynamic for one in declared):
        return [_filled(declared, lambda *_: 0)]
    static = list(_static_shapes(function))

    def like_a_neighbour(shape: Sequence[int | None], axis: int) -> int:
        peers = (other[axis] for other in static if len(other) == len(shape))
        return next((size for size in peers if size > 1), _BY_AXIS[axis % len(_BY_AXIS)])

    seen = list(dict.fromkeys(size for shape in static for size in shape if size > 1))
    uniform = (*_UNIFORM[:2], *seen[:_MOST_STATIC], *_UNIFORM[2:], 1)
    candidates = [_filled(declared, like_a_neighbour)]
    candidates += [_filled(declared, lambda *_, size=size: size) for size in uniform]
    return list(dict.fromkeys(candidates))


def broadcasting_shapes(function: Function, working: Shapes) -> list[Shapes]:
    """Each of the first arguments in turn gets a 1 wherever it is dynamic."""
    ones = _filled(function.parameter_types, lambda *_: 1)
    changed = [index for index, shape in enumerate(working) if shape != ones[index]]
    return [(*working[:index], ones[index], *working[index + 1 :]) for index in changed[:3]]


def _filled(
    declared: Sequence[ValueType], size_of: Callable[[Sequence[int | None], int], int]
) -> Shapes:
    shapes = [one.shape or () for one in declared]
    return tuple(
        tuple(size_of(shape, axis) if size is None else size for axis, size in enumerate(shape))
        for shape in shapes
    )


def _static_shapes(function: Function) -> Iterator[Shape]:
    """Of every value in the function, with 0 where it is dynamic."""
    values = (value for op in function.operations for value in (*op.operands, *op.results))
    for name in dict.fromkeys(str(value.type) for value in values):
        if sizes := re.match(r"(?:tensor|memref)<((?:[\d?]+x)+)", name):
            yield tuple(int(size) for size in sizes[1].replace("?", "0").split("x")[:-1])
