import numpy as np
import pytest

from mlir_reference.dtypes import F32, I8
from mlir_reference.errors import IllegalProgram, UndefinedInput
from mlir_reference.layout import concat, identity
from mlir_reference.tensor import Tensor
from mlir_reference.tensor_dialect import collapse_shape, expand_shape, extract, from_elements

MATRIX = Tensor.exactly([[1, 2, 3], [4, 5, 6]], I8)


def test_concat_joins_along_the_axis():
    joined = concat([MATRIX, Tensor.exactly([[7], [8]], I8)], 1)
    assert joined.value.tolist() == [[1, 2, 3, 7], [4, 5, 6, 8]]


def test_subnormals_and_signs_are_kept():
    result = concat([identity(Tensor.exactly([-0.0, 1e-45], F32))], 0)
    assert result.is_exact
    assert not result.admits([0.0, 0.0]).any()


def test_intervals_move_with_their_elements():
    joined = concat([Tensor.exactly([1], F32), Tensor.anything((1,), F32)], 0)
    assert extract(joined, [0]).is_exact
    assert extract(joined, [1]).admits(np.nan)


def test_elements_are_in_row_major_order():
    elements = [extract(MATRIX, index) for index in ([1, 2], [0, 1], [1, 0], [0, 0])]
    assert from_elements(elements, (2, 2)).value.tolist() == [[6, 2], [4, 1]]
    assert extract(from_elements(elements[:1], ()), []).item() == 6


def test_reshapes_keep_the_order():
    flat = collapse_shape(MATRIX, [[0, 1]])
    assert expand_shape(flat, [[0, 1]], (3, 2)).value.tolist() == [[1, 2], [3, 4], [5, 6]]


def test_unit_dimensions_collapse_to_rank_0():
    assert collapse_shape(Tensor.exactly([[5]], I8), []).shape == ()


def test_extract_out_of_bounds_is_undefined():
    with pytest.raises(UndefinedInput, match="inside"):
        extract(MATRIX, [0, -1])


@pytest.mark.parametrize(
    ("kernel", "arguments", "message"),
    [
        (concat, ([], 0), "at least one"),
        (concat, ([MATRIX], 2), "axis must be from 0 to 1"),
        (concat, ([MATRIX, Tensor.exactly([[1]], I8)], 0), "differ only"),
        (extract, (MATRIX, [0]), "index per axis"),
        (from_elements, ([MATRIX], ()), "scalars"),
        (from_elements, ([], (2,)), "fill"),
        (collapse_shape, (MATRIX, [[1, 0]]), "in order"),
        (collapse_shape, (MATRIX, []), "sizes of 1"),
        (expand_shape, (MATRIX, [[0], [1, 2]], (3, 2, 1)), "multiply"),
    ],
)
def test_illegal_program(kernel, arguments, message):
    with pytest.raises(IllegalProgram, match=message):
        kernel(*arguments)
