"""Data for the cases. Random data depends only on the arguments, so a case is the same anywhere."""

import math
import zlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mlir_harness import I1, DType

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]


def seeded(*key: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def edge_values(dtype: DType) -> Array:
    """Limits, zeros and special values, and numbers whose sums, products or roundings tie."""
    if dtype is I1:
        return np.array([0, 1])
    if dtype.is_float:
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, dtype.max, dtype.min]
        small = [dtype.tiny, -dtype.tiny / 2, dtype.tiny * dtype.epsilon, dtype.epsilon / 2]
        return np.array([*special, *small, 1, -1, 1 + dtype.epsilon, 0.5, -1.5, 2.5])
    limits = [dtype.min, dtype.min + 1, dtype.max - 1, dtype.max]
    alternating_bits, middle_bit = dtype.max // 3, 1 << dtype.bits // 2
    return np.array([*limits, 0, 1, -1, 2, -3, 7, -7, dtype.bits - 1, middle_bit, alternating_bits])


def splat_values(dtype: DType) -> Array:
    """The few values that folders most often treat specially, or get wrong."""
    if dtype is I1:
        return edge_values(dtype)
    if dtype.is_float:
        return np.array([-0.0, 1, -2.5, 3.5, np.inf, np.nan])
    return np.array([0, 1, -7, 3, dtype.min, dtype.max])


def every_value(dtype: DType) -> Array:
    """All bit patterns of an 8-bit or 16-bit type."""
    patterns = np.arange(2**dtype.bits).astype(f"uint{dtype.bits}").view(dtype.storage)
    with np.errstate(invalid="ignore"):
        return patterns.astype(dtype.wide)


def all_pairs(left: Array, right: Array) -> tuple[Array, Array]:
    return np.repeat(left, right.size), np.tile(right, left.size)


def random_values(dtype: DType, shape: Shape, *key: object) -> Array:
    """Both signs and many magnitudes. Floats stay where the accuracy bounds are tight."""
    rng = seeded(dtype.name, shape, *key)
    if dtype is I1:
        return np.asarray(rng.integers(0, 2, shape))
    if dtype.is_float:
        return np.asarray(rng.choice([-1, 1], shape) * 2 ** rng.uniform(-4, 3, shape))
    # The least integer is left to the edge values, since it cannot be negated.
    full_width = rng.integers(int(dtype.min) + 1, int(dtype.max), shape, endpoint=True)
    return np.asarray(
        full_width >> rng.integers(0, dtype.bits - 2, shape) * rng.integers(0, 2, shape)
    )


def distinct_values(dtype: DType, shape: Shape, start: int = 0) -> Array:
    """For data movement: any 251 in a row differ, in every type but i1."""
    if dtype is I1:
        return random_values(dtype, shape, start)
    steps = (np.arange(start, start + math.prod(shape)) * 37 + 11) % 251 - 125
    # Integers are spread over the whole width, so that a copy of too few bytes shows.
    return (steps * (1 if dtype.is_float else dtype.max // 127)).reshape(shape)


def contrasting_image(dtype: DType, shape: Shape) -> Array:
    """An NHWC chequerboard of large values of opposite signs, no two rows or columns alike."""
    brightest = 100 if dtype.is_float else int(dtype.max)
    magnitudes = seeded(dtype.name, shape).integers(brightest // 3, brightest, shape, endpoint=True)
    return np.where(np.indices(shape).sum(axis=0) % 2, ~magnitudes, magnitudes)
