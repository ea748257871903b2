"""Which results are allowed: by the user's arrays, the reference, or a run without the passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlir_harness.execution.call import Runs
from mlir_harness.judging.verdict import OracleName
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import Array, DType
from mlir_reference.floats import quiet
from mlir_reference.tensor import Tensor


@dataclass(frozen=True, eq=False)
class Oracle:
    name: OracleName
    allowed: Sequence[Tensor]
    bound: str
    """In words, for the elements that need not be exact."""
    buffers: dict[int, Tensor] | None = None
    """What each memref argument must hold after the call, by its position."""


def given_oracle(subject: Subject) -> Oracle | None:
    """The oracle that needs no run, if there is one."""
    program, expected = subject.program, subject.expected
    if program and expected is None:
        references = [value.reference for value in program.outputs]
        return Oracle("reference", references, "the specification's bound")
    if expected is None:
        return None
    wanted = [
        Tensor.exactly(array, declared.dtype)
        for array, declared in zip(expected, subject.result_types, strict=True)
    ]
    if program is None:
        ulps = subject.options.ulps
        return Oracle("expected", [_within_ulps(one, ulps) for one in wanted], _ulps_text(ulps))
    roundings = sum(node.op.rounds for node in program.operations)
    allowed = [
        _within_twice_the_bound(one, value.reference, roundings)
        for one, value in zip(wanted, program.outputs, strict=True)
    ]
    return Oracle("expected", allowed, "twice the specification's bound")


def baseline_oracle(subject: Subject, runs: Runs) -> Oracle | None:
    """An element that follows the poison was never initialised, so it may be anything."""
    first, ulps = runs[0], subject.options.ulps
    whole = all(
        array.shape == shape for array, shape in zip(first.results, first.shapes, strict=True)
    )
    if not whole or any(run.wrote_outside or run.shapes != first.shapes for run in runs):
        return None

    def allowed(arrays: Sequence[Array], dtype: DType) -> Tensor:
        bits = [array.view(f"u{array.itemsize}") for array in arrays]
        unsettled = np.any([one != bits[0] for one in bits], axis=0)
        settled = np.where(unsettled, np.zeros_like(arrays[0]), arrays[0])
        numbers = settled & 1 if dtype.bits == 1 else settled
        return _within_ulps(Tensor.exactly(numbers, dtype), ulps).released(unsettled)

    results = [
        allowed([run.results[index] for run in runs], declared.dtype)
        for index, declared in enumerate(subject.result_types)
    ]
    buffers = {
        index: allowed([run.arguments[index] for run in runs], declared.dtype)
        for index, declared in enumerate(subject.parameter_types)
        if declared.kind == "memref"
    }
    return Oracle("without-passes", results, _ulps_text(ulps), buffers)


def _ulps_text(ulps: float) -> str:
    return f"{ulps:g} ULPs of the largest magnitude"


@quiet
def _ulp(magnitude: Array, dtype: DType) -> Array:
    exponent = np.frexp(np.maximum(np.where(np.isfinite(magnitude), magnitude, 0), dtype.tiny))[1]
    return np.asarray(np.ldexp(dtype.epsilon, exponent - 1))


def _within_ulps(wanted: Tensor, ulps: float) -> Tensor:
    if not wanted.dtype.is_float:
        return wanted
    largest = np.max(np.abs(wanted.value), where=np.isfinite(wanted.value), initial=0)
    return _around(wanted, ulps * _ulp(largest, wanted.dtype))


@quiet
def _within_twice_the_bound(wanted: Tensor, reference: Tensor, roundings: int) -> Tensor:
    """The expected number may be one legal answer and the result another."""
    if wanted.shape != reference.shape or (reference.is_exact and not wanted.dtype.is_float):
        return wanted
    legal = reference.admits(wanted.value) | (wanted.value == reference.value)
    if not wanted.dtype.is_float:
        return reference.where(legal, wanted)
    # Half an ulp admits one number, so the interval's width alone would understate that bound.
    width = np.nan_to_num(reference.high - reference.low, nan=0, posinf=0)
    near = _around(wanted, np.maximum(width, roundings * _ulp(np.abs(wanted.value), wanted.dtype)))
    if not roundings:
        return reference.where(legal, near)
    return near.union(reference).where(legal, near)


@quiet
def _around(wanted: Tensor, slack: Array) -> Tensor:
    low, high = wanted.value - slack, wanted.value + slack
    low, high = np.where(low == 0, -0.0, low), np.where(high == 0, 0.0, high)
    return Tensor(wanted.dtype, wanted.value, low, high, wanted.may_be_nan)
