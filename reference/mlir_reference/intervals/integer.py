"""Integer formulas over intervals."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from mlir_reference.dtypes import Array, DType
from mlir_reference.errors import defined
from mlir_reference.intervals.elementwise import combinations, elementwise
from mlir_reference.tensor import Tensor


def integer_result(
    formula: Callable[..., Array],
    dtype: DType,
    *operands: Tensor,
    wraps: bool = False,
    monotone: bool = True,
) -> Tensor:
    """The answers of `formula`, which sees integers wide enough to hold a product.

    A result outside `dtype` keeps its low bits if `wraps`, and is otherwise undefined.
    `monotone` promises that the formula is so in each operand, on either side of zero. It is then
    sampled at the extremes, and so are any preconditions in it. Without that promise, an element
    with an inexact operand may be anything.
    """
    needs_big_integers = any(operand.dtype.max >= 2**31 for operand in operands)

    def evaluate(points: list[Array]) -> Array:
        if needs_big_integers:
            # The extra axis keeps numpy from unwrapping an array of rank 0 to a Python integer.
            result = formula(*(array[None].astype(object) for array in points))[0, ...]
        else:
            result = np.asarray(formula(*points))
        if not wraps:
            require_fit(result, dtype)
        return result

    def kernel(*blocks: Tensor) -> Tensor:
        value = _low_bits(evaluate([block.value for block in blocks]), dtype)
        if all(block.is_exact for block in blocks):
            return Tensor.point(dtype, value)
        if not monotone:
            inexact = reduce(np.logical_or, (block.inexact for block in blocks))
            return Tensor.point(dtype, value).released(inexact)
        results = evaluate(combinations([_samples(block) for block in blocks]))
        least, most = results.min(axis=0, keepdims=True), results.max(axis=0, keepdims=True)
        low, high = _low_bits(least, dtype), _low_bits(most, dtype)
        wraps_around = (most - least > dtype.max - dtype.min) | (low > high)
        return Tensor.between(dtype, value, low[0], high[0]).released(wraps_around[0])

    return elementwise(kernel, dtype, *operands)


def require_fit(result: Array, dtype: DType) -> None:
    fits = (result >= dtype.min) & (result <= dtype.max)
    defined(fits, f"the result must not overflow {dtype}", result)


def _low_bits(result: Array, dtype: DType) -> Array:
    mask, least = 2**dtype.bits - 1, int(dtype.min)
    if result.dtype == object:
        return np.asarray(((result - least) & mask) + least, np.int64)
    wide = np.asarray(result, np.int64)
    return wide if dtype.bits == 64 else np.asarray(((wide - least) & mask) + least)


def _samples(x: Tensor) -> list[Array]:
    if x.is_exact:
        return [x.value]
    return [x.low, x.high, *(np.clip(landmark, x.low, x.high) for landmark in (-1, 0, 1))]
