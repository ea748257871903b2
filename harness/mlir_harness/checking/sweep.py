"""Every f32 value through one unary op, a stretch at a time."""

from dataclasses import dataclass

import numpy as np

from mlir_harness.errors import UsageError
from mlir_harness.judging.judge import outcomes_after
from mlir_harness.judging.verdict import Finding
from mlir_harness.ops.table import BY_NAME, OPERATIONS
from mlir_harness.program.graph import Program, Value
from mlir_harness.program.leaves import argument
from mlir_harness.program.op import Op
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.toolchains.base import Toolchain
from mlir_reference.dtypes import F32, F64, Array
from mlir_reference.floats import quiet, spacing

_PATTERNS = 1 << 32
_STRETCH = 1 << 21


@dataclass(frozen=True, order=True)
class Miss:
    """A result other than the correctly rounded one."""

    ulps: float
    input: float
    exact: float
    got: float


@dataclass(frozen=True)
class Tally:
    values: int = 0
    illegal: int = 0
    """How many results are outside the specification's bound."""
    worst: Miss | None = None
    worst_illegal: Miss | None = None

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.values + other.values,
            self.illegal + other.illegal,
            max(filter(None, (self.worst, other.worst)), default=None),
            max(filter(None, (self.worst_illegal, other.worst_illegal)), default=None),
        )


def unary_op(name: str) -> Op:
    unary = [
        op
        for op in OPERATIONS
        if op.elementwise
        and (F32, F32) in op.types
        and len(op.signature.parameters) == 1 + len(op.defaults)
    ]
    op = BY_NAME.get(f"tosa.{name.removeprefix('tosa.')}")
    if op is None or op not in unary:
        raise UsageError(f"{name} is not one of {', '.join(one.name for one in unary)}")
    return op


def stretches(step: int) -> list[range]:
    """Of bit patterns."""
    patterns = range(0, _PATTERNS, step)
    return [patterns[start : start + _STRETCH] for start in range(0, len(patterns), _STRETCH)]


def swept(op: Op, patterns: range, options: Options, toolchain: Toolchain) -> Tally | Finding:
    bits = np.arange(patterns.start, patterns.stop, patterns.step).astype(np.uint32)
    inputs = bits.view(np.float32)
    result: Value = op(argument(inputs))
    subject = Subject(Program.of([result]), options)
    (outcome,) = outcomes_after([subject], toolchain, options.opt_level)
    if isinstance(outcome, Finding):
        return outcome
    if outcome[1:] or outcome[0].wrote_outside or outcome[0].results[0].shape != inputs.shape:
        return Finding("wrong-result", "it has the wrong shape or strays from its buffers")
    (got,) = outcome[0].results
    reference = result.reference
    missed = np.flatnonzero((got != reference.value) & ~(np.isnan(got) & np.isnan(reference.value)))
    illegal = np.flatnonzero(~reference.admits(got))
    worst = (_worst(op, inputs[places], got[places]) for places in (missed, illegal))
    return Tally(inputs.size, illegal.size, *worst)


@quiet
def _worst(op: Op, inputs: Array, got: Array) -> Miss | None:
    if not inputs.size:
        return None
    exact = op.evaluate({"x": argument(inputs, F64)})[0].value
    # An infinity or a NaN on one side only is as wrong as can be.
    errors = np.nan_to_num(np.abs(got - exact) / spacing(exact, F32), nan=np.inf, posinf=np.inf)
    at = errors.argmax()
    return Miss(*(float(array[at]) for array in (errors, inputs, exact, got)))
