"""Short ways to make the operands of ops that move data."""

from collections.abc import Iterable

import numpy as np

from mlir_cases.inputs import Shape, distinct_values
from mlir_harness import INDEX, DType, Value, argument, constant


def data(dtype: DType, shape: Shape, start: int = 0, dynamic: Iterable[int] = ()) -> Value:
    """An argument of distinct values. Two have none in common if their starts are far apart."""
    return argument(distinct_values(dtype, shape, start), dtype, dynamic=dynamic)


def listed(dtype: DType, shape: Shape, start: int = 0) -> Value:
    """A constant of distinct values."""
    return constant(distinct_values(dtype, shape, start), dtype)


def splat(dtype: DType, shape: Shape, number: float = 7) -> Value:
    return constant(np.full(shape, number), dtype)


def scalar(dtype: DType, start: int = 200) -> Value:
    return argument(distinct_values(dtype, (), start), dtype, scalar=True)


def index(number: int) -> Value:
    """Known only at run time."""
    return argument(number, INDEX, scalar=True)


def fixed(number: int) -> Value:
    """An index that is an operand, and that folding can move into an attribute."""
    return constant(number, INDEX, scalar=True)
