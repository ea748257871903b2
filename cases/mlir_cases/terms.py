"""Operands for the ops that combine many elements."""

import numpy as np

from mlir_cases.inputs import Shape, seeded
from mlir_harness import DType, Value, argument

NAN_MODES = ("propagate", "ignore")


def terms(dtype: DType, shape: Shape, *key: object, dynamic: tuple[int, ...] = ()) -> Value:
    """Both signs and one magnitude, so that no term can be lost inside the bound of a sum."""
    rng = seeded(dtype.name, shape, *key)
    if dtype.is_float:
        numbers = rng.choice([-1, 1], shape) * rng.uniform(0.5, 2, shape)
    else:
        # Wide types leave room for the sum.
        most = min(int(dtype.max), 2 ** (dtype.bits - 6) if dtype.bits > 16 else 2**15)
        numbers = rng.integers(max(int(dtype.min), -most), most, shape, endpoint=True)
    return argument(np.asarray(numbers), dtype, dynamic=dynamic)
