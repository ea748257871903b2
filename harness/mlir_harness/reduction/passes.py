"""Drops the passes that do not matter to a failure."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.reduction.pipelines import Pass, join, split
from mlir_harness.reduction.trials import Failing, Search, Trials
from mlir_harness.subjects.subject import Subject


def with_only(passes: Sequence[Pass], subject: Subject) -> Subject:
    pipeline = join(passes)
    script = subject.options.script if "transform" in pipeline else ""
    return replace(subject, options=replace(subject.options, passes=pipeline, script=script))


def fewest_passes(
    failing: Failing, trials: Trials, offer: Callable[[Failing], object]
) -> Search[None]:
    """Each improvement is offered at once, since the search may be cut short."""
    if failing.fault.stage == "lowering":
        offer(failing := (yield from _with_the_lowering_under_test(failing, trials)))
    if (subject := failing.subject).options.opt_level:
        plain = replace(subject, options=replace(subject.options, opt_level=0))
        offer(failing := (yield from trials.first_failing([plain])) or failing)
    subject, needed = failing.subject, list[Pass]()
    rest = split(subject.options.passes)
    # Each bisection finds the last of the rest that is needed. Mostly none is, so that comes first.
    while rest:
        low, count = 0, 0 if needed or trials.symptom.stage != "passes" else len(rest) // 2
        while low < len(rest):
            candidate = with_only([*rest[:count], *needed], subject)
            if smaller := (yield from trials.first_failing([candidate])):
                offer(smaller)
                del rest[count:]
            else:
                low = count + 1
            count = (low + len(rest)) // 2
        needed[:0] = [rest.pop()] if rest else []


def _with_the_lowering_under_test(failing: Failing, trials: Trials) -> Search[Failing]:
    toolchain, subject, after = trials.ledger.toolchain, failing.subject, failing.verdict.after
    if toolchain.front is not toolchain:
        return failing
    passes = ",".join([subject.options.passes, *standard_lowering(toolchain, after)])
    whole = with_only(split(passes), subject)
    (verdict,) = yield [whole], "passes"
    for fault in verdict.faults:
        if (fault.kind, fault.stage) == (failing.fault.kind, "passes"):
            trials.symptom = replace(trials.symptom, stage="passes")
            return Failing(whole, fault, verdict)
    return failing
