"""The reductions and tosa.argmax."""

import itertools

import numpy as np
import pytest

from mlir_cases.inputs import all_pairs, distinct_values, edge_values
from mlir_cases.parameters import FLOATS, in_turn, input_types, label, on_every_type
from mlir_cases.terms import NAN_MODES, terms
from mlir_harness import BF16, F32, I1, I32, argument, tosa

pytestmark = pytest.mark.axes(light=True)

ORDERING = ("reduce_max", "reduce_min", "argmax")
OPS = ("reduce_all", "reduce_any", "reduce_sum", "reduce_product", *ORDERING)
with_a_type = pytest.mark.parametrize(
    ("op", "dtype"), [(op, input_types(op)[-1]) for op in OPS], ids=label
)


def along_every_axis(op, dtype, shape):
    return [getattr(tosa, op)(terms(dtype, shape), axis) for axis in range(len(shape))]


@pytest.mark.parametrize(("op", "dtype"), on_every_type(OPS), ids=label)
def test_every_axis(check, op, dtype):
    check(along_every_axis(op, dtype, (3, 2, 5)))


@with_a_type
@pytest.mark.axes
def test_vector(check, op, dtype):
    check(getattr(tosa, op)(terms(dtype, (9,)), 0))


@pytest.mark.parametrize("op", ["reduce_sum", "reduce_min", "argmax"])
def test_rank_6(check, op):
    check(along_every_axis(op, F32, (2, 1, 3, 2, 2, 3))[2::3])


@pytest.mark.parametrize("op", ["reduce_sum", "argmax"])
@pytest.mark.parametrize("axis", [0, 1])
def test_dynamic_axis(check, op, axis):
    check(getattr(tosa, op)(terms(F32, (3, 4), dynamic=(axis,)), axis))


def test_result_with_a_dynamic_axis(check):
    check(tosa.reduce_sum(terms(I32, (3, 4), dynamic=(1,)), 1).declared(dynamic=[1]))


@pytest.mark.parametrize("op", ["reduce_all", "reduce_any"])
def test_truth_table(check, op):
    check(getattr(tosa, op)(argument(list(itertools.product([0, 1], repeat=3)), I1), 1))


def edge_pairs(dtype):
    return argument(np.stack(all_pairs(edge_values(dtype), edge_values(dtype)), axis=1), dtype)


@pytest.mark.parametrize(
    ("op", "dtype"),
    [*on_every_type(ORDERING), *itertools.product(["reduce_sum", "reduce_product"], FLOATS)],
    ids=label,
)
def test_edge_values(check, op, dtype):
    check(getattr(tosa, op)(edge_pairs(dtype), 1))


@pytest.mark.parametrize(("dtype", "op"), in_turn(FLOATS, ORDERING), ids=label)
@pytest.mark.parametrize("nan_mode", NAN_MODES)
def test_nan_in_every_place(check, op, dtype, nan_mode):
    rows = list(itertools.product([np.nan, -2, 3], repeat=3))
    check(getattr(tosa, op)(argument(rows, dtype), 1, nan_mode))


@pytest.mark.parametrize("op", ORDERING)
def test_edge_values_ignoring_nan(check, op):
    check(getattr(tosa, op)(edge_pairs(F32), 1, "ignore"))


def test_sum_reaches_the_limits(check):
    check(tosa.reduce_sum(argument([[I32.max - 1, 1, -7, 7], [-1, I32.min + 1, 9, -9]], I32), 1))


@pytest.mark.parametrize("dtype", [input_types("argmax")[0], BF16], ids=label)
def test_index_that_the_data_type_cannot_hold(check, dtype):
    numbers = np.minimum(distinct_values(dtype, (2, 300)), 100)
    numbers[0, [257, 290]] = numbers[1, 299] = 101
    check(tosa.argmax(argument(numbers, dtype), 1))


def test_softmax(check):
    x = terms(F32, (3, 5))
    powers = tosa.exp(tosa.sub(x, tosa.reduce_max(x, 1)))
    shares = tosa.mul(powers, tosa.reciprocal(tosa.reduce_sum(powers, 1)))
    check([shares, tosa.argmax(shares, 1)])


@with_a_type
def test_axis_of_size_1(check, op, dtype):
    check(along_every_axis(op, dtype, (3, 1)))


def test_argmax_nan_propagate(check):
    """https://github.com/llvm/llvm-project/pull/133074"""
    check(tosa.argmax(argument([[1, np.nan, 5, np.nan], [2, 7, -1, 3]], F32), 1))


def test_reduce_max_infinite_seed(check):
    """https://github.com/llvm/llvm-project/pull/222140"""
    check(tosa.reduce_max(argument([[-np.inf] * 3, [1.5, -np.inf, -4]], F32), 1))


def test_reduce_sum_bf16_accumulator(check):
    """https://github.com/llvm/llvm-project/pull/158389"""
    check(tosa.reduce_sum(argument([[256] + [1] * 16], BF16), 1))
