"""TOSA's Fourier transforms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlir_reference.dtypes import F64, Array
from mlir_reference.errors import NotModelled, legal
from mlir_reference.intervals.dot_products import dot_product
from mlir_reference.rules import float_type, of_rank
from mlir_reference.tensor import Tensor, move

_MOST_WEIGHTS = 2**24


def fft2d(
    x: Tensor, imaginary: Tensor, inverse: bool = False, local_bound: bool = False
) -> tuple[Tensor, Tensor]:
    """The real and imaginary parts of the 2-D Fourier transform of each [H, W] plane, with the
    dot-product bound for 2 * H * W terms. `inverse` negates the angles and does not divide."""
    float_type(x, imaginary)
    legal(x.shape == imaginary.shape, f"the parts differ in shape: {x.shape}, {imaginary.shape}")
    cos, sin = _circle(x)
    sin = -sin if inverse else sin
    parts = move(lambda *arrays: np.stack(arrays), x, imaginary)
    real, imag = (
        _transform(parts, weights, x.shape[2], local_bound) for weights in ([cos, sin], [-sin, cos])
    )
    return real, imag


def rfft2d(x: Tensor, local_bound: bool = False) -> tuple[Tensor, Tensor]:
    """The first W / 2 + 1 columns of the 2-D Fourier transform of each real [H, W] plane, with the
    dot-product bound for H * W terms. An imaginary part whose sines are all 0 is therefore 0."""
    float_type(x)
    cos, sin = _circle(x)
    parts, columns = move(lambda array: array[None], x), x.shape[2] // 2 + 1
    # A term whose sine is 0 may be left out, and its NaN with it.
    return (
        _transform(parts, [cos], columns, local_bound),
        _transform(parts.released(parts.may_be_nan), [-sin], columns, local_bound),
    )


def _circle(x: Tensor) -> tuple[Array, Array]:
    """The cosines and sines of H * W equal steps, with exact zeros."""
    of_rank("x", x, 3)
    _, height, width = x.shape
    powers = height.bit_count() == width.bit_count() == 1
    legal(powers, f"the height and width must be powers of two, got {height} and {width}")
    if height * width * width > _MOST_WEIGHTS:
        raise NotModelled(f"a Fourier transform as large as {height}x{width}")
    steps = height * width
    quarters, rest = np.divmod(4 * np.arange(steps), steps)
    points = np.array([1, 1j, -1, -1j])[quarters] * np.exp(0.5j * np.pi * rest / steps)
    return points.real, points.imag


def _transform(parts: Tensor, weights: Sequence[Array], columns: int, local_bound: bool) -> Tensor:
    """Sums each part times its weight at the angle of `iy * oy / H + ix * ox / W` turns."""
    count, batch, height, width = parts.shape
    ix, row_angle, ox = np.ogrid[:width, :height, :columns]
    step = (row_angle * width + ix * ox * height) % (height * width)

    # The bound needs the weights' magnitudes, which no fast transform can sum.
    def contract(planes: Array, circles: Array) -> Array:
        total = np.zeros((batch, height, columns))
        for plane, circle in zip(planes, circles, strict=True):
            factors = circle[step]
            for iy in range(height):
                by_angle = np.tensordot(plane[:, iy], factors, axes=1)
                total += by_angle[:, iy * np.arange(height) % height]
        return total

    table = Tensor.point(F64, np.array(weights))
    if local_bound:
        # The angle is rounded too, which no local bound covers where a weight should be 0.
        drift = 4 * np.pi * parts.dtype.epsilon
        table = replace(table, low=table.value - drift, high=table.value + drift)
    return dot_product(
        contract,
        # A computed cosine need not be exactly 0, so an infinity need not give NaN.
        parts.released(np.isinf(parts.value)),
        table,
        terms=count * height * width,
        accumulator=parts.dtype,
        to=parts.dtype,
        local_bound=local_bound,
    )
