"""erf on float64 arrays, which numpy lacks: a Taylor series about the nearest tabulated point."""

import math

import numpy as np
from numpy.polynomial.hermite import hermvander

from mlir_reference.dtypes import Array

_STEP = 1 / 64
_SATURATION = 6.0  # From here on, erf rounds to 1.
_DEGREE = 8


def _taylor_coefficients() -> Array:
    centres = np.arange(0, _SATURATION + _STEP, _STEP)
    slope = 2 / math.sqrt(math.pi) * np.exp(-(centres**2))
    # Each further derivative is the slope times a Hermite polynomial of -x.
    derivatives = hermvander(-centres, _DEGREE - 1).T * slope
    terms = [row / math.factorial(n) for n, row in enumerate(derivatives, start=1)]
    return np.array([[math.erf(centre) for centre in centres], *terms])


_COEFFICIENTS = _taylor_coefficients()


def error_function(x: Array) -> Array:
    magnitude = np.minimum(np.abs(x), _SATURATION)
    nearest = np.rint(np.fmin(magnitude, _SATURATION) / _STEP).astype(np.intp)
    distance = magnitude - nearest * _STEP
    total = np.zeros_like(distance)
    for row in _COEFFICIENTS[::-1]:
        total = total * distance + row[nearest]
    return np.asarray(np.copysign(total, x))
