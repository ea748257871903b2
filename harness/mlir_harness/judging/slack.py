"""The float error that is allowed where no specification gives a bound."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import Array, DType
from mlir_reference.floats import quiet, spacing
from mlir_reference.tensor import Tensor

_ULPS = 4.0


@dataclass(frozen=True)
class Slack:
    ulps: float
    floor: float = 0.0
    """A magnitude that counts if the result's own is smaller."""

    @staticmethod
    @quiet
    def of(subject: Subject, wanted: Sequence[Tensor]) -> "Slack":
        """The user's number. By default a sum that rounds gets one for each possible term."""
        if subject.options.ulps is not None:
            return Slack(subject.options.ulps)
        floats = [one for one in wanted if one.dtype.is_float]
        if not (floats and subject.written and subject.written.function.accumulates):
            return Slack(_ULPS)
        inputs = [array.astype(np.float64) for array in subject.inputs]
        whole = all(np.all(array % 1 == 0) for array in (*inputs, *(one.value for one in floats)))
        if whole and all(_largest(one.value) * one.dtype.epsilon < 1 for one in floats):
            return Slack(_ULPS)
        terms = max((array.size for array in inputs), default=1)
        most = min(0.25 / one.dtype.epsilon for one in floats)
        # Terms that cancel leave a result far smaller than the numbers that were rounded.
        return Slack(max(_ULPS, min(terms, most)), max(map(_largest, inputs), default=0))

    def around(self, wanted: Tensor) -> Tensor:
        if not wanted.dtype.is_float:
            return wanted
        magnitude = np.asarray(max(_largest(wanted.value), self.floor))
        return widened(wanted, self.ulps * ulp(magnitude, wanted.dtype))

    def __str__(self) -> str:
        among = " among inputs and result" if self.floor else ""
        return f"{self.ulps:g} ULPs of the largest magnitude{among}"


def _largest(numbers: Array) -> float:
    return float(np.max(np.abs(numbers), where=np.isfinite(numbers), initial=0))


def ulp(magnitude: Array, dtype: DType) -> Array:
    return spacing(np.where(np.isfinite(magnitude), magnitude, 0.0), dtype)


@quiet
def widened(wanted: Tensor, slack: Array) -> Tensor:
    low, high = wanted.value - slack, wanted.value + slack
    low, high = np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
    return Tensor(wanted.dtype, wanted.value, low, high, wanted.may_be_nan)
