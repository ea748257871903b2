"""Worked examples for the ops that combine many elements, and loops to compare them with."""

import itertools

import numpy as np
import pytest

from mlir_reference import fourier, pools, products, reductions
from mlir_reference.dtypes import BF16, F16, F32, I1, I8, I16, I32, I48, I64
from mlir_reference.errors import IllegalProgram, NotModelled, UndefinedInput
from mlir_reference.tensor import Tensor

pytestmark = pytest.mark.filterwarnings("error")

exactly = Tensor.exactly
INF, NAN = np.inf, np.nan


def row(numbers, dtype):
    return exactly(np.reshape(numbers, (1, 1, -1, 1)), dtype)


def ones(*shape, dtype=F32):
    return exactly(np.ones(shape), dtype)


@pytest.mark.parametrize(
    ("kernel", "dtype", "numbers", "options", "low", "high"),
    [
        (reductions.reduce_all, I1, [1, 1, 0], {}, 0, 0),
        (reductions.reduce_any, I1, [0, 0, 1], {}, 1, 1),
        (reductions.reduce_max, F32, [-INF, -INF], {}, -INF, -INF),
        (reductions.reduce_max, F32, [1, NAN, 2], {}, NAN, NAN),
        (reductions.reduce_min, F32, [3, NAN, 2], {"nan_mode": "ignore"}, 2, 2),
        (reductions.reduce_min, F32, [NAN, NAN], {"nan_mode": "ignore"}, NAN, NAN),
        (reductions.reduce_sum, I32, [I32.max, -5, 5], {}, I32.max, I32.max),
        (reductions.reduce_sum, I64, [2**62, 1], {}, 2**62 + 1, 2**62 + 1),
        # Four roundings, each of up to 1024 * 2**-10.
        (reductions.reduce_sum, F16, [1000, 20, 4], {}, 1020, 1028),
        # Two roundings of 272 * 2**-7, however many terms f32 takes in between.
        (reductions.reduce_sum, BF16, [256] + [1] * 16, {}, 268, 276),
        (reductions.reduce_sum, F16, [60000, 60000, -60000], {}, -INF, INF),
        (reductions.reduce_sum, F32, [INF, -INF], {}, NAN, NAN),
        (reductions.reduce_product, F16, [-2, 8, 8, 8], {}, -1026, -1022),
        (reductions.reduce_product, F16, [512, 512, 2**-9], {}, -INF, INF),
        (reductions.reduce_product, F32, [0, INF], {}, NAN, NAN),
        (reductions.reduce_product, I32, [-3, 5, 7], {}, -105, -105),
        (reductions.argmax, I8, [-128, 7, 7], {}, 1, 1),
        (reductions.argmax, F32, [-0.0, 0.0], {}, 0, 0),
        (reductions.argmax, F32, [0, F32.tiny / 2], {}, 0, 1),
        (reductions.argmax, F32, [INF, NAN, NAN], {}, 1, 1),
        (reductions.argmax, F32, [NAN, -INF], {"nan_mode": "ignore"}, 1, 1),
        (reductions.argmax, F32, [NAN, NAN], {"nan_mode": "ignore"}, 0, 0),
    ],
)
def test_reduction(kernel, dtype, numbers, options, low, high):
    result = kernel(exactly(numbers, dtype), 0, **options)
    np.testing.assert_equal((result.low.item(), result.high.item()), (low, high))


def test_padding_is_no_pixel_of_a_pool():
    window = {"kernel": (1, 2), "pad": (0, 0, 1, 1)}
    assert pools.max_pool2d(row([-5, -9], I8), **window).value.ravel().tolist() == [-5, -5, -9]
    assert pools.avg_pool2d(row([4, 8], F32), **window).value.ravel().tolist() == [4, 6, 8]


def test_integer_average_ties_away_from_zero_and_saturates():
    x = row([2, 3, -1, 0, 127, 127], I8)
    mean = pools.avg_pool2d(x, (1, 2), (1, 2), input_zp=1, output_zp=10)
    assert mean.value.ravel().tolist() == [12, 8, 127]


def test_average_may_overflow_its_accumulator():
    x = row([40000, 40000], F16)
    assert pools.avg_pool2d(x, (1, 2), acc_type=F16).admits(INF).all()
    assert not pools.avg_pool2d(x, (1, 2), acc_type=F32).admits(INF).any()


def test_a_distant_pixel_loosens_only_the_default_bound():
    operands = row([1, 1024], F16), ones(1, 1, 1, 1, dtype=F16), exactly([0], F16)
    assert products.conv2d(*operands).high.flat[0] == 3
    assert products.conv2d(*operands, local_bound=True).high.flat[0] == 1 + 2**-9


def test_wide_integer_products_are_exact():
    x = exactly([[[2**31 + 1, 1]]], I64)
    y = exactly([[[2**31 + 1], [1]]], I64)
    assert products.matmul(x, y).item() == (2**31 + 1) ** 2 + 1
    assert products.matmul(ones(1, 1, 1, dtype=I16), ones(1, 1, 1, dtype=I16)).dtype is I48


def integers(rng, *shape):
    return rng.integers(-128, 128, shape)


@pytest.mark.parametrize("seed", range(12))
def test_convolutions_agree_with_loops(seed):
    rng = np.random.default_rng(seed)
    kernel, stride, dilation, outputs = rng.integers(1, 4, (4, 2))
    pad = rng.integers(0, 3, (2, 2))
    travel = (outputs + 3) * stride
    x = integers(rng, 2, *(travel + (kernel - 1) * dilation + 1 - pad.sum(axis=1)), 2)
    weight, bias = integers(rng, 4, *kernel, 2), integers(rng, 4)
    by_channel = weight[:2].transpose(1, 2, 3, 0)
    padded = np.pad(x - 5, [(0, 0), *pad, (0, 0)])
    full, depthwise = (np.tile(bias, (2, *(outputs + 4), 1)) for _ in range(2))
    for out, tap in itertools.product(np.ndindex(*outputs + 4), np.ndindex(*kernel)):
        pixel = padded[:, *(out * stride + tap * dilation)]
        full[:, *out] += pixel @ (weight[:, *tap] + 7).T
        depthwise[:, *out] += (pixel[..., None] * (by_channel[tap] + 7)).reshape(2, 4)

    def run(kernel, image, filters, pad, stride, dilation):
        operands = exactly(image, I8), exactly(filters, I8), exactly(bias, I32)
        return kernel(*operands, np.ravel(pad), stride, dilation, 5, -7).value

    assert np.array_equal(run(products.conv2d, x, weight, pad, stride, dilation), full)
    assert np.array_equal(
        run(products.depthwise_conv2d, x, by_channel, pad, stride, dilation), depthwise
    )
    deep = x[:, None], weight[:, None], [(0, 0), *pad], (1, *stride), (1, *dilation)
    assert np.array_equal(run(products.conv3d, *deep)[:, 0], full)


def test_transposed_convolution_spreads_each_pixel():
    operands = row([1, 10], F32), row([1, 2, 3], F32), exactly([100], F32)
    result = products.transpose_conv2d(*operands, out_pad=(0, 0, -1, 1), stride=(1, 2))
    assert result.value.ravel().tolist() == [102, 113, 120, 130, 100]


@pytest.mark.parametrize("shape", [(1, 1, 1), (2, 4, 8), (1, 8, 2), (1, 16, 2)])
def test_fourier_transforms_agree_with_numpy(shape):
    real, imaginary = np.random.default_rng(0).integers(-9, 9, (2, *shape))
    x, y, z = exactly(real, F32), exactly(imaginary, F32), real + 1j * imaginary
    for (ours_real, ours_imaginary), theirs in [
        (fourier.fft2d(x, y), np.fft.fft2(z)),
        (fourier.fft2d(x, y, inverse=True), np.fft.ifft2(z, norm="forward")),
        (fourier.rfft2d(x), np.fft.rfft2(real)),
    ]:
        np.testing.assert_allclose(ours_real.value + 1j * ours_imaginary.value, theirs, atol=1e-4)


LARGEST = exactly([[[I32.max]]], I32)


@pytest.mark.parametrize(
    ("error", "rule", "make"),
    [
        (IllegalProgram, "axis", lambda: reductions.reduce_sum(ones(2), 1)),
        (IllegalProgram, "divide", lambda: pools.max_pool2d(ones(1, 3, 3, 1), (2, 2), (2, 2))),
        (IllegalProgram, "smaller", lambda: pools.avg_pool2d(row([1], F32), (1, 1), pad=[1] * 4)),
        (IllegalProgram, "a_zp", lambda: products.matmul(LARGEST, LARGEST, a_zp=1)),
        (IllegalProgram, "bias", lambda: products.conv2d(*[row([1], F32)] * 2, ones(2))),
        (UndefinedInput, "overflow", lambda: products.matmul(LARGEST, LARGEST)),
        (
            UndefinedInput,
            "overflow",
            lambda: reductions.reduce_sum(exactly([I32.max, 1, -1], I32), 0),
        ),
        (
            UndefinedInput,
            "overflow",
            lambda: products.conv2d(*[row([1], I8)] * 2, exactly([I32.max], I32)),
        ),
        (NotModelled, "gives f16", lambda: products.matmul(*[ones(1, 1, 1)] * 2, to=F16)),
    ],
)
def test_no_answer(error, rule, make):
    with pytest.raises(error, match=rule):
        make()
