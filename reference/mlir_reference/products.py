"""TOSA's convolutions and matmul."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mlir_reference.accumulators import accumulator, product_type
from mlir_reference.dtypes import Array, DType
from mlir_reference.errors import legal
from mlir_reference.intervals.dot_products import dot_product, less_zero_point, magnitude
from mlir_reference.rules import affordable, of_rank, same_type
from mlir_reference.tensor import Tensor, move
from mlir_reference.windows import Window, sliding, spreading, taps


def matmul(x: Tensor, y: Tensor, a_zp: int = 0, b_zp: int = 0, to: DType | None = None) -> Tensor:
    """Each batch of `x` [N, H, C] is multiplied by that of `y` [N, C, W], after the zero points
    are subtracted. Floats have the dot-product bound for C terms."""
    same_type(x, y)
    of_rank("x", x, 3)
    of_rank("y", y, 3)
    legal(
        x.shape[2] == y.shape[1] and (x.shape[0] == y.shape[0] or 1 in (x.shape[0], y.shape[0])),
        f"matmul needs shapes [N, H, C] and [N, C, W], got {x.shape} and {y.shape}",
    )
    affordable((max(x.shape[0], y.shape[0]), x.shape[1], y.shape[2]))
    to = product_type(x, y, to=to)
    x, y = less_zero_point("a_zp", x, a_zp), less_zero_point("b_zp", y, b_zp)
    return dot_product(np.matmul, x, y, terms=x.shape[2], accumulator=to, to=to)


def conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    pad: Sequence[int] = (0, 0, 0, 0),
    stride: Sequence[int] = (1, 1),
    dilation: Sequence[int] = (1, 1),
    input_zp: int = 0,
    weight_zp: int = 0,
    acc_type: DType | None = None,
    local_bound: bool = False,
    to: DType | None = None,
) -> Tensor:
    """Each output is its bias plus the products of a window of `x` (NHWC) with `weight`
    [OC, KH, KW, IC], both less their zero points, summed in `acc_type`. Padding adds nothing."""
    windows = sliding(*_sizes(x, weight, 4), pad, stride, dilation)
    return _convolve(x, weight, bias, windows, input_zp, weight_zp, acc_type, local_bound, to)


def conv3d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    pad: Sequence[int] = (0, 0, 0, 0, 0, 0),
    stride: Sequence[int] = (1, 1, 1),
    dilation: Sequence[int] = (1, 1, 1),
    input_zp: int = 0,
    weight_zp: int = 0,
    acc_type: DType | None = None,
    local_bound: bool = False,
    to: DType | None = None,
) -> Tensor:
    """Each output is its bias plus the products of a window of `x` (NDHWC) with `weight`
    [OC, KD, KH, KW, IC], both less their zero points, summed in `acc_type`. Padding adds nothing.
    """
    windows = sliding(*_sizes(x, weight, 5), pad, stride, dilation)
    return _convolve(x, weight, bias, windows, input_zp, weight_zp, acc_type, local_bound, to)


def depthwise_conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    pad: Sequence[int] = (0, 0, 0, 0),
    stride: Sequence[int] = (1, 1),
    dilation: Sequence[int] = (1, 1),
    input_zp: int = 0,
    weight_zp: int = 0,
    acc_type: DType | None = None,
    local_bound: bool = False,
    to: DType | None = None,
) -> Tensor:
    """Output channel c * M + m is its bias plus channel c of `x` (NHWC) convolved with
    `weight[:, :, c, m]`, both less their zero points, summed in `acc_type`. Padding adds nothing.
    """
    of_rank("x", x, 4)
    of_rank("weight", weight, 4)
    height, width, channels, multiplier = weight.shape
    _same_channels(x, channels)
    windows = sliding(x.shape[1:3], (height, width), pad, stride, dilation)
    filters = move(lambda a: np.moveaxis(a.reshape(height, width, -1, 1), 2, 0), weight)

    def mix(pixels: Array, tap: Array) -> Array:
        return np.asarray(pixels.repeat(multiplier, axis=-1) * tap[0])

    return _convolve(x, filters, bias, windows, input_zp, weight_zp, acc_type, local_bound, to, mix)


def transpose_conv2d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    out_pad: Sequence[int] = (0, 0, 0, 0),
    stride: Sequence[int] = (1, 1),
    input_zp: int = 0,
    weight_zp: int = 0,
    acc_type: DType | None = None,
    local_bound: bool = False,
    to: DType | None = None,
) -> Tensor:
    """Each output starts at its bias. Pixel i of `x` (NHWC) times tap k of `weight` [OC, KH, KW,
    IC], both less their zero points, is added at i * stride + k + the leading `out_pad`."""
    windows = spreading(*_sizes(x, weight, 4), out_pad, stride)
    return _convolve(
        x, weight, bias, windows, input_zp, weight_zp, acc_type, local_bound, to, transposed=True
    )


def _sizes(x: Tensor, weight: Tensor, rank: int) -> tuple[Sequence[int], Sequence[int]]:
    """Those of the image and of the kernel."""
    of_rank("x", x, rank)
    of_rank("weight", weight, rank)
    _same_channels(x, weight.shape[-1])
    return x.shape[1:-1], weight.shape[1:-1]


def _same_channels(x: Tensor, channels: int) -> None:
    legal(x.shape[-1] == channels, f"the weights are for {channels} channels, got shape {x.shape}")


def _all_channels(pixels: Array, tap: Array) -> Array:
    return np.tensordot(pixels, tap, axes=1)


def _convolve(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    windows: Sequence[Window],
    input_zp: int,
    weight_zp: int,
    acc_type: DType | None,
    local_bound: bool,
    to: DType | None,
    mix: Callable[[Array, Array], Array] = _all_channels,
    transposed: bool = False,
) -> Tensor:
    """`weight` is [OC, ..., IC]. `mix` gives the output channels of one tap, which is [IC, OC]."""
    channels = weight.shape[0]
    legal(bias.shape in ((1,), (channels,)), f"the bias needs 1 or {channels} values: {bias.shape}")
    to = product_type(x, weight, bias, to=to)
    sizes = [window.size if transposed else window.positions for window in windows]
    affordable((x.shape[0], *sizes, channels))

    def contract(image: Array, filters: Array) -> Array:
        total = np.zeros((x.shape[0], *sizes, channels), image.dtype)
        for place, positions, reached in taps(windows):
            source, target = (positions, reached) if transposed else (reached, positions)
            total[target] += mix(image[source], np.moveaxis(filters, 0, -1)[place])
        return total

    if to.is_float:
        # Padding may be skipped or multiplied, and zero times an infinite weight is NaN.
        spoilt = np.isinf(magnitude(weight)).reshape(channels, -1).any(axis=1)
        if spoilt.any():
            bias = move(lambda array: np.broadcast_to(array, channels), bias).released(spoilt)
    return dot_product(
        contract,
        less_zero_point("input_zp", x, input_zp),
        less_zero_point("weight_zp", weight, weight_zp),
        bias,
        terms=math.prod(weight.shape[1:]),
        accumulator=accumulator(acc_type, to),
        to=to,
        local_bound=local_bound,
    )
