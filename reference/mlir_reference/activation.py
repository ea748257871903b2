"""TOSA's activation functions."""

import numpy as np

from mlir_reference.accuracy import exp_factor, scaled_error
from mlir_reference.binary import maximum, minimum
from mlir_reference.dtypes import Array
from mlir_reference.error_function import error_function
from mlir_reference.errors import legal
from mlir_reference.intervals.real import either_zero, float_function, float_result, ulps
from mlir_reference.rules import float_type, in_range
from mlir_reference.tensor import Tensor


def erf(x: Tensor) -> Tensor:
    """The error function, within 5 ulp."""
    return float_result(error_function, ulps(5, x.dtype), float_type(x), x)


def sigmoid(x: Tensor) -> Tensor:
    """1 / (1 + exp(-x)), with a relative error of at most (2 + 2|x|) epsilon."""

    def bound(ref: Array, a: Array) -> Array:
        return scaled_error(ref, 2 * (1 + np.abs(a)), x.dtype)

    return either_zero(float_function(lambda a: 1 / (1 + np.exp(-a)), bound, x))


def tanh(x: Tensor) -> Tensor:
    """The hyperbolic tangent. It keeps the sign of a zero, and is -1 and 1 at the infinities."""

    def bound(ref: Array, a: Array) -> Array:
        return scaled_error(ref, 4 * exp_factor(a, x.dtype), x.dtype, at_least=0.5)

    return float_function(np.tanh, bound, x)


def clamp(x: Tensor, low: float, high: float, nan_mode: str = "propagate") -> Tensor:
    """x, raised to the lower limit and then lowered to the upper. NaN stays NaN, or becomes the
    lower limit if NaNs are ignored."""
    legal(low <= high, f"clamp needs low <= high, neither of them NaN, got {low} and {high}")
    if not x.dtype.has_infinity:
        in_range("clamp's low", low, x.dtype.min, x.dtype.max)
        in_range("clamp's high", high, x.dtype.min, x.dtype.max)
    least, most = (Tensor.exactly(np.full((1,) * len(x.shape), n), x.dtype) for n in (low, high))
    return minimum(maximum(x, least, nan_mode), most, nan_mode)
