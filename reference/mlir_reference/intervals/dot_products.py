"""Sums of products, over intervals, with TOSA's bound for them."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlir_reference.dtypes import F64, I64, Array, DType
from mlir_reference.errors import defined
from mlir_reference.floats import quiet
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.integer import integer_result, require_fit
from mlir_reference.intervals.real import may_flush, within
from mlir_reference.rules import zero_point
from mlir_reference.tensor import Tensor, move

Contraction = Callable[[Array, Array], Array]
"""Adds up products of an element of each array, and keeps the arrays' numpy type."""

_Ends = tuple[Array, Array]


@quiet
def dot_product(
    contract: Contraction,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    terms: int,
    accumulator: DType,
    to: DType,
    local_bound: bool = True,
) -> Tensor:
    """The answers for `contract(x, weight) + bias`, which has up to `terms` products."""
    bias = bias or Tensor.exactly(0, to)
    if not to.is_float:
        return _of_integers(contract, x, weight, bias, terms, accumulator, to)

    x, weight, bias = map(may_flush, (x, weight, bias))
    x_size = magnitude(x) if local_bound else np.full(x.shape, magnitude(x).max())
    size = contract(x_size, magnitude(weight)) + magnitude(bias)
    spare_bits = max(accumulator.fraction_bits - to.fraction_bits, 0)
    roundings = math.ceil(terms / 2 ** (spare_bits // 2)) + 1
    # In f64 the reference rounds as often as the compiled code does.
    error = (4 if to is F64 else 2) * roundings * np.maximum(size * to.epsilon / 2, to.tiny)
    bounded = size + error <= to.max

    value = low = high = contract(x.value, weight.value) + bias.value
    only_nan = np.isnan(value)
    if not (x.is_exact and weight.is_exact and bias.is_exact):
        low, high = _extremes(contract, (x.low, x.high), (weight.low, weight.high))
        low, high = low + bias.low, high + bias.high
        if only_nan.any():
            only_nan = np.isnan(
                contract(_nan_or_zero(x), _nan_or_zero(weight)) + _nan_or_zero(bias)
            )
    if not bounded.all():
        low, high = (np.where(only_nan, np.nan, np.where(bounded, end, 0)) for end in (low, high))
    return elementwise(
        lambda ref, allowed: within(ref, allowed.value, to),
        to,
        Tensor(F64, value, low, high, only_nan),
        Tensor.point(F64, np.where(bounded, error, np.inf)),
    )


def magnitude(x: Tensor) -> Array:
    """The most that each float counts for in a bound. A NaN counts as infinite."""
    size = np.maximum(np.maximum(np.abs(x.low), np.abs(x.high)), x.dtype.tiny)
    return np.where(x.may_be_nan, np.inf, size)


def less_zero_point(name: str, x: Tensor, number: int) -> Tensor:
    zero_point(name, number, x.dtype)
    if number == 0:
        return x
    return replace(x, dtype=I64, value=x.value - number, low=x.low - number, high=x.high - number)


def _of_integers(
    contract: Contraction,
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    terms: int,
    accumulator: DType,
    to: DType,
) -> Tensor:
    most = terms * math.prod(max(-int(one.low.min()), int(one.high.max())) for one in (x, weight))
    # Floats multiply far faster, and are exact while the sums stay this small.
    number = np.float64 if most < 2**51 else object

    def ends(one: Tensor) -> _Ends:
        low = one.low.astype(number)
        return low, low if one.is_exact else one.high.astype(number)

    if most > accumulator.max:
        for total in _sums_by_sign(contract, ends(x), ends(weight)):
            fits = (total >= accumulator.min) & (total <= accumulator.max)
            defined(fits, f"the terms of one sign must not overflow {accumulator}", total)
    value = low = high = contract(x.value.astype(number), weight.value.astype(number))
    if not (x.is_exact and weight.is_exact):
        low, high = _extremes(contract, ends(x), ends(weight))
    products = Tensor.between(accumulator, value, low, high)
    lifted = (1,) * (value.ndim - len(bias.shape)) + bias.shape
    result = integer_result(np.add, accumulator, products, move(lambda a: a.reshape(lifted), bias))
    require_fit(np.array([result.low.min(), result.high.max()]), to)
    return replace(result, dtype=to)


def _extremes(contract: Contraction, x: _Ends, weight: _Ends) -> _Ends:
    """The least and the greatest sum. With each factor split by sign, products are monotone."""

    def least(low: Array, high: Array) -> Array:
        total: Array = (
            contract(_positive(low), _positive(weight[0]))
            + contract(_positive(high), _negative(weight[0]))
            + contract(_negative(low), _positive(weight[1]))
            + contract(_negative(high), _negative(weight[1]))
        )
        return total

    return least(*x), -least(-x[1], -x[0])


def _sums_by_sign(contract: Contraction, x: _Ends, weight: _Ends) -> _Ends:
    """How far a running sum can go down and up, in whatever order the terms are added."""
    below, above = _negative(x[0]), _positive(x[1])
    down, up = _negative(weight[0]), _positive(weight[1])
    return contract(below, up) + contract(above, down), contract(above, up) + contract(below, down)


def _positive(array: Array) -> Array:
    return np.asarray(np.maximum(array, 0))


def _negative(array: Array) -> Array:
    return np.asarray(np.minimum(array, 0))


def _nan_or_zero(x: Tensor) -> Array:
    return np.where(np.isnan(x.low), np.nan, 0.0)
