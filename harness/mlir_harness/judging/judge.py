"""The one function from subjects and a toolchain to verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from mlir_harness.errors import Unsupported
from mlir_harness.execution.link import Unit
from mlir_harness.execution.lowering import LOWERED_DIALECTS
from mlir_harness.ir.printed import without_encodings
from mlir_harness.judging.batches import Batches, Outcome
from mlir_harness.judging.failures import finding_of
from mlir_harness.judging.intake import Case, admit
from mlir_harness.judging.oracles import baseline_oracle
from mlir_harness.judging.passes import Transformed, transform
from mlir_harness.judging.trial import Trial, unit_of
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.toolchains.base import Failure, Toolchain

NO_ORACLE = (
    "it ran, but nothing says what it should compute: give expected arrays or the passes to test"
)
KNOWN_HANG = Finding("timeout", "not waited for, since the passes are known to hang", "passes")

Effort = Literal["passes", "batch", "verdict"]
"""The first two give only leads: nothing is executed, or no failure is run again alone."""


def judge(
    cases: Sequence[Case],
    toolchain: Toolchain,
    effort: Effort = "verdict",
    hangs: Callable[[Subject], bool] = lambda _: False,
) -> list[Verdict]:
    admitted = admit(cases, toolchain)
    subjects = [one for one in admitted if isinstance(one, Subject)]
    with toolchain.haste(effort != "verdict"), toolchain.front.haste(effort != "verdict"):
        verdicts = iter(_judge(_trials(subjects, toolchain, hangs), toolchain, effort))
    return [next(verdicts) if isinstance(one, Subject) else one for one in admitted]


def _judge(outcomes: list[Trial | Verdict], toolchain: Toolchain, effort: Effort) -> list[Verdict]:
    trials = [outcome for outcome in outcomes if isinstance(outcome, Trial)]
    runs = effort != "passes"
    _inspect([trial for trial in trials if trial.needs_structure or not runs], toolchain)
    sound = [trial for trial in trials if trial.generic != "" and runs]
    for level in sorted({trial.subject.options.opt_level for trial in sound}):
        at_level = [trial for trial in sound if trial.subject.options.opt_level == level]
        _execute(at_level, Batches(level, toolchain), toolchain)
    return [outcome.verdict if isinstance(outcome, Trial) else outcome for outcome in outcomes]


def _trials(
    subjects: Sequence[Subject], toolchain: Toolchain, hangs: Callable[[Subject], bool]
) -> list[Trial | Verdict]:
    """An encoding that trips a pass must not hide wrong numbers, so that gets a second try."""
    hung = {subject: KNOWN_HANG for subject in subjects if subject.is_encoded and hangs(subject)}
    tried = [subject for subject in subjects if subject not in hung]
    first = dict(zip(tried, transform(tried, toolchain.front), strict=True)) | hung
    failed = [s for s, got in first.items() if isinstance(got, Finding) and got.stage == "passes"]
    encoded = [subject for subject in failed if subject.is_encoded]
    second = dict(zip(encoded, transform(encoded, toolchain.front, erased=True), strict=True))
    outcomes: list[Trial | Verdict] = []
    for subject in subjects:
        attempts = [first[subject], *filter(None, [second.get(subject)])]
        findings = {
            (one.kind, _gist(one)): one for one in attempts[::-1] if isinstance(one, Finding)
        }
        if isinstance(attempts[-1], Transformed):
            outcomes.append(Trial(subject, attempts[-1], toolchain, list(findings.values())))
        else:
            outcomes.append(Verdict(tuple(findings.values()), subject=subject))
    return outcomes


def _gist(finding: Finding) -> str:
    return without_encodings(finding.detail.partition("\n")[0])


def _inspect(trials: Sequence[Trial], toolchain: Toolchain) -> None:
    printed = toolchain.front.run_passes(
        [trial.transformed.after for trial in trials], "", generic=True
    )
    for trial, generic in zip(trials, printed, strict=True):
        if isinstance(generic, Failure):
            trial.generic = ""
            trial.findings.append(finding_of(generic, "passes"))
        else:
            trial.generic = generic
            trial.inspect_structure()


def _execute(trials: Sequence[Trial], batches: Batches, toolchain: Toolchain) -> None:
    owners: dict[Unit, Trial] = {}
    for trial in trials:
        try:
            owners[unit_of(trial.subject, trial.transformed.printed)] = trial
        except Unsupported as error:
            trial.findings.append(Finding("unsupported", str(error)))
    lacking = [trial for trial in owners.values() if trial.oracle is None]
    baselines = _baselines([t for t in lacking if t.subject.options.passes], toolchain)
    for trial, baseline in baselines.items():
        if not isinstance(baseline, Finding):
            trial.oracle = baseline_oracle(trial.subject, baseline)
    found = batches.findings(list(owners), lambda unit, runs: owners[unit].assess(unit, runs))
    refused = [
        trial
        for unit, trial in owners.items()
        if trial.subject.program is None and any(one.kind == "compile-error" for one in found[unit])
    ]
    baselines |= _baselines([trial for trial in refused if trial not in baselines], toolchain)
    for unit, trial in owners.items():
        trial.findings += [_fair(finding, trial, baselines.get(trial)) for finding in found[unit]]
        if trial.oracle is None and not found[unit]:
            trial.findings.append(Finding("unsupported", _why_no_oracle(baselines.get(trial))))


def _baselines(trials: Sequence[Trial], toolchain: Toolchain) -> dict[Trial, Outcome]:
    """How each function behaves without the passes under test."""
    plain = [replace(trial.subject, options=Options()) for trial in trials]
    return dict(zip(trials, outcomes_after(plain, toolchain), strict=True))


def outcomes_after(
    subjects: Sequence[Subject], toolchain: Toolchain, opt_level: int = 0
) -> list[Outcome]:
    """What each computes after its passes, unjudged."""
    units: list[Unit | Finding] = []
    for subject, got in zip(subjects, transform(subjects, toolchain.front), strict=True):
        try:
            units.append(got if isinstance(got, Finding) else unit_of(subject, got.printed))
        except Unsupported as error:
            units.append(Finding("unsupported", str(error)))
    ran = Batches(opt_level, toolchain).outcomes([unit for unit in units if isinstance(unit, Unit)])
    return [ran[unit] if isinstance(unit, Unit) else unit for unit in units]


def _fair(finding: Finding, trial: Trial, baseline: Outcome | None) -> Finding:
    """The compiler is not at fault where the standard lowering was never meant for the IR."""
    if finding.kind != "compile-error":
        return finding
    dialects = (
        {op.name.partition(".")[0] for op in trial.after.operations} if trial.after else set()
    )
    if foreign := ", ".join(sorted(dialects - LOWERED_DIALECTS)):
        return Finding("unsupported", f"the standard lowering has no passes for {foreign}")
    if trial.subject.program is None and isinstance(baseline, Finding):
        return Finding("unsupported", f"it cannot be lowered: {finding.detail}")
    return finding


def _why_no_oracle(baseline: Outcome | None) -> str:
    if baseline is None:
        return NO_ORACLE
    reason = baseline.detail if isinstance(baseline, Finding) else "it is undefined there"
    return f"it cannot be run without the passes, for comparison: {reason}"
