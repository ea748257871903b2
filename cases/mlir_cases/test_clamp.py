"""tosa.clamp."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values, random_values, splat_values
from mlir_cases.parameters import FLOATS, RANKS, SHAPE_OF_RANK, in_turn, input_types, label
from mlir_harness import F32, I8, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
TYPES = input_types("clamp")


def edges_and_small_numbers(dtype):
    return argument(np.append(edge_values(dtype), np.arange(-10, 11)), dtype)


@pytest.mark.parametrize("limits", ["around_zero", "negative", "equal", "relu", "whole_type"])
@pytest.mark.parametrize("dtype", TYPES, ids=label)
def test_limits(check, dtype, limits):
    low, high = {
        "around_zero": (-3, 6),
        "negative": (-8, -2),
        "equal": (4, 4),
        "relu": (0, dtype.max),
        "whole_type": (dtype.min, dtype.max),
    }[limits]
    check(tosa.clamp(edges_and_small_numbers(dtype), low, high))


@pytest.mark.parametrize("nan_mode", ["propagate", "ignore"])
@pytest.mark.parametrize(("low", "high"), [(-0.75, 2.25), (-np.inf, np.inf)])
@pytest.mark.parametrize("dtype", FLOATS, ids=label)
def test_nan_mode(check, dtype, low, high, nan_mode):
    check(tosa.clamp(edges_and_small_numbers(dtype), low, high, nan_mode))


@pytest.mark.parametrize("dtype", TYPES, ids=label)
@pytest.mark.axes
def test_splats(check, dtype):
    check([tosa.clamp(constant(np.full((2, 3), n), dtype), -2, 2) for n in splat_values(dtype)])


@pytest.mark.parametrize(("dtype", "rank"), in_turn(TYPES, RANKS), ids=label)
def test_rank(check, dtype, rank):
    check(tosa.clamp(argument(random_values(dtype, SHAPE_OF_RANK[rank]), dtype), -1, 5))


@pytest.mark.parametrize(("low", "high"), [(-2, 2), (0, 9), (6, 9), (-9, -6)])
@pytest.mark.parametrize("dtype", [I8, F32], ids=label)
def test_clamp_of_clamp(check, dtype, low, high):
    check(tosa.clamp(tosa.clamp(edges_and_small_numbers(dtype), -4, 4), low, high))


@pytest.mark.parametrize(
    ("inner", "outer"), [("ignore", "ignore"), ("ignore", "propagate"), ("propagate", "ignore")]
)
def test_clamp_of_clamp_with_nan_modes(check, inner, outer):
    check(tosa.clamp(tosa.clamp(edges_and_small_numbers(F32), -4, 4, inner), -6, 2, outer))
