"""TOSA's reductions, which keep their axis with size 1, and argmax, which drops it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlir_reference import binary
from mlir_reference.accumulators import usual_accumulator
from mlir_reference.dtypes import F64, I32, Array, DType
from mlir_reference.errors import NotModelled, defined, legal
from mlir_reference.floats import order, quiet
from mlir_reference.intervals.dot_products import dot_product, magnitude
from mlir_reference.intervals.integer import require_fit
from mlir_reference.intervals.real import may_flush, within
from mlir_reference.rules import in_range, not_empty, one_of
from mlir_reference.tensor import Tensor, move

_LEAST_KEY = np.iinfo(np.int64).min


def reduce_all(x: Tensor, axis: int) -> Tensor:
    """True where every element along `axis` is true."""
    return _halving(binary.logical_and, x, axis)


def reduce_any(x: Tensor, axis: int) -> Tensor:
    """True where some element along `axis` is true."""
    return _halving(binary.logical_or, x, axis)


def reduce_max(x: Tensor, axis: int, nan_mode: str = "propagate") -> Tensor:
    """The largest element along `axis`, be it minus infinity. One NaN makes it NaN, unless
    `nan_mode` ignores NaNs and there is a number."""
    return _halving(partial(binary.maximum, nan_mode=nan_mode), x, axis)


def reduce_min(x: Tensor, axis: int, nan_mode: str = "propagate") -> Tensor:
    """The smallest element along `axis`, be it infinity. One NaN makes it NaN, unless `nan_mode`
    ignores NaNs and there is a number."""
    return _halving(partial(binary.minimum, nan_mode=nan_mode), x, axis)


def reduce_sum(x: Tensor, axis: int) -> Tensor:
    """The sum along `axis`. Floats have the dot-product bound, with bf16 accumulated in f32, and
    no running sum of integers may overflow."""
    _check_axis(x, axis)
    if x.dtype.is_float:
        return dot_product(
            lambda array, one: array.sum(axis, keepdims=True) * one,
            x,
            Tensor.exactly(1, F64),
            terms=x.shape[axis],
            accumulator=usual_accumulator(x.dtype),
            to=x.dtype,
        )

    def total(array: Array) -> Array:
        running = array.astype(object if x.dtype.bits > 32 else np.int64).cumsum(axis)
        require_fit(running, x.dtype)
        return running.take([-1], axis)

    return Tensor.between(x.dtype, total(x.value), total(x.low), total(x.high))


@quiet
def reduce_product(x: Tensor, axis: int) -> Tensor:
    """The product along `axis`. Each of its factors may add a relative error of half an epsilon."""
    _check_axis(x, axis)
    dtype, x = x.dtype, may_flush(x)

    def product(array: Array) -> Array:
        return np.asarray(array.prod(axis, keepdims=True))

    def some(mask: Array) -> Array:
        return np.asarray(mask.any(axis, keepdims=True))

    near, far = np.sort(np.abs([x.low, x.high]), axis=0)
    either_sign = some((x.low < 0) & (x.high > 0))
    sign = product(np.where(x.low < 0, -1, 1))
    ends = np.where(either_sign, -product(far), product(near)) * sign, product(far) * sign
    value, low, high = product(x.value), np.minimum(*ends), np.maximum(*ends)
    if not dtype.is_float:
        size = product(np.maximum(-1.0 * x.low, x.high))
        defined(~(size >= dtype.max + 1), f"the product's magnitude must fit {dtype}", size)
        return Tensor.between(dtype, value, low, high)

    growth = np.expm1(x.shape[axis] * np.log1p(dtype.epsilon / 2)) * (2 if dtype is F64 else 1)
    error = np.maximum(product(far), dtype.tiny) * growth
    # In some order of the factors, a partial product may overflow, or be flushed to zero.
    peak = product(np.maximum(magnitude(x), 1)) * (1 + growth)
    trough = product(np.where(far == 0, 1, np.minimum(near, 1))) * (1 - growth)
    error += np.where((trough < dtype.tiny) | either_sign, dtype.tiny * peak, 0)
    bounded = peak <= dtype.max
    only_nan = some(np.isnan(x.low)) | (some(far == 0) & some(np.isinf(x.low) & ~x.inexact))
    low, high = (np.where(only_nan, np.nan, np.where(bounded, end, 0)) for end in (low, high))
    value = np.where(np.isnan(value) & ~only_nan, 0, value)
    return within(Tensor(F64, value, low, high, only_nan), np.where(bounded, error, np.inf), dtype)


def argmax(x: Tensor, axis: int, nan_mode: str = "propagate", to: DType = I32) -> Tensor:
    """The index of the first largest element along `axis`. A NaN is larger than any number, or
    smaller if `nan_mode` ignores NaNs."""
    _check_axis(x, axis)
    one_of("nan_mode", nan_mode, ("propagate", "ignore"))
    legal(not to.is_float and x.shape[axis] - 1 <= to.max, f"the indices must fit {to}")
    x = move(lambda array: np.moveaxis(array, axis, -1), may_flush(x))
    value, low, high = x.value, x.low, x.high
    if x.dtype.is_float:
        nan = ~_LEAST_KEY if nan_mode == "propagate" else _LEAST_KEY
        # Adding 0 makes the two zeros equal.
        value, low, high = (np.where(np.isnan(a), nan, order(a + 0.0)) for a in (value, low, high))
        low = np.where(x.may_be_nan, np.minimum(low, nan), low)
        high = np.where(x.may_be_nan, np.maximum(high, nan), high)

    can_win = high >= low.max(axis=-1, keepdims=True)
    can_win[..., 1:] &= high[..., 1:] > np.maximum.accumulate(low, axis=-1)[..., :-1]
    last = x.shape[-1] - 1 - can_win[..., ::-1].argmax(axis=-1)
    return Tensor.between(to, value.argmax(axis=-1), can_win.argmax(axis=-1), last)


def _halving(combine: Callable[[Tensor, Tensor], Tensor], x: Tensor, axis: int) -> Tensor:
    """For an op to which repeats make no difference, so that the halves may overlap."""
    _check_axis(x, axis)
    while True:
        size = x.shape[axis]
        halves = np.arange((size + 1) // 2), np.arange(size // 2, size)
        x = combine(*(move(partial(np.take, indices=half, axis=axis), x) for half in halves))
        if size <= 2:
            return x


def _check_axis(x: Tensor, axis: int) -> None:
    if not x.shape and axis == 0:
        raise NotModelled("a reduction of rank 0")
    in_range("axis", axis, 0, len(x.shape) - 1)
    not_empty(x)
