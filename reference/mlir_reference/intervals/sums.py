"""Weighted sums of neighbouring elements, over intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlir_reference.dtypes import F64, I64, Array
from mlir_reference.floats import quiet
from mlir_reference.tensor import Tensor


class Tap(NamedTuple):
    """One term of a sum: for each output position, an input position and its weight."""

    position: Array
    weight: Array


@quiet
def weighted_sum(x: Tensor, axis: int, taps: Sequence[Tap]) -> Tensor:
    """Sum the taps along `axis`, unrounded, in f64 or i64.

    A NaN or infinity of weight 0 may spoil the sum or be skipped.
    """
    along_axis = (-1,) + (1,) * (len(x.shape) - axis - 1)

    def term(tap: Tap, end: Array, opposite_end: Array) -> Array:
        weight = tap.weight.reshape(along_axis)
        picked = end.take(tap.position, axis)
        if end is not opposite_end and (weight < 0).any():
            picked = np.where(weight < 0, opposite_end.take(tap.position, axis), picked)
        picked *= weight
        np.copyto(picked, 0, where=weight == 0)
        return picked

    def total(end: Array, opposite_end: Array) -> Array:
        result = term(taps[0], end, opposite_end)
        for tap in taps[1:]:
            result += term(tap, end, opposite_end)
        return result

    value = low = high = total(x.value, x.value)
    if not x.is_exact:
        low, high = total(x.low, x.high), total(x.high, x.low)
    if not x.dtype.is_float:
        return Tensor.between(I64, value, low, high)

    nan = np.isnan(low) | np.isnan(high)
    infinite = np.isinf(x.low) | np.isinf(x.high)
    if infinite.any() or x.may_be_nan.any():
        for tap in taps:
            nan |= x.may_be_nan.take(tap.position, axis)
            nan |= infinite.take(tap.position, axis) & (tap.weight.reshape(along_axis) == 0)
    if low is not high:
        # Opposite infinities at one end leave that end open, and do not make the sum a sure NaN.
        only_nan = np.isnan(low) & np.isnan(high) & np.isnan(value)
        low = np.where(np.isnan(low) & ~only_nan, -np.inf, low)
        high = np.where(np.isnan(high) & ~only_nan, np.inf, high)
    return Tensor(F64, value, low, high, nan)
