"""TOSA's pad, reshape, reverse, slice, tile and transpose, one at a time."""

import itertools

import numpy as np
import pytest

from mlir_cases.inputs import edge_values
from mlir_cases.parameters import ALL_TYPES, FLOATS, SHAPE_OF_RANK, in_turn, label
from mlir_cases.values import data
from mlir_harness import F32, I8, I32, argument, tosa

pytestmark = pytest.mark.axes(light=True)

# Each takes a matrix of at least 2x2.
ON_A_MATRIX = {
    "pad": lambda x: tosa.pad(x, (1, 0, 2, 1), 1),
    "reshape": lambda x: tosa.reshape(x, x.shape[::-1]),
    "reverse": lambda x: tosa.reverse(x, 1),
    "slice": lambda x: tosa.slice(x, (1, 1), (1, x.shape[1] - 1)),
    "tile": lambda x: tosa.tile(x, (2, 3)),
    "transpose": lambda x: tosa.transpose(x, (1, 0)),
}
every_op = pytest.mark.parametrize("op", ON_A_MATRIX)
other_ranks = pytest.mark.parametrize(
    ("dtype", "shape"), in_turn(ALL_TYPES[::-1], [SHAPE_OF_RANK[r] for r in (1, 4, 6)]), ids=label
)


@every_op
@pytest.mark.axes
def test_matrix(check, op):
    check(ON_A_MATRIX[op](data(F32, (3, 4))))


@every_op
@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_edge_values(check, op, dtype):
    numbers = np.append(edge_values(dtype), 1)
    check(ON_A_MATRIX[op](argument([numbers[::-1], np.roll(numbers, 1)], dtype)))


@every_op
@pytest.mark.parametrize("result", [(), (0, 1)], ids=["static", "open"])
def test_every_size_open(check, op, result):
    check(ON_A_MATRIX[op](data(I32, (3, 4), dynamic=(0, 1))).declared(result))


@other_ranks
def test_pad_at_rank(check, dtype, shape):
    padding = (2, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1)[: 2 * len(shape)]
    check(tosa.pad(data(dtype, shape), padding, -3))


@pytest.mark.parametrize(
    ("dtype", "value"), [*in_turn(FLOATS, [-np.inf, np.nan, -0.0]), (I8, -128)], ids=label
)
def test_pad_value(check, dtype, value):
    check(tosa.pad(data(dtype, (2, 2)), (0, 1, 1, 0), value))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((2, 3, 4), (24,)),
        ((24,), (2, 3, 4)),
        ((2, 3, 4), (6, 4)),
        ((2, 3, 4), (4, 2, 3)),
        ((1, 6, 1), (2, 1, 3)),
        ((2, 1, 3, 2, 2, 3), (6, 1, 1, 4, 3, 1)),
        ((1, 1), ()),
        ((), (1, 1)),
        ((2, 3, 4), (-1, 8)),
        ((2, 3, 4), (3, -1, 2)),
    ],
    ids=label,
)
def test_reshape(check, before, after):
    check(tosa.reshape(data(I32, before), after))


@pytest.mark.parametrize(
    ("shape", "axis"), [((5,), 0), ((4, 3, 2), 0), ((2, 4, 3), 1), (SHAPE_OF_RANK[6], 5)], ids=label
)
def test_reverse(check, shape, axis):
    check(tosa.reverse(data(I32, shape), axis))


@other_ranks
def test_slice_at_rank(check, dtype, shape):
    check(tosa.slice(data(dtype, shape), [n // 3 for n in shape], [(n + 1) // 2 for n in shape]))


@pytest.mark.parametrize("dynamic", [(), (0,)], ids=["static", "open"])
@pytest.mark.parametrize("start", [0, 2])
def test_slice_to_the_end(check, start, dynamic):
    check(tosa.slice(data(I32, (5, 4)), (start, 1), (-1, 2)).declared(dynamic))


@other_ranks
def test_tile_at_rank(check, dtype, shape):
    check(tosa.tile(data(dtype, shape), (2, 3, 1, 1, 1, 2)[: len(shape)]))


@pytest.mark.parametrize(
    "perms", [*itertools.permutations(range(3)), (0,), (0, 3, 1, 2), (5, 2, 0, 4, 1, 3)], ids=label
)
def test_transpose(check, perms):
    check(tosa.transpose(data(I32, SHAPE_OF_RANK[len(perms)]), perms))
