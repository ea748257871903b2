"""Finds an encoding that the passes lost, also where a cast puts it back.

A loss shows as a crossing: an op with the encoding on one side only. Crossings count only for an
encoding and element type that the original neither crosses itself nor gives to an op for which
upstream has no rule.
"""

from collections.abc import Iterator
from typing import Any

from mlir_harness.ir.context import ir
from mlir_harness.ir.module import Function
from mlir_harness.ops.table import BY_NAME

_RESHAPES = {"tensor.collapse_shape", "tensor.expand_shape", "tosa.reshape"}
_KEEPING = {"tensor.cast", "tensor.extract_slice", "tensor.insert_slice", *_RESHAPES}

Mark = tuple[str, str]
"""An encoding and an element type."""


def dropped_encodings(before: Function, after: Function) -> list[str]:
    """The first loss at each kind of op, so that a known one hides no other."""
    excused = {mark for op in before.operations for mark in _excused_by(op)}
    losses: dict[str, str] = {}
    for op in after.operations:
        if op.name not in losses and (lost := _crossed(op) - excused) and _has_rule(op):
            operands, results = (", ".join(map(str, _types(v))) for v in (op.operands, op.results))
            losses[op.name] = f"{min(lost)[0]} is lost at {op.name}: ({operands}) -> {results}"
    if len(losses) > 1:
        # The cast only puts back what another op lost.
        losses.pop("tensor.cast", None)
    for old, new in zip(_signature(before), _signature(after), strict=False):
        if _is_tensor(new) and (lost := _marks([old]) - _marks([new]) - excused):
            losses.setdefault("", f"{min(lost)[0]} is lost in the signature: {old} became {new}")
    return list(losses.values())


def _excused_by(op: Any) -> Iterator[Mark]:
    operands, results = _types(op.operands), _types(op.results)
    if op.name == "tensor.insert_slice":
        # What is inserted without the destination's encoding has to be given it somewhere.
        yield from _marks(results) - _marks(operands[:1])
    if operands and results and not _has_rule(op):
        yield from _marks(operands + results)
    elif _has_rule(op) and _crossed(op):
        yield from _marks(operands + results)
        # The element type may change just where the program drops the encoding.
        for encoding, _ in _crossed(op):
            yield from ((encoding, str(one.element_type)) for one in operands + results)


def _has_rule(op: Any) -> bool:
    """Whether upstream means the op's result to carry its operand's encoding."""
    if op.name in _RESHAPES:
        # A dialect's encoding may be invalid at another rank.
        return not any(name.startswith("#") for name, _ in _marks(_types(op.operands)))
    if op.name.startswith("linalg."):
        ranks = {one.rank for one in _types(op.operands) + _types(op.results)}
        loops = str(op.attributes["iterator_types"]) if "iterator_types" in op.attributes else ""
        return len(ranks) == 1 and "reduction" not in loops and (loops != "" or _same_shapes(op))
    entry = BY_NAME.get(op.name)
    return (
        op.name in _KEEPING
        or bool(entry and entry.elementwise)
        or op.name.startswith(("arith.", "math."))
    )


def _same_shapes(op: Any) -> bool:
    return len({tuple(one.shape) for one in _types(op.operands) + _types(op.results)}) == 1


def _crossed(op: Any) -> set[Mark]:
    operands, results = _types(op.operands), _types(op.results)
    if op.name == "tensor.insert_slice":
        # What is inserted keeps its own encoding, whatever the destination's is.
        operands = operands[1:]
    if not (operands and results):
        return set()
    taken, given = _marks(operands), _marks(results)
    shared = {name for name, _ in taken} & {name for name, _ in given}
    return {mark for mark in taken | given if mark[0] not in shared}


def _signature(function: Function) -> list[Any]:
    declared = function.op.attributes["function_type"].value
    return [*declared.inputs, *declared.results]


def _is_tensor(type_: Any) -> bool:
    return isinstance(type_, ir.RankedTensorType)


def _types(values: Any) -> list[Any]:
    return [value.type for value in values if _is_tensor(value.type)]


def _marks(types: list[Any]) -> set[Mark]:
    encoded = (one for one in types if _is_tensor(one) and one.encoding is not None)
    return {(str(one.encoding), str(one.element_type)) for one in encoded}
