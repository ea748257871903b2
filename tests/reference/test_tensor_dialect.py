"""The tensor dialect's slices and constructors, and index_cast."""

import numpy as np
import pytest

from mlir_reference.arith_dialect import index_cast
from mlir_reference.dtypes import F32, I1, I8, I32, INDEX
from mlir_reference.errors import IllegalProgram, NotModelled, UndefinedInput
from mlir_reference.slices import extract_slice, insert_slice
from mlir_reference.tensor import Tensor
from mlir_reference.tensor_dialect import concat, dim, empty, insert, pad, reshape, splat

MATRIX = Tensor.exactly([[1, 2, 3], [4, 5, 6]], I8)
PAIR = Tensor.exactly([7, 8], I8)
NINE = Tensor.exactly(9, I8)


@pytest.mark.parametrize(
    ("kernel", "arguments", "expected"),
    [
        (extract_slice, (MATRIX, (1, 0), (1, 2), (1, 2)), [[4, 6]]),
        (extract_slice, (MATRIX, (0, 1), (2, 1), None, (1,)), [2, 5]),
        (extract_slice, (PAIR, (1,), (2,), (-1,)), [8, 7]),
        (extract_slice, (PAIR, (2,), (0,)), []),
        (insert_slice, (PAIR, MATRIX, (1, 0), (1, 2), (1, 2)), [[1, 2, 3], [7, 5, 8]]),
        (insert, (NINE, MATRIX, (1, 0)), [[1, 2, 3], [9, 5, 6]]),
        (pad, (PAIR, (2,), (1,), NINE), [9, 9, 7, 8, 9]),
        (concat, ([PAIR, empty((0,), I8), PAIR], 0), [7, 8, 7, 8]),
        (splat, (NINE, (1, 2)), [[9, 9]]),
        (reshape, (MATRIX, 6), [1, 2, 3, 4, 5, 6]),
        (dim, (MATRIX, 1), 3),
        (index_cast, (Tensor.exactly([0, 1], I1),), [0, -1]),
        (index_cast, (Tensor.exactly([-3, 384], INDEX), I8), [-3, -128]),
        (index_cast, (Tensor.exactly([2, -3], INDEX), I1), [0, 1]),
    ],
)
def test_worked_example(kernel, arguments, expected):
    assert kernel(*arguments).value.tolist() == expected


@pytest.mark.parametrize(
    ("error", "kernel", "arguments", "message"),
    [
        (UndefinedInput, extract_slice, (PAIR, (0,), (2,), (2,)), "inside"),
        (UndefinedInput, extract_slice, (PAIR, (0,), (2,), (-1,)), "inside"),
        (UndefinedInput, extract_slice, (PAIR, (-1,), (1,)), "negative"),
        (UndefinedInput, insert_slice, (PAIR, MATRIX, (0, 0), (1, 3)), "slice's sizes"),
        (UndefinedInput, insert, (NINE, PAIR, (2,)), "inside"),
        (UndefinedInput, pad, (PAIR, (-1,), (1,), NINE), "negative"),
        (UndefinedInput, dim, (PAIR, 1), "axis"),
        (UndefinedInput, reshape, (MATRIX, (4,)), "6 elements"),
        (IllegalProgram, extract_slice, (PAIR, (0,), (2,), None, (0,)), "dropped"),
        (IllegalProgram, index_cast, (NINE, I32), "between index"),
        (NotModelled, empty, ((1 << 14, 1 << 14), F32), "limit"),
        (NotModelled, splat, (NINE, (0, 1 << 62, 4)), "limit"),
    ],
)
def test_no_answer(error, kernel, arguments, message):
    with pytest.raises(error, match=message):
        kernel(*arguments)


@pytest.mark.parametrize("seed", range(10))
def test_a_slice_put_into_an_empty_tensor_fixes_just_its_elements(seed):
    rng = np.random.default_rng(seed)
    offsets, sizes, strides = rng.integers(1, 4, (3, 2)).tolist()
    x = Tensor.exactly(rng.normal(size=sizes), F32)
    whole = insert_slice(x, empty((10, 10), F32), offsets, sizes, strides)
    assert (~whole.inexact).sum() == x.value.size
    for i, j in np.ndindex(*sizes):
        assert whole.low[offsets[0] + i * strides[0], offsets[1] + j * strides[1]] == x.value[i, j]
    assert np.array_equal(extract_slice(whole, offsets, sizes, strides).high, x.value)
