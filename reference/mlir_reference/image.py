"""TOSA's resize, and its attributes for the sampling modes that frameworks use."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple, TypedDict

import numpy as np

from mlir_reference.accuracy import scaled_error
from mlir_reference.dtypes import I8, I16, I32, I48, I64, Array, DType
from mlir_reference.errors import NotModelled, legal
from mlir_reference.floats import quiet, round_to
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.integer import require_fit
from mlir_reference.intervals.real import may_flush, within
from mlir_reference.intervals.sums import Tap, weighted_sum
from mlir_reference.rules import affordable, in_range, one_of
from mlir_reference.tensor import Tensor, move

_MAX_SIZE = 16383


class _Neighbours(NamedTuple):
    """Along one axis, each output lies `remainder / n` of the way from `before` to `after`."""

    before: Array
    after: Array
    remainder: Array
    n: int


@quiet
def resize(
    x: Tensor,
    mode: str,
    scale: Sequence[int],
    offset: Sequence[int] = (0, 0),
    border: Sequence[int] = (0, 0),
    to: DType | None = None,
) -> Tensor:
    """Along each axis, output o samples the input at (o * d + offset) / n, clamped to the image.
    Nearest takes the later pixel at a tie; bilinear weighs four pixels, and an integer result stays
    multiplied by y_n * x_n."""
    # `x` is NHWC, `scale` is (y_n, y_d, x_n, x_d), and `offset` and `border` are (y, x).
    one_of("mode", mode, ("nearest", "bilinear"))
    legal(len(x.shape) == 4 and 0 not in x.shape, f"resize needs an NHWC image, got {x.shape}")
    legal(
        (len(scale), len(offset), len(border)) == (4, 2, 2),
        f"scale, offset and border need 4, 2 and 2 numbers, got {scale}, {offset} and {border}",
    )
    to = _result_type(x.dtype, mode, to)
    rows = _neighbours("y", x.shape[1], scale[0], scale[1], offset[0], border[0])
    columns = _neighbours("x", x.shape[2], scale[2], scale[3], offset[1], border[1])
    affordable([x.shape[0], rows.before.size, columns.before.size, x.shape[3]])
    ref = (_nearest if mode == "nearest" else _bilinear)(may_flush(x), rows, columns)

    if not to.is_float:
        require_fit(np.array([ref.low.min(), ref.high.max()]), to)
        return Tensor(to, ref.value, ref.low, ref.high, ref.may_be_nan)
    largest = np.fmax.reduce(np.fmax(np.abs(x.low), np.abs(x.high)), axis=None)
    error = np.maximum(scaled_error(largest, 20, to), 0.006 * largest)
    return elementwise(lambda block: within(block, error, to), to, ref)


def _result_type(dtype: DType, mode: str, to: DType | None) -> DType:
    if mode == "nearest" or dtype.is_float:
        if to not in (None, dtype):
            raise NotModelled(f"{mode} resize of {dtype} is specified to give {dtype}, not {to}")
        return dtype
    to = to or {I8: I32, I16: I48}.get(dtype, I64)
    if to.is_float or dtype.bits > 32 or to.bits <= dtype.bits:
        raise NotModelled(f"bilinear resize of {dtype} needs a wider integer result, not {to}")
    return to


def _neighbours(axis: str, size: int, n: int, d: int, offset: int, border: int) -> _Neighbours:
    in_range(f"the input's {axis} size", size, 1, _MAX_SIZE)
    in_range(f"scale's {axis} numerator", n, 1, 2048)
    in_range(f"scale's {axis} denominator", d, 1, 16 * n - 1)
    in_range(f"the {axis} offset", offset, -n, 16 * n - 1)
    in_range(f"the {axis} border", border, -16 * n, n - 1)
    extent = (size - 1) * n - offset + border
    legal(
        extent % d == 0,
        f"(size - 1) * n - offset + border must be a multiple of d along {axis}, "
        f"got {extent} and {d}",
    )
    count = extent // d + 1
    in_range(f"the output's {axis} size", count, 1, _MAX_SIZE)
    index, remainder = np.divmod(np.arange(count) * d + offset, n)
    return _Neighbours(np.maximum(index, 0), np.minimum(index + 1, size - 1), remainder, n)


def _nearest(x: Tensor, rows: _Neighbours, columns: _Neighbours) -> Tensor:
    return _nearest_along(_nearest_along(x, 1, rows), 2, columns)


def _nearest_along(x: Tensor, axis: int, neighbours: _Neighbours) -> Tensor:
    before, after, remainder, n = neighbours
    choices = [2 * remainder >= n]
    if x.dtype.is_float:
        # The fraction is worked out in the image's type, which can round it up to a half.
        rounded = round_to(remainder * 1.0, x.dtype) / round_to(np.array(n * 1.0), x.dtype)
        for fraction in (remainder / n, rounded):
            past_half = round_to(fraction, x.dtype) >= 0.5
            if (past_half != choices[0]).any():
                choices.append(past_half)

    def pick(past_half: Array) -> Tensor:
        return move(lambda array: array.take(np.where(past_half, after, before), axis), x)

    return reduce(Tensor.union, map(pick, choices))


def _bilinear(x: Tensor, rows: _Neighbours, columns: _Neighbours) -> Tensor:
    for axis, (before, after, remainder, n) in ((1, rows), (2, columns)):
        # Integer weights are not divided, so the result is y_n * x_n times the interpolation.
        weights = (n - remainder, remainder)
        if x.dtype.is_float:
            weights = (1 - remainder / n, remainder / n)
        x = weighted_sum(x, axis, [Tap(before, weights[0]), Tap(after, weights[1])])
    return x


class Sampling(TypedDict):
    """Keyword arguments for `resize`, in lowest terms."""

    scale: tuple[int, int, int, int]
    offset: tuple[int, int]
    border: tuple[int, int]


def half_pixel(input_hw: Sequence[int], output_hw: Sequence[int]) -> Sampling:
    """Pixels are squares sampled at their centres, and the images' outer edges coincide."""
    return _sampling(lambda old, new: (2 * new, 2 * old, old - new), input_hw, output_hw)


def align_corners(input_hw: Sequence[int], output_hw: Sequence[int]) -> Sampling:
    """The first pixels coincide, and so do the last, unless either size is 1."""
    return _sampling(
        lambda old, new: (new, old, 0) if 1 in (old, new) else (new - 1, old - 1, 0),
        input_hw,
        output_hw,
    )


def asymmetric(input_hw: Sequence[int], output_hw: Sequence[int]) -> Sampling:
    """The first pixels coincide, and the step is the ratio of the sizes."""
    return _sampling(lambda old, new: (new, old, 0), input_hw, output_hw)


def _sampling(
    n_d_offset: Callable[[int, int], tuple[int, int, int]],
    input_hw: Sequence[int],
    output_hw: Sequence[int],
) -> Sampling:
    legal(
        len(input_hw) == len(output_hw) == 2 and min(*input_hw, *output_hw) >= 1,
        f"sizes must be a positive (height, width), got {input_hw} and {output_hw}",
    )

    def along(old: int, new: int) -> tuple[int, int, int, int]:
        terms = n_d_offset(old, new)
        n, d, offset = (term // math.gcd(*terms) for term in terms)
        return n, d, offset, (new - 1) * d - (old - 1) * n + offset

    y, x = map(along, input_hw, output_hw)
    return Sampling(scale=(*y[:2], *x[:2]), offset=(y[2], x[2]), border=(y[3], x[3]))
