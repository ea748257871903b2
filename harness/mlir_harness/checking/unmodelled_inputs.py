"""Inputs for a function that the reference does not know.

They are small integers, so that sums are exact in any order. Upstream's run-time verification says
whether they are defined: it aborts on an index out of range or on sizes that disagree.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlir_harness.checking.sizes import likely_shapes
from mlir_harness.ir.module import Function
from mlir_harness.judging.definedness import undefined
from mlir_harness.judging.verdict import Verdict
from mlir_harness.subjects import data
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain
from mlir_reference.dtypes import INDEX, DType

_MOST_TRIES = 12
_WANTS_POSITIVE = re.compile(r"\.(sh[lr]|index_cast|casts|castu|ipowi|fptoui)")
_DIVIDES = re.compile(r"\.(ceil|floor)?(div|rem)")


def unmodelled_subjects(
    drafts: Sequence[Subject], seed: int, toolchain: Toolchain
) -> list[Subject | Verdict]:
    """Each draft with inputs that are defined, or the reason why there are none."""
    candidates = {draft: _candidates(draft, seed) for draft in drafts}
    settled: dict[Subject, Subject | Verdict] = {}
    for _ in range(_MOST_TRIES):
        tries = {draft: one for draft, rest in candidates.items() if (one := next(rest, None))}
        reasons = undefined(list(tries.values()), toolchain)
        for (draft, subject), reason in zip(tries.items(), reasons, strict=True):
            if reason is None:
                settled[draft] = subject
                del candidates[draft]
            elif draft.inputs:
                detail = (
                    f"no generated inputs are defined for it ({reason}); give some with --inputs"
                )
                settled.setdefault(draft, Verdict.of("unsupported", detail))
            else:
                settled[draft] = Verdict.of("invalid-input", f"it is undefined: {reason}")
    return [settled[draft] for draft in drafts]


def _candidates(draft: Subject, seed: int) -> Iterator[Subject]:
    assert draft.written
    function = draft.written.function
    declared = function.parameter_types
    has_integers = any(not one.dtype.is_float for one in declared)
    narrower = [data.among(1), data.among(0), data.among(2)] if has_integers else []
    for shapes in likely_shapes(function):
        for integers in (None, *narrower):
            makers = [
                integers if integers and not one.dtype.is_float else _maker(function, one.dtype)
                for one in declared
            ]
            inputs = tuple(
                data.made(maker, one.dtype, shape, seed, position)
                for position, (maker, one, shape) in enumerate(
                    zip(makers, declared, shapes, strict=True)
                )
            )
            yield replace(draft, written=replace(draft.written, inputs=inputs))


def _maker(function: Function, dtype: DType) -> data.Maker:
    names = " ".join({op.name for op in function.operations})
    if dtype is INDEX:
        return data.among(1, 2)
    if _WANTS_POSITIVE.search(names) and (not dtype.is_float or "fptoui" in names):
        return data.among(*range(1, 8))
    if dtype.is_float and dtype.bits < 32 and function.accumulates:
        return data.among(-1, 1)
    return data.NOT_ZERO if _DIVIDES.search(names) else data.SMALL
