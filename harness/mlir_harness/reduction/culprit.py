"""Finds the pass at fault, and drops the passes that do not matter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.judging.intake import admit
from mlir_harness.judging.judge import judge
from mlir_harness.judging.passes import given_text
from mlir_harness.reduction.pipelines import Pass, join, split
from mlir_harness.reduction.trials import Failing, Trials
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.environment import bundled_beside


@dataclass(frozen=True)
class Culprit:
    step: Pass | None
    evidence: str

    @property
    def name(self) -> str | None:
        return self.step.name if self.step else None


def with_options(subject: Subject, **changes: object) -> Subject:
    return replace(subject, options=replace(subject.options, **changes))  # type: ignore[arg-type]


def fewest_passes(failing: Failing, trials: Trials) -> Failing:
    if failing.fault.stage == "lowering":
        failing = _with_the_lowering_under_test(failing, trials)
    if failing.subject.options.opt_level:
        failing = trials.first_failing([with_options(failing.subject, opt_level=0)]) or failing
    passes = split(failing.subject.options.passes)
    if passes and (bare := trials.first_failing([with_only([], failing.subject)])):
        return bare
    for place in reversed(range(len(passes))):
        fewer = passes[:place] + passes[place + 1 :]
        if fewer and (smaller := trials.first_failing([with_only(fewer, failing.subject)])):
            failing, passes = smaller, fewer
    return failing


def _with_the_lowering_under_test(failing: Failing, trials: Trials) -> Failing:
    toolchain, subject = trials.ledger.toolchain, failing.subject
    (after,) = toolchain.front.run_passes(
        [given_text(subject, toolchain.front)], subject.options.passes
    )
    if not isinstance(after, str) or toolchain.front is not toolchain:
        return failing
    passes = ",".join(filter(None, [subject.options.passes, *standard_lowering(toolchain, after)]))
    whole = with_options(subject, passes=passes)
    for verdict in trials.ledger.judge([whole]):
        for fault in verdict.faults:
            if (fault.kind, fault.stage) == (failing.fault.kind, "passes"):
                trials.symptom = replace(trials.symptom, stage="passes")
                return Failing(whole, fault, verdict)
    return failing


def with_only(passes: Sequence[Pass], subject: Subject) -> Subject:
    pipeline = join(passes)
    script = subject.options.script if "transform" in pipeline else ""
    return with_options(subject, passes=pipeline, script=script)


def culprit_of(failing: Failing, toolchain: Toolchain, dropped: str) -> Culprit:
    """For a failure whose passes are all needed. `dropped` is the pipeline that it began with."""
    passes = split(failing.subject.options.passes)
    if passes:
        proof = "the results are right" if failing.fault.stage == "running" else "there is no fault"
        return Culprit(passes[-1], f"Without it, {proof}.")
    # The lowering folds too, so a folder's fault outlives the pass that first showed it.
    for one in split(f"{dropped},canonicalize"):
        if _changes_the_meaning(one, failing.subject, toolchain):
            return Culprit(one, "By the specification, the IR after it computes something else.")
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


def _changes_the_meaning(one: Pass, subject: Subject, toolchain: Toolchain) -> bool:
    (after,) = toolchain.front.run_passes([given_text(subject, toolchain.front)], join([one]))
    if not (subject.program and isinstance(after, str)):
        return False
    (result,) = admit([Source(after, Options(), subject.inputs, None, subject.function)], toolchain)
    if not (isinstance(result, Subject) and result.program):
        return False
    return any(
        old.shape != new.shape or not old.reference.admits(new.reference.value).all()
        for old, new in zip(subject.program.outputs, result.program.outputs, strict=False)
    )


def _effective_steps(subject: Subject, toolchain: Toolchain) -> list[tuple[Pass, str]]:
    """Each pass of the standard lowering that changes the IR, with the IR after it."""
    (text,) = toolchain.front.run_passes([given_text(subject, toolchain.front)], "")
    steps = []
    for one in split(",".join(standard_lowering(toolchain, text))) if isinstance(text, str) else ():
        (after,) = toolchain.run_passes([str(text)], join([one]))
        if not isinstance(after, str) or "llvm." in after:
            break
        if after != text:
            steps.append((one, after))
        text = after
    return steps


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
