"""Recipes for the tensor dialect, whose types must agree exactly with the operands."""

import itertools
import math
from typing import Any

from mlir_harness.fuzzing.draft import Draft
from mlir_harness.fuzzing.recipes.base import SOME_AXIS, Recipe, factors
from mlir_harness.fuzzing.recipes.layout import concat
from mlir_harness.ops import arith, tensor
from mlir_harness.program.graph import Node, Value
from mlir_harness.program.op import Op
from mlir_reference.dtypes import I1, I32


def _cast(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, [axis for axis in range(len(x.shape)) if draft.chance(0.5)], x)


def _position(draft: Draft, x: Value) -> list[int | Value]:
    return [draft.index(draft.rng.randrange(size)) for size in x.shape]


def _extract(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, None, x, _position(draft, x))


def _insert(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, None, draft.scalar(x.dtype), x, _position(draft, x))


def _dim(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, None, x, draft.rng.choice([*x.type.dynamic] or range(len(x.shape))))


def _index_cast(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, None, Value(_dim(draft, tensor.dim, x)), I32)


def _from_elements(draft: Draft, op: Op, x: Value) -> Node:
    shape = [min(size, 3) for size in x.shape[:3]]
    elements = [draft.scalar(x.dtype) for _ in range(math.prod(shape))]
    return draft.made(op, None, elements, shape)


def _splat(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, None, draft.scalar(x.dtype), [draft.index(size) for size in x.shape])


def _collapse(draft: Draft, op: Op, x: Value) -> Node:
    rank = len(x.shape)
    cuts = sorted(draft.rng.sample(range(1, rank), draft.rng.randrange(rank - 1)))
    groups = [range(*ends) for ends in itertools.pairwise([0, *cuts, rank])]
    hidden = [at for at, group in enumerate(groups) if x.type.dynamic.intersection(group)]
    return draft.made(op, hidden, x, groups)


def _expand(draft: Draft, op: Op, x: Value) -> Node:
    rng, groups, shape = draft.rng, [], list[int | Value]()
    split = rng.choices(range(len(x.shape)), k=rng.randint(1, 2))
    for axis, size in enumerate(x.shape):
        sizes = factors(rng, size, 1 + split.count(axis))
        places = range(len(sizes))
        hidden = rng.sample(places, rng.choice(places) + 1) if axis in x.type.dynamic else []
        groups.append(range(len(shape), len(shape) + len(sizes)))
        shape += [draft.index(sizes[place], place in hidden) for place in places]
    return draft.made(op, None, x, groups, shape)


def _reshape(draft: Draft, op: Op, x: Value) -> Node:
    shape = factors(draft.rng, math.prod(x.shape), draft.rng.randint(1, 3))
    return draft.made(op, draft.some_axes(len(shape)), x, shape)


def _pad(draft: Draft, op: Op, x: Value) -> Node:
    low, high = ([draft.index(draft.rng.choice((0, 0, 1, 2))) for _ in x.shape] for _ in range(2))
    run_time = (at for side in (low, high) for at, n in enumerate(side) if isinstance(n, Value))
    return draft.made(op, {*x.type.dynamic, *run_time}, x, low, high, draft.scalar(x.dtype))


def _window(draft: Draft, sizes: list[int], whole: tuple[int, ...]) -> dict[str, Any]:
    """Offsets and strides with which a slice of these sizes fits."""
    offsets, strides = [], []
    steps = (1,) if draft.chance(0.6) else (1, 2, 3)
    for size, room in zip(sizes, whole, strict=True):
        stride = draft.rng.choice([step for step in steps if (size - 1) * step < room])
        offsets.append(draft.index(draft.rng.randrange(room - (size - 1) * stride)))
        strides.append(draft.index(stride, len(steps) > 1 and draft.chance(draft.style.dynamic)))
    return {"offsets": offsets, "strides": strides}


def _part(draft: Draft, x: Value) -> tuple[list[int], list[int]]:
    """The sizes of a slice, and those of its unit axes that it does without."""
    sizes = [draft.rng.choice((size, 1, draft.rng.randint(1, size))) for size in x.shape]
    return sizes, [axis for axis, size in enumerate(sizes) if size == 1 and draft.chance(0.5)]


def _extract_slice(draft: Draft, op: Op, x: Value) -> Node:
    sizes, dropped = _part(draft, x)
    given = [size if at in dropped else draft.index(size) for at, size in enumerate(sizes)]
    return draft.made(op, None, x, sizes=given, dropped=dropped, **_window(draft, sizes, x.shape))


def _insert_slice(draft: Draft, op: Op, x: Value) -> Node:
    if draft.chance(0.5):
        sizes, dropped = _part(draft, x)
        kept = tuple(size for axis, size in enumerate(sizes) if axis not in dropped)
        part, whole = draft.operand(x.dtype, kept), x
    else:
        sizes, dropped, part = list(x.shape), [], x
        room = tuple(size + draft.rng.choice((0, 0, 1, 2)) for size in sizes)
        # An unwritten i1 may be neither true nor false.
        is_empty = x.dtype is not I1 and draft.chance(0.2)
        whole = (
            tensor.empty([*map(draft.index, room)], x.dtype)
            if is_empty
            else draft.operand(x.dtype, room)
        )
    axes = [axis for axis in range(len(sizes)) if axis not in dropped]
    hidden = [axes[axis] for axis in part.type.dynamic]
    given = [draft.index(size, axis in hidden) for axis, size in enumerate(sizes)]
    return draft.made(op, None, part, whole, sizes=given, **_window(draft, sizes, whole.shape))


_SLICED_RANKS = (1, 2, 2, 3, 3, 3, 3, 4, 4, 5)
"""From rank 3, a type may not tell which unit axes were dropped."""

RECIPES = {
    tensor.cast: Recipe(_cast, SOME_AXIS),
    tensor.extract: Recipe(_extract),
    tensor.insert: Recipe(_insert),
    tensor.dim: Recipe(_dim, SOME_AXIS),
    arith.index_cast: Recipe(_index_cast, SOME_AXIS, 0.3),
    tensor.from_elements: Recipe(_from_elements),
    tensor.splat: Recipe(_splat, weight=0.7),
    tensor.collapse_shape: Recipe(_collapse, (2, 2, 3, 3, 4, 5), 3),
    tensor.expand_shape: Recipe(_expand, (1, 1, 2, 2, 3, 4), 3),
    tensor.reshape: Recipe(_reshape, SOME_AXIS, 0.7),
    tensor.concat: Recipe(concat, SOME_AXIS, 2),
    tensor.pad: Recipe(_pad, SOME_AXIS, 2),
    tensor.extract_slice: Recipe(_extract_slice, _SLICED_RANKS, 5),
    tensor.insert_slice: Recipe(_insert_slice, _SLICED_RANKS, 3),
}
