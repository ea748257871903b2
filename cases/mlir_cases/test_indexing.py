"""tosa.gather and tosa.scatter."""

import pytest

from mlir_cases.inputs import edge_values, seeded
from mlir_cases.parameters import input_types, label
from mlir_cases.values import data
from mlir_harness import F32, I32, argument, tosa

pytestmark = pytest.mark.axes(light=True)
every_type = pytest.mark.parametrize("dtype", input_types("gather"), ids=label)

# Batches, rows of the data, rows that are picked, and channels.
SIZES = [(1, 1, 1, 1), (1, 5, 3, 1), (3, 4, 1, 2), (2, 4, 4, 3)]


def distinct_rows(batches, rows, count):
    rng = seeded(batches, rows, count)
    return argument([rng.permutation(rows)[:count] for _ in range(batches)], I32)


@every_type
def test_gather_edge_values(check, dtype):
    numbers = edge_values(dtype)
    x = argument(numbers[None, :, None], dtype)
    check(tosa.gather(x, distinct_rows(1, numbers.size, numbers.size)))


@pytest.mark.parametrize("sizes", SIZES, ids=label)
def test_gather(check, sizes):
    n, k, w, c = sizes
    check(tosa.gather(data(I32, (n, k, c)), distinct_rows(n, k, w)))


@pytest.mark.axes
def test_gather_repeats_rows(check):
    check(tosa.gather(data(F32, (2, 3, 2)), argument([[2, 2, 0, 2, 1], [0, 1, 1, 0, 0]], I32)))


@every_type
def test_scatter_edge_values(check, dtype):
    numbers = edge_values(dtype)
    rows = numbers.size + 2
    updates = argument(numbers[None, :, None], dtype)
    check(tosa.scatter(data(dtype, (1, rows, 1)), distinct_rows(1, rows, numbers.size), updates))


@pytest.mark.parametrize("sizes", SIZES, ids=label)
def test_scatter(check, sizes):
    n, k, w, c = sizes
    check(tosa.scatter(data(I32, (n, k, c)), distinct_rows(n, k, w), data(I32, (n, w, c), 100)))


@pytest.mark.axes
def test_scatter_leaves_its_operand_for_other_users(check):
    x = data(F32, (2, 3, 2))
    check([tosa.scatter(x, distinct_rows(2, 3, 2), data(F32, (2, 2, 2), 100)), tosa.abs(x)])


def test_scatter_of_a_tensor_into_itself(check):
    x = data(I32, (1, 4, 2))
    check(tosa.scatter(x, argument([[1, 2, 3, 0]], I32), x))


def test_gather_to_an_open_result(check):
    check(tosa.gather(data(I32, (2, 3, 2)), distinct_rows(2, 3, 2)).declared([0]))


def test_scatter_to_an_open_result(check):
    updates = data(I32, (2, 1, 2), 100)
    check(tosa.scatter(data(I32, (2, 3, 2)), distinct_rows(2, 3, 1), updates).declared([0]))


def test_gather_by_gathered_indices(check):
    table = argument([[[2], [0], [3], [1]]], I32)
    rows = tosa.reshape(tosa.gather(table, argument([[3, 0, 2]], I32)), (1, 3))
    check(tosa.gather(data(F32, (1, 4, 2)), rows))
