"""Finds a constant size that contradicts a type.

The verifier cannot see it, and the standard lowering goes by the type, so the results are right.
Other passes go by the constant.
"""

import re
from collections.abc import Iterator
from typing import Any

from mlir_harness.ir.context import ir
from mlir_harness.ir.module import Function, children

SIZED_BY_OPERANDS = re.compile(r"tensor\.pad .*\[[^]]*%|tensor\.insert_slice .*\] \[[^]]*%")
"""A module in which this is not found needs no look."""

Sizes = list[int | None]


def contradicted_sizes(function: Function) -> list[str]:
    """Nested ops are left alone, since they may never run."""
    ops = children(function.op) if len(function.blocks) == 1 else []
    return [detail for op in ops for detail in _contradictions(op)][:1]


def _contradictions(op: Any) -> Iterator[str]:
    if op.name == "tensor.pad":
        operands = iter(list(op.operands)[1:])
        low, high = (_mixed(op, f"static_{end}", operands) for end in ("low", "high"))
        terms = zip(low, _shape(op.operands[0]), high, strict=True)
        given = [None if None in three else sum(filter(None, three)) for three in terms]
        typed = _shape(op.results[0])
    elif op.name == "tensor.insert_slice":
        operands = iter(list(op.operands)[2:])
        _, given = (_mixed(op, f"static_{part}", operands) for part in ("offsets", "sizes"))
        typed = _shape(op.operands[0])
    else:
        return
    pairs = zip(given, typed, strict=True) if len(given) == len(typed) else ()
    for axis, (one, other) in enumerate(pairs):
        if None not in (one, other) and one != other:
            yield f"{op.name} gives axis {axis} the size {one}, but its tensor has {other}"


def _mixed(op: Any, attribute: str, operands: Iterator[Any]) -> Sizes:
    is_open = ir.ShapedType.is_dynamic_size
    return [_constant(next(operands)) if is_open(n) else n for n in op.attributes[attribute]]


def _constant(value: Any) -> int | None:
    op = _made_by(value, "arith.constant")
    return None if op is None else int(op.attributes["value"].value)


def _shape(value: Any) -> Sizes:
    """With the sizes that a cast hides."""
    if not isinstance(value.type, ir.RankedTensorType):
        return []
    own = [None if ir.ShapedType.is_dynamic_size(n) else n for n in value.type.shape]
    cast = _made_by(value, "tensor.cast")
    hidden = [] if cast is None else _shape(cast.operands[0])
    return [old if new is None else new for new, old in zip(own, hidden or own, strict=True)]


def _made_by(value: Any, name: str) -> Any:
    owner = value.owner
    return None if isinstance(owner, ir.Block) or owner.operation.name != name else owner.operation
