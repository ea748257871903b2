"""The units in which the specification states its error bounds."""

import numpy as np

from mlir_reference.dtypes import Array, DType
from mlir_reference.floats import spacing


def ulp(ref: Array, dtype: DType) -> Array:
    """One unit in the last place. Zero and infinity have none."""
    return np.where(np.isfinite(ref) & (ref != 0), spacing(ref, dtype), 0.0)


def scaled_error(
    magnitude: Array, factor: Array | float, dtype: DType, at_least: Array | float = 0.0
) -> Array:
    """`factor` epsilons of `magnitude`, and no less than `at_least` epsilons of 1."""
    relative = factor * dtype.epsilon * np.maximum(np.abs(magnitude), dtype.tiny)
    error: Array = np.maximum(relative, at_least * dtype.epsilon)
    return error


def exp_factor(x: Array, dtype: DType) -> Array:
    """How many epsilons an exponential of `x` may be off by."""
    factor: Array = (3 if dtype.bits >= 32 else 1) + 2 * np.abs(x)
    return factor


def root_epsilon(dtype: DType) -> float:
    """An odd number of fraction bits can be halved in two ways. This is the more lenient."""
    return 2.0 ** -(dtype.fraction_bits // 2)
