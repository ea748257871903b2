"""Recipes for the elementwise ops, and for control flow around them."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlir_harness.fuzzing.draft import Draft
from mlir_harness.fuzzing.numbers import special_number
from mlir_harness.fuzzing.recipes.base import Recipe, nan_mode, result_type, zero_points
from mlir_harness.ops import tosa
from mlir_harness.ops.table import OPERATIONS
from mlir_harness.program.graph import Node, Value
from mlir_harness.program.leaves import constant
from mlir_harness.program.op import Op
from mlir_reference.dtypes import I1, I8, I32, I48, DType


def _elementwise(draft: Draft, op: Op, x: Value) -> Node:
    names = [name for name, form in op.operand_forms.items() if form.is_data]
    operands = {
        name: _beside(draft, x, I1 if name == "condition" else x.dtype)
        for name in names[1:] and names
    }
    operands[draft.rng.choice([name for name in names if name != "condition"])] = x
    hidden = {axis for one in operands.values() for axis in one.type.dynamic}
    # Another operand may tell the size.
    if draft.chance(0.4):
        static = (
            axis
            for one in operands.values()
            for axis, size in enumerate(one.shape)
            if size > 1 and axis not in one.type.dynamic
        )
        hidden.difference_update(static)
    return draft.made(op, hidden, **operands, **_attributes(draft, op, x))


def _beside(draft: Draft, x: Value, dtype: DType) -> Value:
    """Either side may broadcast. Folders look for an operand that is all 0 or all 1."""
    # That a dynamic size is 1 shows only when it is broadcast.
    shape = tuple(
        draft.rng.choice((2, 3) if size == 1 else (1,))
        if draft.chance(0.8 if size == 1 and axis in x.type.dynamic else 0.25)
        else size
        for axis, size in enumerate(x.shape)
    )
    if draft.chance(0.3):
        neutral = np.full(shape, draft.rng.choice((0, 0, 1)))
        return draft.holding(neutral, dtype, is_constant=True)
    return draft.operand(dtype, shape)


def _attributes(draft: Draft, op: Op, x: Value) -> dict[str, Any]:
    rng, takes = draft.rng, op.signature.parameters
    chosen: dict[str, Any] = {"to": result_type(draft, op, x)} if "to" in takes else {}
    if "nan_mode" in takes:
        chosen["nan_mode"] = nan_mode(draft, x)
    if "input_zp" in takes:
        chosen |= zero_points(draft, x, "input_zp")
    if op is tosa.negate:
        chosen |= zero_points(draft, x, "output_zp")
    elif op is tosa.arithmetic_right_shift:
        chosen["round"] = draft.chance(0.6)
    elif op is tosa.mul and x.dtype is I32:
        chosen["shift"] = rng.choice((0, 0, 1, 1, 2, 2, 3, 15, 31, 32, 63))
    elif op is tosa.clamp:
        ends = (special_number(rng, x.dtype) for _ in range(2))
        chosen["low"], chosen["high"] = sorted(-3 if np.isnan(end) else end for end in ends)
    elif op is tosa.table:
        chosen["entries"] = draft.leaf(x.dtype, (256 if x.dtype is I8 else 513,), static=True)
    elif op is tosa.rescale:
        chosen |= _scale(draft, x, chosen["to"])
    return chosen


def _scale(draft: Draft, x: Value, to: DType) -> dict[str, Any]:
    rng = draft.rng
    scale32 = x.dtype is not I48 and draft.chance(0.7)
    per_channel = bool(x.shape) and draft.chance(0.3)
    bits, count = 30 if scale32 else 14, x.shape[-1] if per_channel else 1
    multipliers = [
        rng.choice((1 << bits, rng.randrange(2 << bits), (2 << bits) - 1)) for _ in range(count)
    ]
    # Mostly a scale that fills the result's range, so that not all is 0 or saturated.
    fitting = bits + max(int(np.abs(x.reference.value).max()).bit_length() - to.bits, -4)
    shifts = [rng.choice((bits, 31, 32, *range(fitting, fitting + 5))) for _ in range(count)]
    unsigned = rng.choice((None,) * 6 + ("input_unsigned", "output_unsigned"))
    chosen: dict[str, Any] = {
        "multiplier": multipliers if per_channel else multipliers[0],
        "shift": shifts if per_channel else shifts[0],
        "scale32": scale32,
        "per_channel": per_channel,
        "rounding": "double" if scale32 and draft.chance(0.5) else "single",
        "output_zp": rng.choice((0, 5, 127)) if to is I8 else 0,
    }
    return chosen | ({unsigned: True} if unsigned else {})


def _step(draft: Draft, dtype: DType) -> Op:
    """An op of two operands that keeps the type, and needs no attribute."""
    fitting = (tosa.add, tosa.sub, tosa.maximum, tosa.bitwise_xor, tosa.logical_or)
    return draft.rng.choice([op for op in fitting if (dtype, dtype) in op.types] or [tosa.add])


def _branch(draft: Draft, op: Op, x: Value) -> Node:
    inputs = [draft.cast(x, ()), draft.operand(x.dtype, x.shape, static=True)]
    condition = draft.holding(draft.chance(0.5), I1, is_constant=draft.chance(0.4))
    other = draft.rng.choice((_step(draft, x.dtype), lambda one, _: one))
    return draft.made(op, None, condition, inputs, _step(draft, x.dtype), other)


def _loop(draft: Draft, op: Op, x: Value) -> Node:
    step, limit = _step(draft, x.dtype), constant(draft.rng.randrange(4), I32)
    x, y = draft.cast(x, ()), draft.operand(x.dtype, x.shape, static=True)
    # The body moves x to y's place, and a place keeps its type from start to end.
    inputs = [draft.holding(0, I32, is_constant=draft.chance(0.5)), x, y if y.type == x.type else x]
    node = draft.made(
        op,
        None,
        inputs,
        lambda count, *_: tosa.greater(limit, count),
        lambda count, one, other: [tosa.add(count, constant(1, I32)), step(one, other), one],
    )
    return replace(node, types=tuple(value.type for value in inputs))


_WEIGHTS = dict.fromkeys((tosa.add, tosa.mul, tosa.cast, tosa.clamp, tosa.select), 3.0)

RECIPES = {
    op: Recipe(
        _elementwise, weight=_WEIGHTS.get(op, 1 if op.signature.parameters.keys() - {"x"} else 0.4)
    )
    for op in OPERATIONS
    if op.elementwise and op.types
} | {tosa.cond_if: Recipe(_branch, weight=0.4), tosa.while_loop: Recipe(_loop, weight=0.4)}
