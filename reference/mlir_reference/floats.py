"""The grid of each float type, and its order, worked in float64."""

from collections.abc import Callable

import numpy as np

from mlir_reference.dtypes import Array, DType

quiet = np.errstate(all="ignore")
"""Decorates functions for which overflow and NaN are ordinary results."""


def order(x: Array) -> Array:
    """Integers that sort as the floats do, with -0 just below +0."""
    return _mirror_negatives(np.asarray(x).view(np.int64))


def from_order(keys: Array) -> Array:
    return _mirror_negatives(keys).view(np.float64)


def _mirror_negatives(bits: Array) -> Array:
    return np.asarray(bits ^ ((bits >> 63) & (2**63 - 1)))


def spacing(x: Array, dtype: DType) -> Array:
    """The gap between the numbers of `dtype` at the magnitude of a finite `x`."""
    exponent_bits = np.asarray(x).view(np.int64) & (0x7FF << 52)
    binade = np.minimum(exponent_bits.view(np.float64), 2.0**1023)
    gap: Array = np.maximum(binade, dtype.tiny) * dtype.epsilon
    return gap


@quiet
def round_to(x: Array, dtype: DType, direction: Callable[[Array], Array] = np.rint) -> Array:
    """Round once, ties to even by default. Overflow gives infinity, even if `dtype` has none."""
    gap = spacing(x, dtype)
    return overflowed(direction(x / gap) * gap, dtype)


def overflowed(x: Array, dtype: DType) -> Array:
    return np.where(np.abs(x) > dtype.max, np.copysign(np.inf, x), x)


def is_subnormal(x: Array, dtype: DType) -> Array:
    mask: Array = (np.abs(x) < dtype.tiny) & (x != 0)
    return mask


def flushed(x: Array, dtype: DType) -> Array:
    """Subnormals become a zero of the same sign."""
    return np.where(np.abs(x) < dtype.tiny, np.copysign(0.0, x), x)
