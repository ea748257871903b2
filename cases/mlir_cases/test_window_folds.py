"""What the canonicalizers make of pools and convolutions, and of a tosa.pad before one."""

import numpy as np
import pytest

from mlir_cases.folds.tosa_windows import ROWS_AND_COLUMNS, convolved
from mlir_cases.parameters import label
from mlir_cases.terms import terms
from mlir_harness import F32, I8, argument, tosa


@pytest.mark.parametrize("dtype", [I8, F32], ids=label)
def test_max_pool_of_one_pixel_folds(check, dtype):
    pooled = tosa.max_pool2d(terms(dtype, (2, 1, 1, 3)), (2, 2), pad=(1, 0, 0, 1))
    check(pooled, passes="canonicalize", folds=["tosa.max_pool2d"])


@pytest.mark.parametrize("op", ["max_pool2d", "avg_pool2d"])
@pytest.mark.parametrize(
    ("shape", "window"),
    [
        ((2, 1, 2, 3), {"kernel": (1, 2)}),
        ((2, 1, 1, 3), {"kernel": (1, 2), "pad": (0, 0, 1, 1)}),
        ((2, 2, 2, 3), {"kernel": (2, 2), "pad": (1, 0, 1, 0)}),
        ((2, 2, 2, 3), {"kernel": (1, 1)}),
    ],
    ids=["to_one_pixel", "from_one_pixel", "same_size", "one_tap"],
)
def test_pool_that_nearly_does_nothing(check, op, shape, window):
    check(getattr(tosa, op)(terms(F32, shape), **window), passes="canonicalize")


def test_average_of_one_pixel_changes_its_zero_point(check):
    pooled = tosa.avg_pool2d(terms(I8, (2, 1, 1, 3)), (1, 1), input_zp=9, output_zp=-4)
    check(pooled, passes="canonicalize")


@pytest.mark.parametrize(
    ("dtype", "value"),
    [(I8, I8.min), (I8, I8.min + 1), (F32, F32.min), (F32, -np.inf), (F32, 0)],
    ids=label,
)
def test_pad_before_max_pool(check, dtype, value):
    padded = tosa.pad(terms(dtype, (1, 3, 3, 4)), ROWS_AND_COLUMNS, value)
    check(tosa.max_pool2d(padded, (2, 3), pad=(0, 1, 1, 0)), passes="canonicalize")


def test_pad_as_wide_as_the_kernel(check):
    padded = tosa.pad(terms(I8, (1, 3, 3, 1)), ROWS_AND_COLUMNS, I8.min)
    check(tosa.max_pool2d(padded, (2, 2)), passes="canonicalize")


@pytest.mark.parametrize(("pixel", "nan_mode"), [(-np.inf, "propagate"), (np.nan, "ignore")])
def test_pad_is_the_largest_in_its_window(check, pixel, nan_mode):
    x = argument(np.reshape([1, pixel], (1, 1, 2, 1)), F32)
    padded = tosa.pad(x, (0, 0, 0, 0, 0, 1, 0, 0), F32.min)
    check(tosa.max_pool2d(padded, (1, 2), nan_mode=nan_mode), passes="canonicalize")


@pytest.mark.parametrize("op", ["conv2d", "depthwise_conv2d"])
@pytest.mark.parametrize(
    ("dtype", "value", "input_zp"), [(F32, 0, 0), (F32, 1, 0), (I8, -9, -9), (I8, 0, -9)], ids=label
)
def test_pad_before_convolution(check, op, dtype, value, input_zp):
    padded = tosa.pad(terms(dtype, (1, 3, 3, 2)), ROWS_AND_COLUMNS, value)
    check(convolved(op, padded, input_zp=input_zp), passes="canonicalize")


@pytest.mark.parametrize(
    "padding", [(1, 0, 1, 0, 0, 0, 0, 0), (0, 0, 1, 0, 0, 0, 0, 1)], ids=["batch", "channels"]
)
def test_pad_of_another_axis(check, padding):
    padded = tosa.pad(terms(F32, (1, 3, 3, 2)), padding)
    check(convolved("conv2d", padded), passes="canonicalize")


def test_pad_folded_into_avgpool(check):
    """https://github.com/llvm/llvm-project/pull/164599"""
    x = argument(np.arange(4, 28, 4).reshape(1, 2, 3, 1), F32)
    check(tosa.avg_pool2d(tosa.pad(x, (0, 0, 1, 1, 0, 0, 0, 0)), (2, 2)), passes="canonicalize")
