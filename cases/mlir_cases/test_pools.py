"""tosa.max_pool2d and tosa.avg_pool2d."""

import itertools

import numpy as np
import pytest

from mlir_cases.inputs import all_pairs, edge_values
from mlir_cases.parameters import FLOATS, label, on_every_type
from mlir_cases.terms import NAN_MODES, terms
from mlir_harness import BF16, F16, F32, I8, I16, argument, tosa

pytestmark = pytest.mark.axes(light=True)

POOLS = ("max_pool2d", "avg_pool2d")
both_pools = pytest.mark.parametrize("op", POOLS)

UNEVEN = {"kernel": (3, 2), "stride": (2, 1), "pad": (2, 1, 0, 1)}
WINDOWS = {
    "whole": {"kernel": (4, 5)},
    "gaps": {"kernel": (1, 2), "stride": (3, 3)},
    "leading_pad": {"kernel": (2, 3), "stride": (1, 2), "pad": (1, 0, 2, 0)},
    "trailing_pad": {"kernel": (3, 3), "stride": (3, 1), "pad": (0, 2, 0, 1)},
    "wider_than_the_image": {"kernel": (5, 7), "stride": (1, 2), "pad": (1, 2, 3, 3)},
}


def as_windows(rows, dtype):
    """An image in which each row is one window."""
    return argument(np.array(rows)[None, :, :, None], dtype), (1, len(rows[0]))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(POOLS), ids=label)
def test_every_type(check, op, dtype):
    check(getattr(tosa, op)(terms(dtype, (2, 4, 5, 3)), **UNEVEN))


@both_pools
@pytest.mark.parametrize("window", WINDOWS)
def test_window(check, op, window):
    check(getattr(tosa, op)(terms(I8, (1, 4, 5, 2)), **WINDOWS[window]))


@both_pools
@pytest.mark.axes
def test_small(check, op):
    check(getattr(tosa, op)(terms(F32, (1, 2, 3, 1)), (2, 2)))


@both_pools
def test_dynamic_height_and_width(check, op):
    x = terms(F32, (1, 4, 5, 2), dynamic=(1, 2))
    check(getattr(tosa, op)(x, **UNEVEN).declared(dynamic=[1, 2]))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(POOLS), ids=label)
def test_edge_values(check, op, dtype):
    pairs = np.stack(all_pairs(edge_values(dtype), edge_values(dtype)), axis=1)
    check(getattr(tosa, op)(*as_windows(pairs, dtype), pad=(0, 0, 1, 0)))


@pytest.mark.parametrize("dtype", FLOATS, ids=label)
@pytest.mark.parametrize("nan_mode", NAN_MODES)
def test_nan_in_every_place(check, dtype, nan_mode):
    rows = list(itertools.product([np.nan, -2, 3], repeat=3))
    check(tosa.max_pool2d(*as_windows(rows, dtype), nan_mode=nan_mode))


def test_nan_ignored_in_a_strided_window(check):
    numbers = terms(F32, (1, 4, 5, 2)).reference.value.copy()
    numbers[0, ::2, ::2] = np.nan
    check(tosa.max_pool2d(argument(numbers, F32), **UNEVEN, nan_mode="ignore"))


@pytest.mark.parametrize(("input_zp", "output_zp"), [(-128, 0), (0, -100), (127, 90), (5, -3)])
def test_zero_points(check, input_zp, output_zp):
    x = terms(I8, (1, 4, 5, 3))
    check(tosa.avg_pool2d(x, **UNEVEN, input_zp=input_zp, output_zp=output_zp))


@pytest.mark.parametrize("dtype", [I8, I16], ids=label)
def test_rounding_for_every_count(check, dtype):
    """The padding leaves each window from 1 to 9 pixels, of which only the first is not 0."""
    numbers = np.zeros((1, 1, 9, 41), int)
    numbers[0, 0, 0] = [*range(-19, 20), dtype.min, dtype.max]
    check(tosa.avg_pool2d(argument(numbers, dtype), (1, 9), pad=(0, 0, 8, 0)))


@pytest.mark.parametrize("dtype", [F16, BF16], ids=label)
def test_wide_accumulator(check, dtype):
    """In the data's own type, each 1 would be rounded away."""
    check(tosa.avg_pool2d(*as_windows([[2 / dtype.epsilon] + [1] * 31], dtype), acc_type=F32))
