"""TOSA's pools."""

import math
from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from mlir_reference.accumulators import accumulator
from mlir_reference.binary import maximum
from mlir_reference.conversion import rescale
from mlir_reference.dtypes import F64, I8, I32, Array, DType
from mlir_reference.errors import NotModelled, legal
from mlir_reference.floats import quiet
from mlir_reference.intervals.dot_products import dot_product, less_zero_point, magnitude
from mlir_reference.rules import affordable, of_rank, zero_point
from mlir_reference.tensor import Tensor, move
from mlir_reference.windows import Window, sliding, taps


def max_pool2d(
    x: Tensor,
    kernel: Sequence[int],
    stride: Sequence[int] = (1, 1),
    pad: Sequence[int] = (0, 0, 0, 0),
    nan_mode: str = "propagate",
) -> Tensor:
    """Each output is the largest pixel of a window of `x` (NHWC), not counting padding. One NaN
    makes it NaN, unless `nan_mode` ignores NaNs and the window has a number."""
    for axis, window in enumerate(_windows(x, kernel, stride, pad), start=1):
        starts = np.arange(window.positions) * window.stride - window.before
        # A tap in the padding takes the nearest pixel, which is in the window anyway.
        pixels = [
            move(partial(np.take, indices=starts + k, axis=axis, mode="clip"), x)
            for k in range(window.kernel)
        ]
        x = reduce(partial(maximum, nan_mode=nan_mode), pixels, pixels[0])
    return x


@quiet
def avg_pool2d(
    x: Tensor,
    kernel: Sequence[int],
    stride: Sequence[int] = (1, 1),
    pad: Sequence[int] = (0, 0, 0, 0),
    input_zp: int = 0,
    output_zp: int = 0,
    acc_type: DType | None = None,
) -> Tensor:
    """Each output is the mean of a window of `x` (NHWC), not counting padding. Integers lose
    `input_zp`, are scaled by a 32-bit reciprocal, gain `output_zp` and saturate."""
    windows = _windows(x, kernel, stride, pad)
    dtype, acc_type = x.dtype, accumulator(acc_type, x.dtype)
    zero_point("output_zp", output_zp, dtype)
    x = less_zero_point("input_zp", x, input_zp)

    def sums(image: Array) -> Array:
        sizes = (window.positions for window in windows)
        total = np.zeros((image.shape[0], *sizes, image.shape[3]), image.dtype)
        for _, positions, reached in taps(windows):
            total[positions] += image[reached]
        return total

    counts = sums(np.ones((1, *x.shape[1:3], 1), np.int64))
    terms = math.prod(kernel)
    weighted = partial(
        dot_product, lambda image, factor: sums(image) * factor, terms=terms, accumulator=acc_type
    )
    if dtype.is_float:
        mean = weighted(x, Tensor.point(F64, 1 / counts), to=dtype)
        # The sum comes before the division, and can overflow where the mean would not.
        overflows = sums(magnitude(x)) * (1 + terms * acc_type.epsilon) > acc_type.max
        return mean.released(overflows & ~np.isnan(mean.low))
    if acc_type is not I32 or dtype.min == 0:
        raise NotModelled(f"an average of {dtype} that is accumulated in {acc_type}")
    return _divided(weighted(x, Tensor.exactly(1, I8), to=I32), counts, output_zp, dtype)


def _divided(total: Tensor, counts: Array, output_zp: int, to: DType) -> Tensor:
    """A rescale whose channels are the output's pixels."""
    batch, height, width, channels = total.shape
    bits = [(count - 1).bit_length() for count in counts.ravel().tolist()]
    multipliers = ((2**30 + 1) << np.array(bits)) // counts.ravel()
    by_pixel = move(lambda array: array.reshape(batch, -1, channels).swapaxes(1, 2), total)
    shifts = [30 + k for k in bits]
    mean = rescale(by_pixel, to, multipliers.tolist(), shifts, 0, output_zp, per_channel=True)
    return move(lambda array: array.swapaxes(1, 2).reshape(batch, height, width, channels), mean)


def _windows(
    x: Tensor, kernel: Sequence[int], stride: Sequence[int], pad: Sequence[int]
) -> list[Window]:
    of_rank("x", x, 4)
    windows = sliding(x.shape[1:3], kernel, pad, stride, (1, 1))
    legal(
        max(pad[:2]) < kernel[0] and max(pad[2:]) < kernel[1],
        f"padding must be smaller than the kernel, got {pad} and {kernel}",
    )
    affordable((x.shape[0], *(window.positions for window in windows), x.shape[3]))
    return windows
