import itertools

import numpy as np
import pytest

from mlir_reference.dtypes import BF16, F32, I8, I16, I32, I48
from mlir_reference.errors import IllegalProgram, NotModelled
from mlir_reference.image import align_corners, asymmetric, half_pixel, resize
from mlir_reference.tensor import Tensor

pytestmark = pytest.mark.filterwarnings("error")


def image(rows, dtype):
    return Tensor.exactly(np.array(rows)[None, :, :, None], dtype)


def test_half_pixel_upscale_repeats_the_edges():
    x = image(np.arange(1, 17).reshape(4, 4), F32)
    result = resize(x, "bilinear", (8, 4, 8, 4), (-2, -2), (2, 2))
    first_row = [1, 1.25, 1.75, 2.25, 2.75, 3.25, 3.75, 4]
    expected = np.add.outer([0, 1, 3, 5, 7, 9, 11, 12], first_row)[None, :, :, None]
    np.testing.assert_array_equal(result.value, expected)
    assert result.admits(expected + 0.095).all()
    assert not result.admits(expected + 0.097).any()


@pytest.mark.parametrize(("dtype", "to"), [(I8, I32), (I16, I48)])
def test_integer_bilinear_is_scaled_by_both_numerators(dtype, to):
    result = resize(image([[-10, 20]], dtype), "bilinear", (3, 1, 4, 2))
    assert result.dtype is to
    assert result.value.ravel().tolist() == [-120, 60, 240]


def test_nearest_takes_the_later_pixel_at_a_tie():
    result = resize(image([[1, 2]], I8), "nearest", (1, 1, 4, 1), (0, -1), (0, 1))
    assert result.value.ravel().tolist() == [1, 1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize(("dtype", "may_round_up"), [(BF16, True), (F32, False)])
def test_a_coarse_type_may_round_up_to_the_tie(dtype, may_round_up):
    result = resize(image([[0, 100]], dtype), "nearest", (1, 1, 2047, 1024), (0, 1023))
    assert result.admits(0).ravel()[0]
    assert result.admits(100).ravel()[0] == may_round_up


def test_nan_spreads_only_to_its_neighbours():
    result = resize(image([[1, 2, np.nan]], F32), "bilinear", (1, 1, 2, 1))
    assert result.admits(np.nan).ravel().tolist() == [False, False, True, True, True]
    assert result.admits(2).ravel().tolist() == [False, False, True, False, False]


def test_an_inexact_pixel_widens_only_its_neighbours():
    x = image([[0, 0, 0]], I8).union(image([[0, 0, 5]], I8))
    assert resize(x, "bilinear", (1, 1, 2, 1)).high.ravel().tolist() == [0, 0, 0, 5, 10]


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [(half_pixel, [0, 3, 9, 12]), (align_corners, [0, 4, 8, 12]), (asymmetric, [0, 6, 12, 12])],
)
def test_framework_modes(sampling, expected):
    result = resize(image([[0, 12]], F32), "bilinear", **sampling((1, 2), (1, 4)))
    assert result.value.ravel().tolist() == expected


@pytest.mark.parametrize("sampling", [half_pixel, align_corners, asymmetric])
def test_framework_modes_give_the_size_asked_for(sampling):
    for old, new in itertools.product(range(1, 8), repeat=2):
        x = image(np.zeros((old, new)), I8)
        assert resize(x, "nearest", **sampling((old, new), (new, old))).shape == (1, new, old, 1)


@pytest.mark.parametrize(
    ("scale", "offset", "border", "message"),
    [
        ((2049, 1, 1, 1), (0, 0), (0, 0), "y numerator"),
        ((1, 1, 1, 16), (0, 0), (0, 0), "x denominator"),
        ((2, 1, 2, 1), (-3, 0), (0, 0), "y offset must be from -2 to 31, got -3"),
        ((2, 1, 2, 1), (0, 0), (0, 2), "x border"),
        ((3, 2, 1, 1), (0, 0), (0, 0), "multiple"),
        ((1, 1, 1, 1), (5, 0), (0, 0), "output's y size"),
    ],
)
def test_illegal_attributes(scale, offset, border, message):
    with pytest.raises(IllegalProgram, match=message):
        resize(image(np.zeros((2, 2)), F32), "nearest", scale, offset, border)


def test_bilinear_without_room_for_the_scale_is_not_modelled():
    with pytest.raises(NotModelled, match="wider"):
        resize(image([[1]], I8), "bilinear", (1, 1, 1, 1), to=I8)
