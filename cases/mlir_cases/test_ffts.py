"""tosa.fft2d and tosa.rfft2d."""

import numpy as np
import pytest

from mlir_cases.parameters import label
from mlir_cases.terms import terms
from mlir_harness import F32, argument, tosa

pytestmark = pytest.mark.axes(light=True)
every_shape = pytest.mark.parametrize(
    "shape", [(2, 4, 8), (1, 16, 2), (3, 1, 4), (2, 1, 1)], ids=label
)


def parts(shape):
    return [terms(F32, shape, part) for part in ("real", "imaginary")]


@every_shape
@pytest.mark.parametrize("inverse", [False, True])
def test_complex(check, shape, inverse):
    check(tosa.fft2d(*parts(shape), inverse))


@every_shape
def test_real(check, shape):
    check(tosa.rfft2d(terms(F32, shape)))


@pytest.mark.axes
def test_complex_there_and_back(check):
    check(tosa.fft2d(*tosa.fft2d(*parts((1, 2, 4))), inverse=True))


@pytest.mark.axes
def test_real_impulses(check):
    check(tosa.rfft2d(argument(np.eye(8).reshape(8, 2, 4), F32)))


def test_local_bound(check):
    x, imaginary = (
        argument(part.reference.value * [[[1e-3]], [[1e3]]], F32) for part in parts((2, 4, 4))
    )
    check([*tosa.fft2d(x, imaginary, local_bound=True), *tosa.rfft2d(x, local_bound=True)])


def test_nan_stays_in_its_plane(check):
    numbers = np.arange(16.0).reshape(2, 2, 4)
    numbers[0, 1, 2] = np.nan
    x = argument(numbers, F32)
    check([*tosa.fft2d(x, x, local_bound=True), *tosa.rfft2d(x, local_bound=True)])
