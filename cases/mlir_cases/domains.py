"""Keeps the operands of elementwise ops where the specification defines a result."""

import numpy as np

from mlir_cases.inputs import Array, Shape, random_values
from mlir_harness import DType


def defined_only(op: str, dtype: DType, *operands: Array | float) -> list[Array]:
    """The operands, broadcast and flattened, less the elements on which `op` is undefined."""
    arrays = np.broadcast_arrays(*operands)
    kept = _is_defined(op, dtype, arrays[0], arrays[-1])
    return [array[kept] for array in arrays]


def _is_defined(op: str, dtype: DType, x: Array, y: Array) -> Array:
    kept: Array = np.ones(x.shape, bool)
    if op == "pow":
        # A subnormal may be read as zero.
        positive = (x >= dtype.tiny) | ((x >= 0) & (y >= dtype.tiny))
        kept = positive & np.isfinite(x) & np.isfinite(y)
    elif dtype.is_float:
        return kept
    elif op in ("add", "sub"):
        result = x + y if op == "add" else x - y
        kept = (result >= dtype.min) & (result <= dtype.max)
    elif op in ("abs", "negate") and dtype.bits == 32:
        kept = x != dtype.min
    elif op == "intdiv":
        kept = (y != 0) & ((x != dtype.min) | (y != -1))
    elif op.endswith("shift"):
        kept = (y >= 0) & (y < dtype.bits)
    return kept


def random_operands(op: str, dtype: DType, *shapes: Shape) -> list[Array]:
    """An operand of each shape, such that `op` has a telling result however they broadcast."""
    operands = [random_values(dtype, shape, op, index) for index, shape in enumerate(shapes)]
    if op in ("log", "rsqrt", "pow"):
        operands[0] = np.abs(operands[0])
    elif op in ("add", "sub") and not dtype.is_float:
        operands = [operand // 2 for operand in operands]
    elif op == "intdiv":
        operands[1] = np.where(operands[1] < 0, -1, 1) * (operands[1] % 13 + 1)
    elif op.endswith("shift"):
        operands[1] = operands[1] % dtype.bits
    elif op in ("equal", "greater", "greater_equal"):
        # With few values to draw from, equal pairs are common.
        operands = [np.floor(operand * 7) % 4 - 2 for operand in operands]
    return operands
