"""A wrong result as three small pictures."""

import numpy as np

from mlir_harness.judging.verdict import Comparison
from mlir_harness.reports.results import HeatMaps
from mlir_reference.dtypes import Array
from mlir_reference.floats import quiet

_SIDE = 40
_VALUES, _ERRORS, _RIGHT, _NOT_FINITE = np.array([*"abcdefghijkl"]), np.array([*"WXYZ"]), "-", "n"


def heat_maps(comparison: Comparison) -> HeatMaps | None:
    """Of the plane that has the first wrong element. None if the shape is wrong."""
    for run in comparison.runs:
        pairs = [*zip(comparison.allowed, run.results, strict=False)]
        pairs += [(wanted, run.arguments[place]) for place, wanted in comparison.buffers.items()]
        for wanted, got in pairs:
            if got.shape == wanted.shape and (wrong := ~wanted.admits(got)).any():
                return _maps(wanted.value, got, wrong)
    return None


@quiet
def _maps(expected: Array, actual: Array, wrong: Array) -> HeatMaps:
    shape = wrong.shape
    # In an NHWC image, the rows and columns.
    is_image = len(shape) == 4 and shape[1] * shape[2] > 1
    axes = (1, 2) if is_image else np.argsort(shape, kind="stable")[-2:].tolist()
    first = np.unravel_index(wrong.argmax(), shape)
    index = tuple(slice(None) if axis in axes else int(at) for axis, at in enumerate(first))
    wanted, got, marked = (
        _plane(np.asarray(array[index], np.float64)) for array in (expected, actual, wrong)
    )
    finite = wanted[np.isfinite(wanted)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    errors = np.where(
        marked == 1, np.nan_to_num(np.abs(got - wanted), nan=np.inf, posinf=np.inf), -1
    )
    # A cell may stand for many elements, and one wrong row among them must still show.
    starts = [np.arange(0, size, -(-size // _SIDE)) for size in wanted.shape]
    errors = np.maximum.reduceat(np.maximum.reduceat(errors, starts[0], 0), starts[1], 1)
    largest = errors[np.isfinite(errors)].max(initial=0)
    filled = ~np.isnan(marked[np.ix_(*starts)])

    def colours(plane: Array) -> Array:
        cells = plane[np.ix_(*starts)]
        shades = _shades((cells / 2 - low / 2) / (high / 2 - low / 2 or 1), _VALUES)
        return np.where(np.isfinite(cells), shades, _NOT_FINITE)

    def rows(letters: Array) -> list[str]:
        return ["".join(row) for row in np.where(filled, letters, " ")]

    place = ", ".join(":" if isinstance(part, slice) else str(part) for part in index)
    return HeatMaps(
        caption=f"[{place}] of shape {list(shape)}",
        scale=f"{low:.4g} to {high:.4g}; off by up to {errors.max():.4g}",
        expected=rows(colours(wanted)),
        actual=rows(colours(got)),
        difference=rows(np.where(errors < 0, _RIGHT, _shades(errors / (largest or 1), _ERRORS))),
    )


def _plane(array: Array) -> Array:
    """A long vector is wrapped into rows, and NaN fills the last."""
    if (array.ndim == 2 and min(array.shape) > 1) or array.size <= _SIDE:
        return np.atleast_2d(array)
    width = max(_SIDE // 2, int(np.ceil(np.sqrt(array.size))))
    return np.pad(array.ravel(), (0, -array.size % width), constant_values=np.nan).reshape(
        -1, width
    )


def _shades(fractions: Array, letters: Array) -> Array:
    steps = np.clip(np.nan_to_num(fractions) * len(letters), 0, len(letters) - 1)
    return np.asarray(letters[steps.astype(int)])
