"""Finds the pass at fault, and drops the passes that do not matter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.judging.intake import admit
from mlir_harness.judging.judge import judge
from mlir_harness.judging.passes import given_text
from mlir_harness.reduction.pipelines import Pass, join, split
from mlir_harness.reduction.trials import Failing
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.toolchains.base import Failure, PassRunner, Toolchain
from mlir_harness.toolchains.environment import bundled_beside


@dataclass(frozen=True)
class Culprit:
    step: Pass | None
    evidence: str

    @property
    def name(self) -> str | None:
        return self.step.name if self.step else None


def culprit_of(failing: Failing, toolchain: Toolchain, dropped: str) -> Culprit:
    """For a failure whose passes are all needed. `dropped` is the pipeline that it began with."""
    passes = split(failing.subject.options.passes)
    if passes:
        proof = "the results are right" if failing.fault.stage == "running" else "there is no fault"
        return Culprit(passes[-1], f"Without it, {proof}.")
    # The lowering folds too, so a folder's fault outlives the pass that first showed it.
    if folder := _first_to_change_the_meaning(
        f"{dropped},canonicalize", failing.subject, toolchain
    ):
        return Culprit(folder, "By the specification, the IR after it computes something else.")
    steps = _effective_steps(failing.subject, toolchain)
    if not steps or failing.subject.program is None:
        return Culprit(None, "The fault is in the lowering to LLVM, or in LLVM's code generation.")
    if confirmed := _first_wrong_elsewhere(failing.subject, steps, toolchain):
        return Culprit(
            confirmed,
            "Finished by another LLVM, the IR is right before it and wrong after it.",
        )
    return Culprit(
        steps[0][0],
        "It is the first pass of the lowering that changes the program. "
        "The later passes are needed to run it, so they could not be ruled out.",
    )


def _first_to_change_the_meaning(
    pipeline: str, subject: Subject, toolchain: Toolchain
) -> Pass | None:
    if subject.program is None:
        return None
    passes, text = split(pipeline), given_text(subject, toolchain.front)
    outputs = _outputs(text, [[one] for one in passes], toolchain.front)
    sources = {
        one: Source(after, Options(), subject.inputs, None, subject.function)
        for one, after in zip(passes, outputs, strict=True)
        if isinstance(after, str)
    }
    for one, result in zip(sources, admit(list(sources.values()), toolchain), strict=True):
        outcome = result.program.outputs if isinstance(result, Subject) and result.program else ()
        for old, new in zip(subject.program.outputs, outcome, strict=False):
            if old.shape != new.shape or not old.reference.admits(new.reference.value).all():
                return one
    return None


def _effective_steps(subject: Subject, toolchain: Toolchain) -> list[tuple[Pass, str]]:
    """Each pass ahead of the conversion to LLVM that changes the IR, with the IR after it."""
    (text,) = toolchain.front.run_passes([given_text(subject, toolchain.front)], "")
    if not isinstance(text, str):
        return []
    passes = split(",".join(standard_lowering(toolchain, text)[:-1]))
    outputs = _outputs(text, [passes[: end + 1] for end in range(len(passes))], toolchain)
    return [
        (one, after)
        for one, before, after in zip(passes, [text, *outputs], outputs, strict=False)
        if isinstance(after, str) and after.strip() != str(before).strip()
    ]


def _outputs(
    text: str | bytes, pipelines: Sequence[Sequence[Pass]], runner: PassRunner
) -> list[str | Failure]:
    with runner.haste(True):
        return runner.run_each([(text, join(passes)) for passes in pipelines])


def _first_wrong_elsewhere(
    subject: Subject, steps: Sequence[tuple[Pass, str]], toolchain: Toolchain
) -> Pass | None:
    """The IR can be executed midway only by a lowering that is free of the fault."""
    assert subject.program
    other = bundled_beside(toolchain)
    expected = [value.reference.to_array() for value in subject.program.outputs]
    options = Options(opt_level=subject.options.opt_level)
    midway = [
        Source(text, options, subject.inputs, expected, subject.function) for _, text in steps
    ]
    start, *verdicts = judge([replace(subject, written=None), *midway], other)
    for (one, _), verdict in zip(steps, verdicts, strict=True):
        if start.kind != "pass" or verdict.kind != "pass":
            return one if (start.kind, verdict.kind) == ("pass", "wrong-result") else None
    return None
