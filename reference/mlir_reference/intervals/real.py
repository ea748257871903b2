"""Float formulas over intervals, with their error bounds."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlir_reference.accuracy import ulp
from mlir_reference.dtypes import F64, Array, DType
from mlir_reference.floats import flushed, from_order, is_subnormal, order, overflowed, round_to
from mlir_reference.intervals.elementwise import combinations, elementwise
from mlir_reference.rules import float_type
from mlir_reference.tensor import Tensor

Formula = Callable[..., Array]
Bound = Callable[..., Array]
"""Takes the float64 result and then the operands. It must not shrink as the result grows."""


def ulps(count: float, dtype: DType) -> Bound:
    return lambda ref, *operands: count * ulp(ref, dtype)


def float_result(
    formula: Formula, bound: Bound, dtype: DType, *operands: Tensor, periodic: bool = False
) -> Tensor:
    """The answers within `bound` of `formula`, which passes NaN on.

    The formula must be monotone in each operand on either side of zero, or else be `periodic`
    with a slope of at most 1. It is sampled at the extremes, and so are any preconditions in it.
    """

    def kernel(*blocks: Tensor) -> Tensor:
        values = [np.asarray(block.value, np.float64) for block in blocks]
        ref = formula(*values)
        samples = [_samples(block) for block in blocks]
        if all(len(points) == 1 for points in samples):
            return within(Tensor.point(F64, ref), bound(ref, *values), dtype)

        points = combinations(samples)
        refs = formula(*points)
        largest = np.where(np.isfinite(refs), np.abs(refs), 0.0).max(axis=0)
        errors = bound(np.where(np.isinf(refs), np.inf, largest), *points).max(axis=0)
        if periodic:
            errors = errors + np.ptp(points[0], axis=0) / 2
        nan = np.any([*np.isnan(refs), *(block.may_be_nan for block in blocks)], axis=0)
        unrounded = Tensor(F64, ref, np.fmin.reduce(refs), np.fmax.reduce(refs), np.asarray(nan))
        return within(unrounded, errors, dtype)

    return elementwise(kernel, dtype, *operands)


def float_function(formula: Formula, bound: Bound, x: Tensor, periodic: bool = False) -> Tensor:
    """A `float_result` of one operand that allows no error, nor other sign, at ±0 and ±∞."""
    result = float_result(formula, bound, float_type(x), x, periodic=periodic)
    special = (x.value == 0) | np.isinf(x.value)
    if not special.any():
        return result
    return Tensor.point(x.dtype, result.value).where(special & ~x.inexact, result)


def within(ref: Tensor, error: Array, dtype: DType) -> Tensor:
    """The numbers of `dtype` that lie within `error` of the unrounded answers `ref`."""
    if dtype is F64:
        # Here the reference has no spare precision, so its own rounding counts.
        error = error + ulp(np.fmax(np.abs(ref.low), np.abs(ref.high)), F64)
    low, high = _towards_zero(ref.low - error, ref.high + error, dtype)
    result = rounded_result(
        dtype,
        round_to(ref.value, dtype),
        round_to(overflowed(low, dtype), dtype, np.ceil),
        round_to(overflowed(high, dtype), dtype, np.floor),
        ref.may_be_nan,
    )
    bounded = np.isfinite(error)
    return result if bounded.all() else result.released(~bounded & ~np.isnan(ref.low))


def rounded_result(dtype: DType, value: Array, low: Array, high: Array, nan: Array) -> Tensor:
    """A computed result: zeros have either sign, and a type without infinity overflows to NaN."""
    if not dtype.has_infinity:
        nan = nan | np.isinf(low) | np.isinf(high)
        only_nan = (low == np.inf) | (high == -np.inf)
        value = np.where(np.isinf(value), np.nan, value)
        low = np.where(only_nan, np.nan, np.maximum(low, dtype.min))
        high = np.where(only_nan, np.nan, np.minimum(high, dtype.max))
    return either_zero(Tensor(dtype, value, low, high, nan))


def either_zero(x: Tensor) -> Tensor:
    """Wherever one zero is legal, so is the other."""
    low, high = np.where(x.low == 0, -0.0, x.low), np.where(x.high == 0, 0.0, x.high)
    return Tensor(x.dtype, x.value, low, high, x.may_be_nan)


def may_flush(x: Tensor) -> Tensor:
    """Wherever a subnormal is legal, so is the zero of its sign."""
    if not has_subnormal_end(x):
        return x
    low, high = _towards_zero(x.low, x.high, x.dtype)
    return replace(x, low=low, high=high)


def has_subnormal_end(x: Tensor) -> bool:
    if not x.dtype.is_float:
        return False
    ends = (x.low,) if x.low is x.high else (x.low, x.high)
    return any(is_subnormal(end, x.dtype).any() for end in ends)


def _towards_zero(low: Array, high: Array, dtype: DType) -> tuple[Array, Array]:
    return (
        np.where((low > 0) & (low < dtype.tiny), 0.0, low),
        np.where((high < 0) & (high > -dtype.tiny), -0.0, high),
    )


def _samples(x: Tensor) -> list[Array]:
    """The ends of each interval, and the points inside at which a formula may turn or jump."""
    ends = [x.value] if x.is_exact else [x.low, x.high]
    if not x.dtype.is_float:
        return [end.astype(np.float64) for end in ends]
    landmarks: list[float] = []
    if not x.is_exact:
        if ((x.low <= 0) & (x.high >= 0)).any():
            least = x.dtype.tiny * x.dtype.epsilon
            landmarks += [-least, -0.0, 0.0, least]
        if np.isinf(ends).any():
            landmarks += [x.dtype.min, x.dtype.max]
    inner = [_nearest_inside(x, landmark) for landmark in landmarks]
    zeros = [flushed(end, x.dtype) for end in ends] if has_subnormal_end(x) else []
    return [*ends, *inner, *zeros]


def _nearest_inside(x: Tensor, number: float) -> Array:
    keys = np.minimum(np.maximum(order(np.array(number)), order(x.low)), order(x.high))
    return np.where(np.isnan(x.low), np.nan, from_order(keys))
