"""TOSA's two fp8 types, once for each op that takes them."""

import numpy as np
import pytest

from mlir_cases.inputs import every_value
from mlir_cases.parameters import FLOATS, FP8, label
from mlir_cases.terms import terms
from mlir_harness import F16, I32, argument, tosa

pytestmark = pytest.mark.parametrize("dtype", FP8, ids=label)

# Each takes a tensor of 2x16x8.
MOVES = {
    "concat": lambda x: tosa.concat([x, x], 1),
    "identity": tosa.identity,
    "pad": lambda x: tosa.pad(x, (1, 0, 0, 0, 2, 1), -1.5).declared(range(3)),
    "reshape": lambda x: tosa.reshape(x, (8, 32)),
    "reverse": lambda x: tosa.reverse(x, 1),
    "slice": lambda x: tosa.slice(x, (1, 2, 1), (1, 14, 7)),
    "tile": lambda x: tosa.tile(x, (2, 1, 3)),
    "transpose": lambda x: tosa.transpose(x, (2, 0, 1)),
    "gather": lambda x: tosa.gather(x, argument([[15, 0, 3], [7, 7, 15]], I32)),
    "scatter": lambda x: tosa.scatter(x, argument([[15], [2]], I32), terms(x.dtype, (2, 1, 8))),
}
WINDOW = {"kernel": (3, 2), "stride": (2, 1), "pad": (2, 1, 0, 1)}


@pytest.mark.parametrize("op", MOVES)
def test_moving_every_value(check, op, dtype):
    check(MOVES[op](argument(every_value(dtype).reshape(2, 16, 8), dtype)))


@pytest.mark.parametrize("wide", FLOATS, ids=label)
def test_widening_every_value(check, dtype, wide):
    check(tosa.cast(argument(every_value(dtype), dtype), wide))


@pytest.mark.parametrize("wide", FLOATS, ids=label)
def test_narrowing_to_every_value(check, dtype, wide):
    numbers = every_value(dtype)
    finite = np.unique(numbers[np.isfinite(numbers)])
    between = [finite[:-1] + fraction * np.diff(finite) for fraction in (0.25, 0.5, 0.75)]
    check(tosa.cast(argument(np.concatenate([numbers, *between]), wide), dtype))


def test_argmax(check, dtype):
    check(tosa.argmax(terms(dtype, (6, 5)), 1))


@pytest.mark.parametrize("op", ["max_pool2d", "avg_pool2d"])
def test_pool(check, op, dtype):
    check(getattr(tosa, op)(terms(dtype, (2, 4, 5, 3)), **WINDOW))


@pytest.mark.parametrize("op", ["conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"])
def test_convolution(check, op, dtype):
    depth = (2,) if op == "conv3d" else ()
    x = terms(dtype, (1, *depth, 4, 5, 2))
    weight = terms(dtype, (3, 2, 2, 2) if op == "depthwise_conv2d" else (4, *depth, 3, 2, 2))
    check(getattr(tosa, op)(x, weight, terms(F16, (4,))))


def test_matmul(check, dtype):
    check(tosa.matmul(terms(dtype, (2, 3, 4)), terms(dtype, (2, 4, 5))))
