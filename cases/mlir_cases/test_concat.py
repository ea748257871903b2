"""tosa.concat and tosa.identity."""

import numpy as np
import pytest

from mlir_cases.inputs import distinct_values, edge_values
from mlir_cases.parameters import ALL_TYPES, RANKS, SHAPE_OF_RANK, in_turn, label
from mlir_harness import F32, I32, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
every_type = pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)


def pieces(dtype, shape, axis, sizes):
    """Arguments like `shape` that have these sizes along `axis`, and no element in common."""
    whole = distinct_values(dtype, (*shape[:axis], sum(sizes), *shape[axis + 1 :]))
    return [argument(piece, dtype) for piece in np.split(whole, np.cumsum(sizes)[:-1], axis)]


@pytest.mark.parametrize(
    ("dtype", "rank", "axis"),
    [
        (dtype, *place)
        for dtype, place in in_turn(ALL_TYPES, [(r, axis) for r in RANKS for axis in range(r)])
    ],
    ids=label,
)
def test_rank_and_axis(check, dtype, rank, axis):
    check(tosa.concat(pieces(dtype, SHAPE_OF_RANK[rank], axis, [2, 1, 3]), axis))


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(("dtype", "count"), in_turn(ALL_TYPES[::-1], range(1, 9)), ids=label)
def test_input_count(check, dtype, count, axis):
    check(tosa.concat(pieces(dtype, (3, 3), axis, [3, 1, 2, 2, 1, 4, 1, 2][:count]), axis))


@every_type
@pytest.mark.axes
def test_edge_values(check, dtype):
    numbers = edge_values(dtype)[:, None]
    check(tosa.concat([argument(numbers, dtype), argument(numbers[::-1], dtype)], 1))


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("order", ["aa", "aba", "abba"])
def test_same_value_again(check, order, axis):
    named = dict(zip("ab", pieces(I32, (3, 3), axis, [2, 1]), strict=True))
    check(tosa.concat([named[letter] for letter in order], axis))


@pytest.mark.parametrize("outer_axis", [0, 1])
@pytest.mark.parametrize("inner_axis", [0, 1])
def test_nested(check, inner_axis, outer_axis):
    a, b, c, d = pieces(F32, (3, 3), inner_axis, [1, 2, 2, 1])
    inner = [tosa.concat(pair, inner_axis) for pair in ([a, b], [c, d])]
    check(tosa.concat(inner, outer_axis))


def test_inner_concat_is_also_a_result(check):
    a, b, c = pieces(F32, (2, 3), 1, [1, 2, 3])
    inner = tosa.concat([a, b], 1)
    check([tosa.concat([c, inner, a], 1), inner])


def test_computed_inputs(check):
    a, b = pieces(F32, (2, 3), 0, [2, 2])
    check(tosa.abs(tosa.concat([tosa.sub(a, b), a, tosa.negate(b)], 1)))


@every_type
def test_splats(check, dtype):
    zeros, ones = (constant(np.full((2, 2), number), dtype) for number in (0, 1))
    x = argument(distinct_values(dtype, (2, 3)), dtype)
    check([tosa.concat(inputs, 1) for inputs in ([ones, ones], [zeros, ones], [zeros, x, ones])])


@every_type
@pytest.mark.axes
def test_identity(check, dtype):
    check(tosa.identity(argument(edge_values(dtype), dtype)))
