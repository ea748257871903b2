"""The tensor dialect's extract, from_elements, collapse_shape and expand_shape."""

import math

import numpy as np
import pytest

from mlir_cases.inputs import distinct_values
from mlir_cases.parameters import ALL_TYPES, RANKS, SHAPE_OF_RANK, in_turn, label
from mlir_cases.values import data
from mlir_harness import F32, I32, argument, constant, tensor

pytestmark = pytest.mark.axes(light=True)
every_small_shape = pytest.mark.parametrize(
    ("dtype", "shape"),
    in_turn(ALL_TYPES[::-1], [(), (1,), (4,), (2, 3), (3, 2), (2, 3, 2), (2, 1, 2, 2)]),
    ids=label,
)

# The expanded shape, and the groups of its axes that collapse into one.
RESHAPES = {
    "matrix": ((3, 4), [[0, 1]]),
    "leading": ((2, 3, 4), [[0, 1], [2]]),
    "trailing": ((2, 3, 4), [[0], [1, 2]]),
    "two_groups": ((2, 3, 4, 2), [[0, 1], [2, 3]]),
    "unit_axes": ((1, 5, 1, 2), [[0, 1, 2], [3]]),
    "rank_6": ((2, 1, 3, 2, 2, 3), [[0], [1, 2, 3], [4, 5]]),
    "rank_0": ((1, 1), []),
}
every_reshape = pytest.mark.parametrize(
    ("dtype", "reshape"), in_turn(ALL_TYPES[::-1], RESHAPES), ids=label
)


def scalars(dtype, count):
    source = data(dtype, (count,))
    return [tensor.extract(source, [index]) for index in reversed(range(count))]


def collapsed(shape, groups):
    return tuple(math.prod(shape[axis] for axis in group) for group in groups)


def first_middle_and_last(x):
    places = [[0] * len(x.shape), [n // 2 for n in x.shape], [n - 1 for n in x.shape]]
    return [tensor.extract(x, place) for place in places]


@pytest.mark.parametrize(("dtype", "rank"), in_turn(ALL_TYPES[::-1], RANKS), ids=label)
@pytest.mark.axes
def test_extract(check, dtype, rank):
    check(first_middle_and_last(data(dtype, SHAPE_OF_RANK[rank])))


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_extract_of_the_one_element_that_is_set(check, dtype):
    """With i1, other data would hide a wrong index half of the time."""
    numbers = np.zeros((3, 4, 3))
    numbers[1, 2, 1] = 1
    check(tensor.extract(argument(numbers, dtype), [1, 2, 1]))


@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_extract_from_a_splat(check, dtype):
    check(tensor.extract(constant(np.full((2, 3), dtype.max), dtype), [1, 2]))


@every_small_shape
@pytest.mark.axes
def test_from_elements(check, dtype, shape):
    check(tensor.from_elements(scalars(dtype, math.prod(shape)), shape))


def test_from_one_element_repeated(check):
    check(tensor.from_elements(scalars(F32, 1) * 6, (2, 3)))


@every_small_shape
def test_extract_of_from_elements_folds(check, dtype, shape):
    numbers = distinct_values(dtype, (math.prod(shape),))
    built = tensor.from_elements([argument(n, dtype, scalar=True) for n in numbers], shape)
    extracted = [tensor.extract(built, index) for index in np.ndindex(shape)]
    check(extracted, passes="canonicalize", folds=["tensor.extract", "tensor.from_elements"])


@every_reshape
@pytest.mark.axes
def test_collapse_shape(check, dtype, reshape):
    shape, groups = RESHAPES[reshape]
    check(tensor.collapse_shape(data(dtype, shape), groups))


@every_reshape
@pytest.mark.axes
def test_expand_shape(check, dtype, reshape):
    shape, groups = RESHAPES[reshape]
    check(tensor.expand_shape(data(dtype, collapsed(shape, groups)), groups, shape))


@every_reshape
def test_collapse_undoes_expand(check, dtype, reshape):
    shape, groups = RESHAPES[reshape]
    expanded = tensor.expand_shape(data(dtype, collapsed(shape, groups)), groups, shape)
    check(tensor.collapse_shape(expanded, groups))


@pytest.mark.parametrize("shape", [(2, 6), (6, 2), (2, 3, 2)], ids=label)
def test_expand_of_collapse(check, shape):
    flat = tensor.collapse_shape(data(I32, (2, 6)), [[0, 1]])
    check(tensor.expand_shape(flat, [list(range(len(shape)))], shape))


def test_collapse_of_expand_with_other_groups(check):
    expanded = tensor.expand_shape(data(I32, (6, 4)), [[0, 1], [2]], (2, 3, 4))
    check(tensor.collapse_shape(expanded, [[0], [1, 2]]))


def test_collapse_twice(check):
    once = tensor.collapse_shape(data(F32, (2, 3, 4, 2)), [[0], [1, 2], [3]])
    check(tensor.collapse_shape(once, [[0, 1], [2]]))


def test_expand_twice(check):
    once = tensor.expand_shape(data(F32, (24,)), [[0, 1]], (4, 6))
    check(tensor.expand_shape(once, [[0], [1, 2]], (4, 2, 3)))


def test_extract_through_collapse(check):
    check(first_middle_and_last(tensor.collapse_shape(data(I32, (2, 3, 4)), [[0, 1], [2]])))


def test_extract_through_expand(check):
    check(first_middle_and_last(tensor.expand_shape(data(I32, (6, 4)), [[0, 1], [2]], (2, 3, 4))))


def test_reshapes_of_a_splat(check):
    x = constant(np.full((2, 6), -2.5), F32)
    check([tensor.collapse_shape(x, [[0, 1]]), tensor.expand_shape(x, [[0], [1, 2]], (2, 2, 3))])
