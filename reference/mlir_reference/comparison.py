"""TOSA's comparisons, and select."""

from collections.abc import Callable

import numpy as np

from mlir_reference.dtypes import I1, Array
from mlir_reference.errors import legal
from mlir_reference.floats import flushed
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.real import has_subnormal_end, may_flush
from mlir_reference.rules import same_type
from mlir_reference.tensor import Tensor


def equal(x: Tensor, y: Tensor) -> Tensor:
    """True where x equals y. NaN equals nothing, and -0 equals +0."""

    def outcomes(a: Tensor, b: Tensor) -> tuple[Array, Array]:
        return (a.low == b.high) & (a.high == b.low), (a.low <= b.high) & (b.low <= a.high)

    return _compare(np.equal, outcomes, x, y)


def greater(x: Tensor, y: Tensor) -> Tensor:
    """True where x > y, so false where either is NaN."""
    return _compare(np.greater, lambda a, b: (a.low > b.high, a.high > b.low), x, y)


def greater_equal(x: Tensor, y: Tensor) -> Tensor:
    """True where x >= y, so false where either is NaN."""
    return _compare(np.greater_equal, lambda a, b: (a.low >= b.high, a.high >= b.low), x, y)


def _compare(
    predicate: Callable[[Array, Array], Array],
    outcomes: Callable[[Tensor, Tensor], tuple[Array, Array]],
    x: Tensor,
    y: Tensor,
) -> Tensor:
    """`outcomes` says where the predicate holds for all numbers in two intervals, and for some."""
    same_type(x, y)

    def compare(a: Tensor, b: Tensor) -> Tensor:
        value = predicate(a.value, b.value).astype(np.int64)
        if a.is_exact and b.is_exact:
            return Tensor.point(I1, value)
        always, sometimes = outcomes(a, b)
        return Tensor.between(I1, value, always & ~a.may_be_nan & ~b.may_be_nan, sometimes)

    def kernel(a: Tensor, b: Tensor) -> Tensor:
        if has_subnormal_end(a) or has_subnormal_end(b):
            return compare(a, b).union(compare(_flushed(a), _flushed(b)))
        return compare(a, b)

    return elementwise(kernel, I1, x, y)


def _flushed(x: Tensor) -> Tensor:
    value, low, high = (flushed(array, x.dtype) for array in (x.value, x.low, x.high))
    return Tensor(x.dtype, value, low, high, x.may_be_nan)


def select(condition: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """The second operand where the condition holds and the third elsewhere. All three broadcast."""
    legal(condition.dtype is I1, f"select's condition must be i1, got {condition.dtype}")

    def kernel(choice: Tensor, a: Tensor, b: Tensor) -> Tensor:
        result = a.where(choice.value, b)
        if not choice.is_exact:
            result = result.union(a.where(choice.low, b)).union(a.where(choice.high, b))
        return may_flush(result)

    return elementwise(kernel, same_type(x, y), condition, x, y)
