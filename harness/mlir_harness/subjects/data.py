"""Made-up data, from the most telling to the most surely defined."""

from collections.abc import Callable

import numpy as np

from mlir_reference.dtypes import Array, DType
from mlir_reference.tensor import Tensor

Shape = tuple[int, ...]
Maker = Callable[[np.random.Generator, DType, Shape], Array]


def special_values(dtype: DType) -> Array:
    if not dtype.is_float:
        near = [dtype.min, dtype.min + 1, -2, -1, 0, 1, 2, dtype.max - 1, dtype.max]
        return np.unique([min(max(number, dtype.min), dtype.max) for number in near])
    unbounded = [np.inf, -np.inf] if dtype.has_infinity else []
    return np.array(
        [0.0, -0.0, np.nan, *unbounded, dtype.max, dtype.min, dtype.tiny, 1, -1, 0.5, -2.5]
    )


def typical(rng: np.random.Generator, dtype: DType, shape: Shape) -> Array:
    """Both signs and many magnitudes. Floats stay where the accuracy bounds are tight."""
    if dtype.is_float:
        return np.asarray(rng.choice([-1, 1], shape) * 2 ** rng.uniform(-3, 4, shape))
    most = min(int(dtype.max), 1 << 15)
    return np.asarray(rng.integers(max(int(dtype.min), -most), most, shape, endpoint=True))


def edges(rng: np.random.Generator, dtype: DType, shape: Shape) -> Array:
    special = rng.choice(special_values(dtype), shape)
    return np.where(rng.random(shape) < 0.6, special, typical(rng, dtype, shape))


def lowest(_: np.random.Generator, dtype: DType, shape: Shape) -> Array:
    """For whatever starts a running maximum."""
    return np.full(shape, -np.inf if dtype.has_infinity else dtype.min)


def among(*numbers: int) -> Maker:
    def make(rng: np.random.Generator, dtype: DType, shape: Shape) -> Array:
        fitting = [number for number in numbers if dtype.min <= number <= dtype.max]
        return np.asarray(
            rng.choice([0, 1] if dtype.bits == 1 and numbers[1:] else fitting or [1], shape)
        )

    return make


def counting(_: np.random.Generator, dtype: DType, shape: Shape) -> Array:
    """0, 1, 2 along the last axis, for indices that may not repeat."""
    steps = np.minimum(np.arange(shape[-1]), int(min(dtype.max, shape[-1]))) if shape else 0
    return np.broadcast_to(steps, shape)


SMALL = among(*range(-7, 8))
NOT_ZERO = among(*range(-7, 0), *range(1, 8))
POSITIVE = among(*range(2, 8))
SAFER = (NOT_ZERO, POSITIVE, counting, among(0, 1), among(1), among(2), among(0))
"""Each is defined for more ops than the last, or for others: divisors, shifts, then indices."""


def made(maker: Maker, dtype: DType, shape: Shape, *seed: int) -> Array:
    return Tensor.exactly(maker(np.random.default_rng(seed), dtype, shape), dtype).to_array()
