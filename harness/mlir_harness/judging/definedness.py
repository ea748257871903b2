"""Whether IR that the reference does not know is defined on its inputs."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_harness.judging.judge import outcomes_after
from mlir_harness.judging.verdict import Finding
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.environment import bundled_beside

_CHECKED = Options("generate-runtime-verification")


def undefined(subjects: Sequence[Subject], toolchain: Toolchain) -> list[str | None]:
    """The reason for each that is shown to be undefined.

    The bundled LLVM checks the most ops, so it is asked first, whichever LLVM is under test.
    """
    reasons: dict[Subject, str | None] = {}
    for asked in dict.fromkeys([bundled_beside(toolchain), toolchain]) if subjects else ():
        open_ = [subject for subject in subjects if subject not in reasons]
        checked = [replace(subject, options=_CHECKED) for subject in open_]
        for subject, outcome in zip(open_, outcomes_after(checked, asked), strict=True):
            if not isinstance(outcome, Finding):
                outside = any(run.wrote_outside for run in outcome)
                reasons[subject] = "it writes outside a buffer" if outside else None
            elif outcome.stage == "running":
                reasons[subject] = _reason(outcome)
    return [reasons.get(subject) for subject in subjects]


def _reason(failure: Finding) -> str:
    causes = {
        "SIGABRT": "an index or a size fails a run-time check",
        "SIGFPE": "it divides by zero",
    }
    first = failure.detail.partition("\n")[0]
    return causes.get(first, f"{first} without the passes")
