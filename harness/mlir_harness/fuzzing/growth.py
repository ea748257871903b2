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
_WINDOWS = (tosa.max_pool2d, tosa.avg_pool2d, tosa.conv2d, tosa.depthwise_conv2d)
_MOVES = (tosa.concat, tosa.pad, tosa.slice, tosa.tile)
_ORDERS = (tosa.transpose, tosa.reshape, tosa.reverse, tosa.tile)
_RANGES = (tosa.cast, tosa.clamp, tosa.maximum, tosa.minimum, tosa.rescale, tosa.negate)
_RESHAPES = (tensor.collapse_shape, tensor.expand_shape)
_SLICES = (tensor.extract_slice, tensor.insert_slice, tensor.pad, tensor.concat, tensor.cast)
_PAIRS: tuple[tuple[tuple[Op, ...], tuple[Op, ...]], ...] = (
    ((tosa.pad,), _WINDOWS),
    (_RESHAPES, _RESHAPES),
    (_MOVES, _MOVES),
    (_ORDERS, (*_ORDERS, tosa.add, tosa.mul)),
    (_RANGES, _RANGES),
    ((tosa.greater, tosa.equal, tosa.logical_not), (tosa.select, tosa.logical_not)),
    (_RESHAPES, (tensor.dim, tensor.cast, tensor.extract_slice)),
    (_SLICES, (*_SLICES, *_RESHAPES, tensor.dim)),
    ((tensor.from_elements, tensor.splat, tensor.insert), (tensor.extract, tensor.reshape)),
)
"""Producers, and consumers with which upstream has patterns for some of them."""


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


def begin_with_a_pair(draft: Draft, ops: Sequence[Op]) -> None:
    """The first operand suits both ops, where that can be."""
    producer, consumer = map(draft.rng.choice, draft.rng.choice(_PAIRS))
    if producer in ops and consumer in ops:
        _add(draft, producer, None, consumer)
        if draft.values and _takes(consumer, x := draft.values[-1]):
            _add(draft, consumer, x, consumer)


def grow(draft: Draft, ops: Sequence[Op]) -> None:
    """Adds one op, unless no attempt gives a defined and informative result."""
    tensors = [one for one in draft.values if one.type.kind == "tensor"]
    for _ in range(_TRIES):
        x = None
        if tensors and draft.chance(0.9):
            x = tensors[-1] if draft.chance(0.7) else draft.rng.choice(tensors)
        op = _next_op(draft, [op for op in ops if x and _takes(op, x)] or ops, x)
        if _add(draft, op, x if x and _takes(op, x) else None, op):
            return


def _add(draft: Draft, op: Op, x: Value | None, follower: Op) -> bool:
    for caution in range(3):
        draft.caution = caution
        try:
            operand = x or _first_operand(draft, op, follower)
            draft.values += RECIPES[op].make(draft, op, operand).values
        except UndefinedInput:
            continue
        except (InvalidInput, NotModelled, Rejected):
            break
        return True
    return False


def _next_op(draft: Draft, ops: Sequence[Op], x: Value | None) -> Op:
    producer = x.node.op if x else None
    related = {producer, *(op for firsts, then in _PAIRS if producer in firsts for op in then)}
    if draft.chance(0.3):
        ops = [op for op in ops if op in related] or ops
    return draft.rng.choices(ops, [RECIPES[op].weight for op in ops])[0]


def _takes(op: Op, x: Value) -> bool:
    return len(x.shape) in RECIPES[op].ranks and x.dtype in _types(op)


def _types(op: Op) -> list[DType]:
    return [dtype for dtype, _ in op.types if not is_fp8(dtype)] or list(ALL)


def _first_operand(draft: Draft, op: Op, follower: Op) -> Value:
    dtypes = [one for one in _types(op) if one in _types(follower)] or _types(op)
    ranks = [one for one in RECIPES[op].ranks if one in RECIPES[follower].ranks]
    dtype = draft.rng.choices(dtypes, [1 + (one in (F32, I32)) for one in dtypes])[0]
    return draft.leaf(dtype, draft.shape(draft.rng.choice(ranks)))
