"""Holds what a function returned against its oracle: type, then shape, then values."""

from collections.abc import Callable, Sequence

import numpy as np

from mlir_harness.execution.call import Runs
from mlir_harness.execution.link import Unit
from mlir_harness.judging.differences import describe
from mlir_harness.judging.oracles import Oracle
from mlir_harness.judging.verdict import Comparison, Finding
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import Array
from mlir_reference.tensor import Tensor

OUTSIDE = "it wrote outside a buffer"
UNINITIALISED = "the result depends on uninitialised or out-of-bounds memory"


def wrong_results(subject: Subject, unit: Unit, runs: Runs, oracle: Oracle) -> list[Finding]:
    detail = _difference(subject, unit, runs, oracle)
    if detail is None:
        return []
    return [
        Finding(
            "wrong-result",
            detail,
            "running",
            Comparison(oracle.allowed, runs, oracle.buffers or {}),
        )
    ]


def _difference(subject: Subject, unit: Unit, runs: Runs, oracle: Oracle) -> str | None:
    for index, (slot, wanted) in enumerate(
        zip(unit.signature.results, oracle.allowed, strict=False)
    ):
        if slot.dtype != wanted.dtype:
            return f"result {index} has type {slot.dtype}, not {wanted.dtype}"
    for run in runs:
        for index, (shape, wanted) in enumerate(zip(run.shapes, oracle.allowed, strict=True)):
            if shape != wanted.shape:
                return f"result {index} has shape {list(shape)}, not {list(wanted.shape)}"
        several = len(run.results) > 1
        pairs = [
            (f"result {index}: " if several else "", wanted, got)
            for index, (wanted, got) in enumerate(zip(oracle.allowed, run.results, strict=True))
        ]
        buffers = (oracle.buffers or {}).items()
        pairs += [
            (f"argument {index}: ", wanted, run.arguments[index]) for index, wanted in buffers
        ]
        for label, wanted, got in pairs:
            if not wanted.admits(got).all():
                unsettled = [UNINITIALISED] if _follows_the_poison(runs, oracle.allowed) else []
                table = describe(wanted, got, oracle.bound, _operands(subject, wanted))
                return "\n".join([*unsettled, label + table])
    return None


def _follows_the_poison(runs: Runs, allowed: Sequence[Tensor]) -> bool:
    return any(
        run.results[index].tobytes() != runs[0].results[index].tobytes()
        for run in runs[1:]
        for index in range(len(allowed))
    )


def _operands(subject: Subject, wanted: Tensor) -> dict[str, Array]:
    """The operands of a lone elementwise op, which tell more than an index does."""
    nodes = subject.program.operations if subject.program else []
    if len(nodes) != 1 or not nodes[0].op.elementwise or nodes[0].results[0].shape != wanted.shape:
        return {}
    (node,) = nodes
    return {
        name: np.broadcast_to(node.arguments[name].reference.to_array(), wanted.shape)
        for name, form in node.op.operand_forms.items()
        if form.is_data
    }


def memory_faults(
    subject: Subject, runs: Runs, may_overwrite: Callable[[int], bool]
) -> list[Finding]:
    if any(run.wrote_outside for run in runs):
        return [Finding("wrong-result", OUTSIDE, "running")]
    for run in runs:
        for index, (given, left) in enumerate(zip(subject.inputs, run.arguments, strict=True)):
            if given.tobytes() != left.tobytes() and not may_overwrite(index):
                detail = f"it overwrote argument {index}, which is no op's destination"
                return [Finding("wrong-result", detail, "running")]
    return []
