"""The names that `mlir_harness` offers to cases."""

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.ops import arith, tensor, tosa
from mlir_harness.program.graph import Value
from mlir_harness.program.leaves import argument, constant
from mlir_reference.dtypes import (
    BF16,
    F8E4M3,
    F8E5M2,
    F16,
    F32,
    F64,
    I1,
    I4,
    I8,
    I16,
    I32,
    I48,
    I64,
    INDEX,
    DType,
)
from mlir_reference.errors import InvalidInput
from mlir_reference.image import align_corners, asymmetric, half_pixel

__all__ = [
    "BF16",
    "F8E4M3",
    "F8E5M2",
    "F16",
    "F32",
    "F64",
    "I1",
    "I4",
    "I8",
    "I16",
    "I32",
    "I48",
    "I64",
    "INDEX",
    "TOSA_TO_LINALG",
    "DType",
    "InvalidInput",
    "Value",
    "align_corners",
    "argument",
    "arith",
    "asymmetric",
    "constant",
    "half_pixel",
    "tensor",
    "tosa",
]
