"""TOSA's elementwise ops of one operand."""

import numpy as np

from mlir_reference.accuracy import exp_factor, root_epsilon, scaled_error
from mlir_reference.dtypes import Array
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.integer import integer_result
from mlir_reference.intervals.real import float_function, may_flush, ulps
from mlir_reference.rules import boolean_type, integer_type, zero_point
from mlir_reference.tensor import Tensor


def abs(x: Tensor) -> Tensor:
    """The magnitude, so -0 gives +0."""
    if not x.dtype.is_float:
        return integer_result(np.abs, x.dtype, x)

    def kernel(a: Tensor) -> Tensor:
        ends = np.abs(a.low), np.abs(a.high)
        low = np.where((a.low < 0) & (a.high > 0), 0.0, np.minimum(*ends))
        return may_flush(Tensor(a.dtype, np.abs(a.value), low, np.maximum(*ends), a.may_be_nan))

    return elementwise(kernel, x.dtype, x)


def negate(x: Tensor, input_zp: int = 0, output_zp: int = 0) -> Tensor:
    """A float changes its sign. An integer gives output_zp - (x - input_zp), which saturates below
    32 bits."""
    dtype = x.dtype
    zero_point("input_zp", input_zp, dtype)
    zero_point("output_zp", output_zp, dtype)
    if dtype.is_float:
        return elementwise(
            lambda a: may_flush(Tensor(dtype, -a.value, -a.high, -a.low, a.may_be_nan)), dtype, x
        )
    if dtype.bits >= 32:
        return integer_result(np.negative, dtype, x)
    return integer_result(
        lambda a: np.clip(output_zp - (a - input_zp), dtype.min, dtype.max), dtype, x
    )


def bitwise_not(x: Tensor) -> Tensor:
    """Every bit is flipped."""
    return integer_result(np.invert, integer_type(x), x, wraps=True)


def logical_not(x: Tensor) -> Tensor:
    """True where x is false."""
    return integer_result(lambda a: 1 - a, boolean_type(x), x)


def clz(x: Tensor) -> Tensor:
    """The number of zeros above the highest set bit, which for 0 is the type's width."""
    dtype = integer_type(x)
    powers_of_two = 1 << np.arange(63)

    def leading_zeros(a: Array) -> Array:
        length = np.searchsorted(powers_of_two, a.astype(np.int64), side="right")
        return np.where(a < 0, 0, dtype.bits - length)

    return integer_result(leading_zeros, dtype, x)


def ceil(x: Tensor) -> Tensor:
    """The least whole number that is not below x."""
    return float_function(np.ceil, ulps(0.5, x.dtype), x)


def floor(x: Tensor) -> Tensor:
    """The greatest whole number that is not above x."""
    return float_function(np.floor, ulps(0.5, x.dtype), x)


def reciprocal(x: Tensor) -> Tensor:
    """1 / x, within 1 ulp. Zeros and infinities trade places and keep their signs."""
    return float_function(np.reciprocal, ulps(1, x.dtype), x)


def rsqrt(x: Tensor) -> Tensor:
    """1 / sqrt(x), within 2 ulp, and NaN below 0."""
    return float_function(lambda a: 1 / np.sqrt(a), ulps(2, x.dtype), x)


def exp(x: Tensor) -> Tensor:
    """e to the power x, with a relative error that grows with |x|. It is exact at 0 and the
    infinities."""
    return float_function(
        np.exp, lambda ref, a: scaled_error(ref, exp_factor(a, x.dtype), x.dtype), x
    )


def log(x: Tensor) -> Tensor:
    """The natural logarithm: -inf at 0, and NaN below it."""

    def bound(ref: Array, a: Array) -> Array:
        # The only infinite results are those of 0 and infinity, which allow no error.
        return np.where(np.isinf(ref), 0.0, scaled_error(ref, 5, x.dtype, at_least=0.5))

    return float_function(np.log, bound, x)


def sin(x: Tensor) -> Tensor:
    """The sine of x radians, with an absolute error of at most 2|x| sqrt(epsilon)."""

    def bound(ref: Array, a: Array) -> Array:
        return np.asarray(np.maximum(2 * root_epsilon(x.dtype) * np.abs(a), np.pi * x.dtype.tiny))

    return float_function(np.sin, bound, x, periodic=True)


def cos(x: Tensor) -> Tensor:
    """The cosine of x radians, with an absolute error of at most (1 + |x|) sqrt(epsilon)."""
    return float_function(
        np.cos, lambda ref, a: (1 + np.abs(a)) * root_epsilon(x.dtype), x, periodic=True
    )
