"""Recipes for TOSA's ops that move or reduce elements."""

import math

from mlir_harness.fuzzing.draft import Draft
from mlir_harness.fuzzing.numbers import special_number
from mlir_harness.fuzzing.recipes.base import SOME_AXIS, Recipe, factors, nan_mode
from mlir_harness.ops import tensor, tosa
from mlir_harness.program.graph import Node, Value
from mlir_harness.program.op import Op
from mlir_reference.dtypes import I32


def concat(draft: Draft, op: Op, x: Value) -> Node:
    axis = draft.rng.randrange(len(x.shape))
    inputs = [x]
    for _ in range(draft.rng.choice((0, 1, 1, 1, 2, 3))):
        size = draft.rng.choice((x.shape[axis], draft.size()))
        inputs.append(draft.operand(x.dtype, (*x.shape[:axis], size, *x.shape[axis + 1 :])))
    draft.rng.shuffle(inputs)
    hidden = set(frozenset.intersection(*(one.type.dynamic for one in inputs)))
    hidden |= {axis} if any(axis in one.type.dynamic for one in inputs) else set()
    # tensor.concat too may say more or less than its operands do.
    if op is tensor.concat and draft.chance(draft.style.dynamic / 2):
        hidden = set(draft.some_axes(len(x.shape))) if draft.chance(0.5) else set()
    return draft.made(op, hidden, inputs, axis)


def _pad(draft: Draft, op: Op, x: Value) -> Node:
    # A pad of just the height and width may merge with a pool or a convolution.
    axes = (1, 2) if len(x.shape) == 4 and draft.chance(0.7) else range(len(x.shape))
    padding = [draft.rng.choice((0, 1, 1, 2)) * (at // 2 in axes) for at in range(2 * len(x.shape))]
    value = 0 if draft.chance(0.5) else special_number(draft.rng, x.dtype)
    return draft.made(op, x.type.dynamic, x, padding, value)


def _reshape(draft: Draft, op: Op, x: Value) -> Node:
    count = math.prod(x.shape)
    shape = factors(draft.rng, count, draft.rng.randint(1, 4))
    inferred = [draft.rng.randrange(len(shape))] if x.type.dynamic or draft.chance(0.15) else []
    sizes = [-1 if axis in inferred else size for axis, size in enumerate(shape)]
    return draft.made(op, inferred if x.type.dynamic else (), x, sizes)


def _reverse(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, x.type.dynamic, x, draft.rng.randrange(len(x.shape)))


def _slice(draft: Draft, op: Op, x: Value) -> Node:
    rng = draft.rng
    start = [rng.choice((0, rng.randrange(size))) for size in x.shape]
    rest = [size - first for size, first in zip(x.shape, start, strict=True)]
    sizes = [rng.choice((left, rng.randint(1, left))) for left in rest]
    to_the_end = [at for at in x.type.dynamic if sizes[at] == rest[at] and draft.chance(0.6)]
    sizes = [-1 if axis in to_the_end else size for axis, size in enumerate(sizes)]
    return draft.made(op, to_the_end, x, start, sizes)


def _tile(draft: Draft, op: Op, x: Value) -> Node:
    return draft.made(op, x.type.dynamic, x, [draft.rng.choice((1, 1, 1, 2, 3)) for _ in x.shape])


def _transpose(draft: Draft, op: Op, x: Value) -> Node:
    perms = draft.rng.sample(range(len(x.shape)), len(x.shape))
    earlier = [one.node.arguments["perms"] for one in draft.values if one.node.op is op]
    if earlier and len(earlier[-1]) == len(perms) and draft.chance(0.6):
        perms = sorted(perms, key=earlier[-1].__getitem__)
    return draft.made(op, [perms.index(axis) for axis in x.type.dynamic], x, perms)


def _gather(draft: Draft, op: Op, x: Value) -> Node:
    batches, rows, channels = x.shape
    count = draft.size() if op is tosa.gather else draft.rng.randint(1, rows)
    pick = draft.rng.choices if op is tosa.gather else draft.rng.sample
    rows_picked = [pick(range(rows), k=count) for _ in range(batches)]
    indices = draft.holding(rows_picked, I32, False, draft.chance(draft.style.constant))
    if op is tosa.scatter:
        updates = draft.operand(x.dtype, (batches, count, channels))
        return draft.made(op, x.type.dynamic, x, indices, updates)
    return draft.made(op, x.type.dynamic - {1} | indices.type.dynamic & {1}, x, indices)


def _reduce(draft: Draft, op: Op, x: Value) -> Node:
    (axis,) = draft.rng.choices(range(len(x.shape)), x.shape)
    hidden = [at - (op is tosa.argmax and at > axis) for at in x.type.dynamic - {axis}]
    mode = {"nan_mode": nan_mode(draft, x)} if "nan_mode" in op.defaults else {}
    return draft.made(op, hidden, x, axis, **mode)


_REDUCTIONS = (
    *(tosa.reduce_all, tosa.reduce_any, tosa.reduce_max, tosa.reduce_min),
    *(tosa.reduce_sum, tosa.reduce_product, tosa.argmax),
)

RECIPES = dict.fromkeys(_REDUCTIONS, Recipe(_reduce, SOME_AXIS, 2)) | {
    tosa.concat: Recipe(concat, SOME_AXIS, 2),
    tosa.pad: Recipe(_pad, SOME_AXIS, 2),
    tosa.reshape: Recipe(_reshape, weight=2),
    tosa.reverse: Recipe(_reverse, SOME_AXIS),
    tosa.slice: Recipe(_slice, SOME_AXIS, 2),
    tosa.tile: Recipe(_tile, SOME_AXIS, 1.5),
    tosa.transpose: Recipe(_transpose, SOME_AXIS, 2),
    tosa.gather: Recipe(_gather, (3,)),
    tosa.scatter: Recipe(_gather, (3,)),
}
