"""Chooses the next op of a program, and what it works on."""

from collections.abc import Collection, Sequence

from mlir_harness.errors import UsageError
from mlir_harness.fuzzing.draft import Draft, Rejected
from mlir_harness.fuzzing.recipes import RECIPES
from mlir_harness.fuzzing.recipes.base import is_fp8
from mlir_harness.ops import tensor, tosa
from mlir_harness.ops.legal_types import ALL
from mlir_harness.ops.table import BY_NAME
from mlir_harness.program.graph import Value
from mlir_harness.program.op import Op
from mlir_reference.dtypes import F32, I32, DType
from mlir_reference.errors import InvalidInput, NotModelled, UndefinedInput

_TRIES = 8
_RELATED: tuple[tuple[Op, ...], ...] = (
    (tosa.pad, tosa.max_pool2d, tosa.avg_pool2d, tosa.conv2d, tosa.depthwise_conv2d),
    (tosa.concat, tosa.pad, tosa.slice, tosa.tile),
    (tosa.transpose, tosa.reshape, tosa.reverse, tosa.tile, tosa.add, tosa.mul),
    (tosa.cast, tosa.clamp, tosa.maximum, tosa.minimum, tosa.rescale, tosa.negate),
    (tosa.greater, tosa.equal, tosa.logical_not, tosa.select),
    (tensor.collapse_shape, tensor.expand_shape, tensor.dim, tensor.cast),
    (tensor.extract_slice, tensor.insert_slice, tensor.pad, tensor.concat, tensor.cast),
    (tensor.from_elements, tensor.splat, tensor.insert, tensor.extract, tensor.reshape),
)
"""Upstream has patterns for pairs within each of these."""


def ops_named(names: Collection[str]) -> list[Op]:
    """All, if there is no name. A name with no dialect stands for that op of each."""
    found: list[Op] = []
    for name in names:
        ops = [BY_NAME.get(prefix + name) for prefix in ("", "tosa.", "tensor.")]
        if not (usable := [op for op in ops if op and op in RECIPES]):
            known = ", ".join(sorted(op.name for op in RECIPES))
            raise UsageError(f"--ops: {name} is not one of {known}")
        found += usable
    return list(dict.fromkeys(found or RECIPES))


def grow(draft: Draft, ops: Sequence[Op]) -> None:
    """Adds one op, unless no attempt gives a defined and informative result."""
    tensors = [one for one in draft.values if one.type.kind == "tensor"]
    for _ in range(_TRIES):
        x = None
        if tensors and draft.chance(0.9):
            x = tensors[-1] if draft.chance(0.7) else draft.rng.choice(tensors)
        op = _next_op(draft, [op for op in ops if x and _takes(op, x)] or ops, x)
        for caution in range(3):
            draft.caution = caution
            operand = x if x and _takes(op, x) else _first_operand(draft, op)
            try:
                draft.values += RECIPES[op].make(draft, op, operand).values
            except UndefinedInput:
                continue
            except (InvalidInput, NotModelled, Rejected):
                break
            return


def _next_op(draft: Draft, ops: Sequence[Op], x: Value | None) -> Op:
    producer = x.node.op if x else None
    groups: list[tuple[Op | None, ...]] = [group for group in _RELATED if producer in group] or [
        (producer,)
    ]
    if draft.chance(0.7 if len(groups[0]) > 1 else 0.2):
        related = draft.rng.choice(groups)
        ops = [op for op in ops if op in related] or ops
    # An op that takes only one rank seldom gets the chance to follow another.
    weights = (RECIPES[op].weight * (4 if x and len(RECIPES[op].ranks) == 1 else 1) for op in ops)
    return draft.rng.choices(ops, list(weights))[0]


def _takes(op: Op, x: Value) -> bool:
    return len(x.shape) in RECIPES[op].ranks and x.dtype in _types(op)


def _types(op: Op) -> list[DType]:
    return [dtype for dtype, _ in op.types if not is_fp8(dtype)] or list(ALL)


def _first_operand(draft: Draft, op: Op) -> Value:
    dtypes = _types(op)
    dtype = draft.rng.choices(dtypes, [1 + (one in (F32, I32)) for one in dtypes])[0]
    return draft.leaf(dtype, draft.shape(draft.rng.choice(RECIPES[op].ranks)))
