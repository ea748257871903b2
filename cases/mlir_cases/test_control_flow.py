"""tosa.cond_if and tosa.while_loop."""

import numpy as np
import pytest

from mlir_cases.inputs import distinct_values
from mlir_cases.parameters import ALL_TYPES, label
from mlir_harness import F32, I1, I32, argument, constant, tosa

pytestmark = pytest.mark.axes
either_way = pytest.mark.parametrize("taken", [False, True], ids=["else", "then"])


def two_vectors(dtype):
    return [argument(distinct_values(dtype, (5,), start), dtype) for start in (0, 5)]


def counting_to(limit, step, *inputs):
    """A loop that applies `step` to the inputs, `limit` times."""
    count, *results = tosa.while_loop(
        [argument(-1, I32), *inputs],
        lambda n, *_: tosa.greater(constant(limit - 1, I32), n),
        lambda n, *carried: [tosa.add(n, constant(1, I32)), *step(*carried)],
    )
    return [*results, count]


@either_way
@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_branches_that_swap(check, dtype, taken):
    condition = argument(taken, I1)
    check(tosa.cond_if(condition, two_vectors(dtype), lambda x, y: [x, y], lambda x, y: [y, x]))


@either_way
def test_branches_that_compute(check, taken):
    check(tosa.cond_if(argument(taken, I1), two_vectors(F32), tosa.sub, tosa.mul))


@either_way
@pytest.mark.parametrize("inner", [False, True])
def test_nested_branches(check, inner, taken):
    def then(flag, x):
        return tosa.cond_if(flag, [x], tosa.abs, tosa.negate)

    inputs = [argument(inner, I1), argument([-3, 0, 8], I32)]
    check(tosa.cond_if(argument(taken, I1), inputs, then, lambda _, x: tosa.add(x, x)))


@pytest.mark.parametrize("iterations", [0, 1, 2, 7])
def test_loop_that_adds_and_swaps(check, iterations):
    pair = [argument([1, -2, 5], I32), argument([3, 4, -9], I32)]
    check(counting_to(iterations, lambda x, y: [y, tosa.add(x, y)], *pair))


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_loop_that_only_swaps(check, dtype):
    check(counting_to(3, lambda x, y: [y, x], *two_vectors(dtype)))


def test_loop_whose_input_is_also_a_result(check):
    x = argument(np.arange(4), F32)
    check([*counting_to(3, lambda y: [tosa.add(y, y)], x), x])
