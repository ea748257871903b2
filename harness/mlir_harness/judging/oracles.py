"""Which results are allowed: by the user's arrays, the reference, or a run without the passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlir_harness.execution.call import Runs
from mlir_harness.judging.slack import Slack, ulp, widened
from mlir_harness.judging.verdict import OracleName
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import Array, DType
from mlir_reference.floats import quiet
from mlir_reference.tensor import Tensor

_NAMES = {
    "expected": "the expected arrays",
    "reference": "the reference",
    "without-passes": "the run without the passes",
}


@dataclass(frozen=True, eq=False)
class Oracle:
    name: OracleName
    allowed: Sequence[Tensor]
    bound: str
    """In words, for the elements that need not be exact."""
    buffers: dict[int, Tensor] | None = None
    """What each memref argument must hold after the call, by its position."""

    @property
    def basis(self) -> str:
        floats = any(one.dtype.is_float for one in (*self.allowed, *(self.buffers or {}).values()))
        exact = self.name != "reference" or all(one.is_exact for one in self.allowed)
        within = "exactly" if exact and not floats else f"within {self.bound}"
        return f"it matches {_NAMES[self.name]} {within}"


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
        slack = Slack.of(subject, wanted)
        return Oracle("expected", [slack.around(one) for one in wanted], str(slack))
    roundings = sum(node.op.rounds for node in program.operations)
    allowed = [
        _within_twice_the_bound(one, value.reference, roundings)
        for one, value in zip(wanted, program.outputs, strict=True)
    ]
    return Oracle("expected", allowed, "twice the specification's bound")


def baseline_oracle(subject: Subject, runs: Runs) -> Oracle | None:
    """An element that follows the poison was never initialised, so it may be anything."""
    first = runs[0]
    whole = all(
        array.shape == shape for array, shape in zip(first.results, first.shapes, strict=True)
    )
    if not whole or any(run.wrote_outside or run.shapes != first.shapes for run in runs):
        return None

    def settled(arrays: Sequence[Array], dtype: DType) -> tuple[Tensor, Array]:
        bits = [array.view(f"u{array.itemsize}") for array in arrays]
        unsettled = np.any([one != bits[0] for one in bits], axis=0)
        numbers = np.where(unsettled, np.zeros_like(arrays[0]), arrays[0])
        return Tensor.exactly(numbers & 1 if dtype.bits == 1 else numbers, dtype), unsettled

    results = [
        settled([run.results[index] for run in runs], declared.dtype)
        for index, declared in enumerate(subject.result_types)
    ]
    buffers = {
        index: settled([run.arguments[index] for run in runs], declared.dtype)
        for index, declared in enumerate(subject.parameter_types)
        if declared.kind == "memref"
    }
    slack = Slack.of(subject, [wanted for wanted, _ in (*results, *buffers.values())])

    def allowed(wanted: Tensor, unsettled: Array) -> Tensor:
        return slack.around(wanted).released(unsettled)

    kept = {index: allowed(*pair) for index, pair in buffers.items()}
    return Oracle("without-passes", [allowed(*pair) for pair in results], str(slack), kept)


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
    near = widened(wanted, np.maximum(width, roundings * ulp(np.abs(wanted.value), wanted.dtype)))
    if not roundings:
        return reference.where(legal, near)
    return near.union(reference).where(legal, near)
