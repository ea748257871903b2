"""tosa.resize."""

import numpy as np
import pytest

from mlir_cases.inputs import contrasting_image
from mlir_cases.parameters import FLOATS, label
from mlir_harness import align_corners, argument, asymmetric, constant, half_pixel, tosa

pytestmark = pytest.mark.axes(light=True)
MODES = ["nearest", "bilinear"]
TYPES = list(dict.fromkeys(dtype for dtype, _ in tosa.resize.types))
every_mode_and_type = pytest.mark.parametrize(
    ("mode", "dtype"), [(mode, dtype) for mode in MODES for dtype in TYPES], ids=label
)

# The input's shape, then scale, offset and border.
GEOMETRIES = {
    "identity": ((1, 3, 4, 1), (1, 1, 1, 1), (0, 0), (0, 0)),
    "unreduced_identity": ((1, 3, 4, 1), (2, 2, 3, 3), (0, 0), (0, 0)),
    "shifted_same_size": ((1, 3, 4, 1), (4, 4, 4, 4), (3, -3), (3, -3)),
    "up": ((1, 3, 4, 1), (2, 1, 3, 1), (0, 0), (0, 0)),
    "down": ((1, 7, 9, 1), (2, 3, 3, 8), (0, 0), (0, 0)),
    "mixed_with_batch_and_channels": ((2, 3, 7, 3), (5, 2, 2, 3), (0, 0), (0, 0)),
    "negative_offset": ((1, 3, 4, 1), (4, 2, 6, 2), (-1, -2), (1, 2)),
    "least_offset_greatest_border": ((1, 3, 2, 1), (3, 1, 4, 1), (-3, -4), (2, 3)),
    "positive_offset_negative_border": ((1, 4, 5, 1), (3, 1, 4, 3), (2, 5), (-1, -2)),
    "greatest_offset": ((1, 18, 3, 1), (2, 1, 2, 1), (31, 0), (0, 1)),
    "least_border": ((1, 2, 19, 1), (2, 1, 2, 1), (0, 1), (1, -32)),
    "greatest_numerator": ((1, 3, 3, 1), (2048, 683, 2047, 1023), (-2, 0), (0, -2)),
    "greatest_denominator": ((1, 32, 2, 1), (2, 31, 1, 1), (0, 0), (0, 0)),
    "one_row": ((1, 1, 4, 2), (3, 1, 2, 1), (0, 0), (2, 1)),
    "one_column_kept": ((2, 4, 1, 1), (2, 1, 3, 2), (0, 0), (0, 0)),
    "one_pixel_spread": ((2, 1, 1, 3), (4, 2, 3, 1), (-1, 0), (1, 2)),
    "one_pixel_kept": ((2, 1, 1, 3), (3, 2, 5, 1), (0, 0), (0, 0)),
    "down_to_one_pixel": ((1, 3, 4, 2), (2, 6, 3, 12), (1, 5), (-3, -4)),
}


@pytest.mark.parametrize("geometry", GEOMETRIES)
@every_mode_and_type
def test_geometry(check, mode, dtype, geometry):
    shape, scale, offset, border = GEOMETRIES[geometry]
    image = argument(contrasting_image(dtype, shape), dtype)
    check(tosa.resize(image, mode, scale, offset, border))


@pytest.mark.parametrize(
    "sampling", [half_pixel, align_corners, asymmetric], ids=lambda sampling: sampling.__name__
)
@every_mode_and_type
def test_framework_mode(check, mode, dtype, sampling):
    image = argument(contrasting_image(dtype, (1, 3, 8, 2)), dtype)
    check(tosa.resize(image, mode, **sampling((3, 8), (7, 5))))


@every_mode_and_type
@pytest.mark.axes
def test_splat(check, mode, dtype):
    # The bound for floats grows with the pixels, and would hide an error of 1 in a large one.
    pixel = -1.5 if dtype.is_float else -77
    check(tosa.resize(constant(np.full((1, 2, 3, 2), pixel), dtype), mode, (2, 1, 3, 1)))


@pytest.mark.parametrize("dtype", TYPES, ids=label)
def test_bilinear_of_extreme_pixels(check, dtype):
    # Floats keep clear of the very limit, where the error bound would admit infinity.
    low, high = (0.9 * dtype.min, 0.9 * dtype.max) if dtype.is_float else (dtype.min, dtype.max)
    pixels = np.array([[low, high, high], [high, low, high]]).reshape(1, 2, 3, 1)
    check(tosa.resize(argument(pixels, dtype), "bilinear", (2048, 512, 2048, 512)))


@pytest.mark.parametrize("dtype", FLOATS, ids=label)
def test_extreme_pixels_under_a_negative_offset(check, dtype):
    pixels = dtype.max * np.array([[0.9, 0.85, 0.75], [0.8, 0.88, 0.7]]).reshape(1, 2, 3, 1)
    check(tosa.resize(argument(pixels, dtype), "bilinear", **half_pixel((2, 3), (4, 6))))


@pytest.mark.parametrize("dtype", FLOATS, ids=label)
def test_nearest_keeps_nan_in_place(check, dtype):
    pixels = np.array([[50, np.nan], [-100, 0]]).reshape(1, 2, 2, 1)
    check(tosa.resize(argument(pixels, dtype), "nearest", (3, 1, 3, 1)))
