"""tosa.select, alone and fed by other ops."""

import numpy as np
import pytest

from mlir_cases.inputs import all_pairs, distinct_values, edge_values, random_values
from mlir_cases.parameters import (
    ALL_TYPES,
    BROADCAST_OF_RANK,
    RANKS,
    in_turn,
    label,
    on_every_type,
)
from mlir_harness import F32, I1, I32, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)


def condition(shape):
    return argument(random_values(I1, shape), I1)


def branches(dtype, x_shape, y_shape):
    x, y = distinct_values(dtype, x_shape), distinct_values(dtype, y_shape, start=100)
    return argument(x, dtype), argument(y, dtype)


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
@pytest.mark.axes
def test_edge_values(check, dtype):
    numbers = edge_values(dtype)[None, :]
    x, y = argument(numbers, dtype), argument(np.roll(numbers, 1), dtype)
    check(tosa.select(argument([[0], [1]], I1), x, y))


@pytest.mark.parametrize(("dtype", "rank"), in_turn(ALL_TYPES, RANKS), ids=label)
def test_broadcast_at_rank(check, dtype, rank):
    x_shape, y_shape = BROADCAST_OF_RANK[rank]
    check(tosa.select(condition(y_shape), *branches(dtype, x_shape, y_shape)))


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_splat_condition(check, dtype):
    x, y = branches(dtype, (3, 4), (3, 4))
    check([tosa.select(constant(np.full((3, 4), truth), I1), x, y) for truth in (0, 1)])


@pytest.mark.parametrize("truth", [False, True])
def test_splat_condition_still_broadcasts(check, truth):
    x, y = branches(I32, (1, 4), (3, 1))
    check(tosa.select(constant(np.full((1, 1), truth), I1), x, y))


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_splat_branches(check, dtype):
    x, y = (constant(np.full((3, 4), number), dtype) for number in (dtype.min, 1))
    check(tosa.select(condition((3, 4)), x, y))


@pytest.mark.parametrize("shape", [(3, 4), (1, 4)], ids=label)
def test_same_value_in_both_branches(check, shape):
    x, _ = branches(F32, shape, shape)
    check(tosa.select(condition((3, 4)), x, x))


def test_negated_condition(check):
    check(tosa.select(tosa.logical_not(condition((3, 4))), *branches(F32, (3, 4), (1, 4))))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(["greater", "greater_equal"]), ids=label)
def test_choosing_by_comparison(check, op, dtype):
    x, y = (argument(side, dtype) for side in all_pairs(edge_values(dtype), edge_values(dtype)))
    check(tosa.select(getattr(tosa, op)(x, y), x, y))
