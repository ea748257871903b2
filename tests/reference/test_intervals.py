"""Whatever is legal for a point inside the input intervals must be legal for the intervals."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_reference import (
    activation,
    binary,
    comparison,
    conversion,
    fourier,
    image,
    pools,
    products,
    reductions,
    unary,
)
from mlir_reference.dtypes import BF16, F8E4M3, F16, F32, I1, I8, I16, I32, I64
from mlir_reference.intervals import elementwise
from mlir_reference.tensor import Tensor, move

pytestmark = pytest.mark.filterwarnings("error")

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=6)
seeds = st.integers(0, 2**32)
COUNT = 400


def draw(rng, dtype, least=None, most=None):
    """Intervals, some narrow, some wide and some exact, and a point inside each."""
    if dtype.is_float:
        least, most = (-np.inf, np.inf) if least is None else (least, most)
        specials = np.array([0, 1, 2, dtype.tiny / 4, dtype.tiny, dtype.max, np.inf])
        ordinary = 2.0 ** rng.uniform(-8, 8, (3, COUNT))
        numbers = np.where(rng.random((3, COUNT)) < 0.3, rng.choice(specials, (3, COUNT)), ordinary)
        numbers *= rng.choice([-1, 1], (3, COUNT))
        nearby = numbers[0] * (1 + dtype.epsilon * rng.integers(-3, 4, (3, COUNT)))
    else:
        least, most = (dtype.min, dtype.max) if least is None else (least, most)
        numbers = rng.integers(least, most, (3, COUNT), endpoint=True)
        numbers >>= rng.integers(0, dtype.bits, COUNT)
        nearby = numbers[0] // 2 + rng.integers(-2, 3, (3, COUNT))
    numbers = np.choose(rng.integers(0, 3, COUNT), [numbers, nearby, numbers[[0, 0, 0]]])
    low, point, high = (
        Tensor.exactly(row, dtype) for row in np.sort(np.clip(numbers, least, most), axis=0)
    )
    interval = low.union(point).union(high)
    if least == -np.inf:
        nan = Tensor.exactly(np.full(COUNT, np.nan), dtype)
        chance = rng.random(COUNT)
        point = nan.where(chance < 0.06, point)
        interval = nan.where(chance < 0.03, interval.union(nan).where(chance < 0.1, interval))
    return interval, point


def assert_sound(kernel, operands):
    outer, inner = (kernel(*tensors) for tensors in zip(*operands, strict=True))
    assert outer.admits(outer.value).all()
    assert inner.admits(inner.value).all()
    assert outer.admits(inner.low).all()
    assert outer.admits(inner.high).all()
    assert not (inner.may_be_nan & ~outer.may_be_nan).any()


def on_an_image(x, mode):
    finite = move(lambda array: array.reshape(1, 10, 10, -1), x)
    return image.resize(finite, mode, **image.half_pixel((10, 10), (7, 13)))


ANY = ()
FLOAT_KERNELS = {
    **{
        kernel.__name__: (kernel, [ANY])
        for kernel in (
            *(unary.abs, unary.negate, unary.ceil, unary.floor, unary.exp, unary.log),
            *(unary.reciprocal, unary.rsqrt, unary.sin, unary.cos),
            *(activation.erf, activation.sigmoid, activation.tanh),
        )
    },
    **{
        kernel.__name__: (kernel, [ANY, ANY])
        for kernel in (
            *(binary.add, binary.sub, binary.mul, binary.maximum),
            *(comparison.equal, comparison.greater, comparison.greater_equal),
        )
    },
    "minimum-ignore": (partial(binary.minimum, nan_mode="ignore"), [ANY, ANY]),
    "clamp": (partial(activation.clamp, low=-1, high=0, nan_mode="ignore"), [ANY]),
    "pow": (binary.pow, [(0.001, 100), (-9, 9)]),
    "pow-of-zero": (binary.pow, [(0, 100), (0.001, 9)]),
    "select": (lambda x, y: comparison.select(comparison.greater(x, y), x, y), [ANY, ANY]),
    "to-f16": (partial(conversion.cast, to=F16), [ANY]),
    "to-f8": (partial(conversion.cast, to=F8E4M3), [ANY]),
    "to-i8": (partial(conversion.cast, to=I8), [(-999, 999)]),
    "to-i1": (partial(conversion.cast, to=I1), [(-999, 999)]),
    "bilinear": (partial(on_an_image, mode="bilinear"), [(-999, 999)]),
    "bilinear-unbounded": (partial(on_an_image, mode="bilinear"), [ANY]),
    "nearest": (partial(on_an_image, mode="nearest"), [(-999, 999)]),
}
INTEGER_KERNELS = {
    "sub": (binary.sub, [(-60, 60), (-60, 60)]),
    "mul": (lambda x, y: binary.mul(x, y, to=x.dtype), [ANY, ANY]),
    "intdiv": (binary.intdiv, [(-127, 127), (-128, -1)]),
    "xor": (binary.bitwise_xor, [ANY, ANY]),
    "left-shift": (binary.logical_left_shift, [ANY, (0, 7)]),
    "right-shift": (binary.logical_right_shift, [ANY, (0, 7)]),
    "rounding-shift": (partial(binary.arithmetic_right_shift, round=True), [ANY, (0, 7)]),
    "abs": (unary.abs, [(-127, 127)]),
    "not": (unary.bitwise_not, [ANY]),
    "clz": (unary.clz, [ANY]),
    "equal": (comparison.equal, [ANY, ANY]),
    "to-i8": (partial(conversion.cast, to=I8), [ANY]),
    "to-i1": (partial(conversion.cast, to=I1), [ANY]),
    "to-f16": (partial(conversion.cast, to=F16), [ANY]),
    "table": (
        lambda x: conversion.table(
            conversion.cast(x, I16), Tensor.exactly(np.arange(513) % 7, I16)
        ),
        [ANY],
    ),
    "rescale": (
        lambda x: conversion.rescale(
            conversion.cast(x, I8), I16, 12345, 12, rounding="inexact", input_unsigned=True
        ),
        [ANY],
    ),
}


@pytest.mark.parametrize("name", FLOAT_KERNELS)
@seeded
@given(seed=seeds)
def test_float_kernels_are_sound(name, seed):
    kernel, ranges = FLOAT_KERNELS[name]
    rng = np.random.default_rng(seed)
    for dtype in (F16, BF16, F32):
        assert_sound(kernel, [draw(rng, dtype, *limits) for limits in ranges])


@pytest.mark.parametrize("name", INTEGER_KERNELS)
@seeded
@given(seed=seeds)
def test_integer_kernels_are_sound(name, seed):
    kernel, ranges = INTEGER_KERNELS[name]
    rng = np.random.default_rng(seed)
    for dtype in (I8, I32, I64):
        assert_sound(kernel, [draw(rng, dtype, *limits) for limits in ranges])


@pytest.mark.parametrize("kernel", [binary.mul, binary.maximum, comparison.greater])
@pytest.mark.parametrize("dtype", [F16, I32, I64], ids=str)
def test_an_element_is_judged_the_same_alone_and_in_any_company(kernel, dtype, monkeypatch):
    rng = np.random.default_rng(0)
    operands = [draw(rng, dtype)[0] for _ in range(2)]
    together = kernel(*operands)
    alone = [kernel(*(move(lambda a, i=i: a[i, ...], x) for x in operands)) for i in range(60)]
    monkeypatch.setattr(elementwise, "BLOCK", 37)
    in_blocks = kernel(*operands)
    for field in ("value", "low", "high", "may_be_nan"):
        expected = getattr(together, field)
        np.testing.assert_array_equal([getattr(x, field) for x in alone], expected[:60])
        np.testing.assert_array_equal(getattr(in_blocks, field), expected)


ROWS, IMAGE, FILTERS = (130, 3), (2, 6, 6, 2), (4, 2, 2, 2)
WINDOW = {"kernel": (2, 2), "pad": (1, 0, 0, 1)}


def along_rows(kernel, dtypes, **options):
    return [(partial(kernel, axis=1, **options), dtype, [ROWS]) for dtype in dtypes]


COMBINING = [
    *along_rows(reductions.reduce_any, [I1]),
    *along_rows(reductions.reduce_sum, [I32, F16, BF16, F32]),
    *along_rows(reductions.reduce_product, [I32, F16, BF16, F32]),
    *along_rows(reductions.reduce_max, [I8, F16]),
    *along_rows(reductions.reduce_min, [F16], nan_mode="ignore"),
    *along_rows(reductions.argmax, [I8, F16]),
    *along_rows(reductions.argmax, [F16], nan_mode="ignore"),
    (lambda x, y: fourier.fft2d(x, y, local_bound=True)[0], F32, [(40, 2, 4)] * 2),
    (lambda x: fourier.rfft2d(x)[1], F32, [(40, 2, 4)]),
    *(
        (kernel, dtype, shapes)
        for dtype in (I8, F16, F32)
        for kernel, shapes in [
            (partial(pools.max_pool2d, **WINDOW), [IMAGE]),
            (partial(pools.avg_pool2d, **WINDOW), [IMAGE]),
            (products.matmul, [(30, 3, 2), (30, 2, 3)]),
            (partial(products.conv2d, pad=(1, 0, 0, 1)), [IMAGE, FILTERS, (4,)]),
            (partial(products.depthwise_conv2d, local_bound=True), [IMAGE, (1, 2, 2, 2), (1,)]),
            (partial(products.transpose_conv2d, stride=(3, 1)), [IMAGE, FILTERS, (4,)]),
        ]
    ),
]


@pytest.mark.parametrize("moderate", [True, False])
@pytest.mark.parametrize(("kernel", "dtype", "shapes"), COMBINING)
def test_ops_that_combine_many_elements(kernel, dtype, shapes, moderate):
    limits = (-20, 20) if dtype is I32 or (moderate and dtype is not I1) else ()
    for seed in range(3):
        rng = np.random.default_rng(seed)
        operands = [
            [move(partial(np.resize, new_shape=shape), one) for one in draw(rng, dtype, *limits)]
            for shape in shapes
        ]
        assert_sound(kernel, operands)
