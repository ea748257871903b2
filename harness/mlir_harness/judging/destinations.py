"""Which arguments bufferization is free to overwrite."""

from typing import Any

from mlir_harness.ir.context import ir
from mlir_harness.ir.module import Function

_TOSA_WRITERS = {"tosa.scatter", "tosa.cond_if", "tosa.while_loop"}
_TENSOR_WRITERS = {"tensor.insert", "tensor.insert_slice", "tensor.parallel_insert_slice"}


def may_be_overwritten(function: Function, position: int) -> bool:
    """Any op may fold to its operand, so whatever is computed from the argument counts as it."""
    pending = [function.blocks[0].arguments[position]]
    seen = set(pending)
    while pending:
        for use in pending.pop().uses:
            if _is_destination(use.owner.operation, use.operand_number):
                return True
            fresh = [result for result in use.owner.operation.results if result not in seen]
            seen.update(fresh)
            pending += fresh
    return False


def _is_destination(op: Any, position: int) -> bool:
    if not isinstance(op.operands[position].type, ir.ShapedType):
        return False
    dialect = op.name.partition(".")[0]
    if dialect == "tosa":
        return op.name in _TOSA_WRITERS
    if dialect == "tensor":
        return op.name in _TENSOR_WRITERS and position == 1
    if dialect == "linalg":
        return bool(position >= len(op.operands) - max(len(op.results), 1))
    return bool(op.name != "func.return")
