"""TOSA's layout and indexing kernels."""

import numpy as np
import pytest

from mlir_reference import layout
from mlir_reference.dtypes import F32, I8, I32
from mlir_reference.errors import IllegalProgram, NotModelled, UndefinedInput
from mlir_reference.indexing import gather, scatter
from mlir_reference.tensor import Tensor

MATRIX = Tensor.exactly([[1, 2, 3], [4, 5, 6]], I8)
ROWS = Tensor.exactly([[[1], [2], [3]], [[4], [5], [6]]], I8)
UPDATES = Tensor.exactly([[[7], [8]], [[9], [10]]], I8)


def indices(*batches):
    return Tensor.exactly(batches, I32)


@pytest.mark.parametrize(
    ("kernel", "arguments", "expected"),
    [
        (layout.pad, (MATRIX, (1, 0, 0, 1), 9), [[9, 9, 9, 9], [1, 2, 3, 9], [4, 5, 6, 9]]),
        (layout.reshape, (MATRIX, (-1, 2)), [[1, 2], [3, 4], [5, 6]]),
        (layout.reverse, (MATRIX, 1), [[3, 2, 1], [6, 5, 4]]),
        (layout.slice, (MATRIX, (1, 1), (1, -1)), [[5, 6]]),
        (layout.tile, (MATRIX, (1, 2)), [[1, 2, 3, 1, 2, 3], [4, 5, 6, 4, 5, 6]]),
        (layout.transpose, (ROWS, (1, 2, 0)), [[[1, 4]], [[2, 5]], [[3, 6]]]),
        (gather, (ROWS, indices([2, 2], [1, 0])), [[[3], [3]], [[5], [4]]]),
        (scatter, (ROWS, indices([2, 0], [0, 1]), UPDATES), [[[8], [2], [7]], [[9], [10], [6]]]),
    ],
)
def test_worked_example(kernel, arguments, expected):
    assert kernel(*arguments).value.tolist() == expected


@pytest.mark.parametrize(
    ("error", "kernel", "arguments", "message"),
    [
        (IllegalProgram, layout.pad, (MATRIX, (1, 1)), "two numbers per axis"),
        (IllegalProgram, layout.pad, (MATRIX, (0, 0, -1, 0)), "negative"),
        (IllegalProgram, layout.reshape, (MATRIX, (-1, -1)), "one -1"),
        (IllegalProgram, layout.reshape, (MATRIX, (-1, 4)), "6 elements"),
        (IllegalProgram, layout.reverse, (MATRIX, 2), "axis"),
        (IllegalProgram, layout.slice, (MATRIX, (0, 0), (1, 0)), "positive"),
        (IllegalProgram, layout.tile, (MATRIX, (2,)), "one per axis"),
        (IllegalProgram, layout.transpose, (MATRIX, (1, 1)), "each axis"),
        (IllegalProgram, gather, (ROWS, indices([0])), "N, K, C"),
        (UndefinedInput, layout.slice, (MATRIX, (0, 2), (1, 2)), "inside"),
        (UndefinedInput, layout.slice, (MATRIX, (2, 0), (-1, 1)), "inside"),
        (UndefinedInput, gather, (ROWS, indices([0], [-1])), "from 0 to 2, got -1"),
        (UndefinedInput, scatter, (ROWS, indices([0, 1], [2, 2]), UPDATES), "repeat.*got 2"),
        (NotModelled, layout.tile, (MATRIX, (1 << 40, 1 << 40)), "limit"),
        (NotModelled, layout.pad, (MATRIX, (0, 1 << 27, 0, 0)), "limit"),
    ],
)
def test_no_answer(error, kernel, arguments, message):
    with pytest.raises(error, match=message):
        kernel(*arguments)


def test_the_pad_value_is_exact():
    padded = layout.pad(Tensor.exactly([1], F32), (1, 0), -0.0)
    assert padded.admits([0.0, 1]).tolist() == [False, True]
    assert layout.pad(padded, (0, 1), np.nan).admits([-0.0, 1, np.nan]).all()


def test_an_inexact_index_frees_its_row_only():
    unsure = Tensor.between(I32, *np.array([[[0], [1]], [[0], [1]], [[1], [1]]]))
    assert gather(ROWS, unsure).inexact.ravel().tolist() == [True, False]


@pytest.mark.parametrize("seed", range(10))
def test_ops_undo_each_other(seed):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(1, 5, 3).tolist())
    x = Tensor.exactly(rng.normal(size=shape), F32)
    padding, perms = rng.integers(0, 3, 6).tolist(), rng.permutation(3).tolist()
    order = indices(*(rng.permutation(shape[1]) for _ in range(shape[0])))
    for result in (
        layout.slice(layout.pad(x, padding), padding[::2], shape),
        layout.slice(layout.tile(x, (2, 2, 2)), shape, (-1, -1, -1)),
        layout.transpose(layout.transpose(x, perms), np.argsort(perms).tolist()),
        layout.reverse(layout.reverse(x, perms[0]), perms[0]),
        layout.reshape(layout.reshape(x, (-1,)), shape),
        scatter(Tensor.anything(shape, F32), order, gather(x, order)),
    ):
        assert result.is_exact
        assert np.array_equal(result.value, x.value)
