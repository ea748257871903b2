"""Ops of MLIR's arith dialect that turn data into sizes and back."""

import numpy as np

from mlir_reference.dtypes import I1, INDEX, DType
from mlir_reference.errors import legal
from mlir_reference.intervals.integer import integer_result
from mlir_reference.tensor import Tensor


def index_cast(x: Tensor, to: DType = INDEX) -> Tensor:
    """Widening extends the sign, so true becomes -1. Narrowing keeps the low bits."""
    legal(
        (x.dtype is INDEX) != (to is INDEX) and not (x.dtype.is_float or to.is_float),
        f"index_cast is between index and an integer type, got {x.dtype} to {to}",
    )
    return integer_result(np.negative if x.dtype is I1 else np.positive, to, x, wraps=True)
