"""Turns a failure into a folder: the lit test, the draft, and the program with its arrays."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_harness.checking.npz import packed_arrays
from mlir_harness.errors import ToolchainError, UsageError
from mlir_harness.jobs import in_order
from mlir_harness.judging.intake import Case
from mlir_harness.judging.judge import judge
from mlir_harness.judging.symptom import Symptom
from mlir_harness.known.ledger import Ledger
from mlir_harness.limits import usual_jobs
from mlir_harness.reduction.culprit import Culprit
from mlir_harness.reduction.shrink import Shrinker
from mlir_harness.reduction.trials import Failing
from mlir_harness.reproducers.draft import Draft
from mlir_harness.reproducers.lit import lit_test
from mlir_harness.subjects.source import Source
from mlir_harness.supply.locate import open_toolchain

PROGRAM = "program.mlir"
_NAMES = ("repro.mlir", "issue.md", PROGRAM, "program.inputs.npz", "program.expected.npz")
_WORDS = {"pass": "not affected", "unsupported": "cannot run it", "invalid-input": "cannot run it"}


@dataclass(frozen=True)
class Report:
    failing: Failing
    """As `PROGRAM` has it."""
    culprit: Culprit
    files: Mapping[str, bytes]
    shows_it: bool


def report_of(
    shrinker: Shrinker, culprit: Culprit, ledger: Ledger, others: Sequence[str]
) -> Report:
    """`shrinker` has shrunk the failure. `others` are toolchains on which to try it too."""
    toolchain, smallest = ledger.toolchain, shrinker.best
    subject = smallest.subject
    alone = shrinker.with_one_pass()
    test = lit_test(alone, toolchain)
    releases = _releases(smallest, others) | {toolchain.identity.version: "affected"}
    bugs = [ledger.bugs[name] for name in smallest.fault.known_bugs] or ledger.regressions(
        smallest.verdict
    )
    draft = Draft(alone, subject, test, culprit, toolchain.identity, bugs, releases)
    program = test.program if alone is smallest else lit_test(smallest, toolchain).program
    files = {
        "repro.mlir": test.text.encode(),
        "issue.md": draft.text.encode(),
        PROGRAM: program.encode(),
    }
    files["program.inputs.npz"] = packed_arrays(subject.inputs, subject.parameter_types)
    if subject.expected is not None:
        files["program.expected.npz"] = packed_arrays(subject.expected, subject.result_types)
    return Report(smallest, culprit, files, test.shows_it)


def _releases(failing: Failing, names: Sequence[str]) -> dict[str, str]:
    subject, symptom = failing.subject, Symptom.of(failing.fault)
    case: Case = subject
    if subject.written:
        case = Source(
            subject.written.text,
            subject.options,
            subject.inputs,
            subject.expected,
            subject.function,
        )

    def tried(name: str) -> tuple[str, str] | None:
        with contextlib.suppress(ToolchainError), open_toolchain(name) as other:
            (verdict,) = judge([case], other)
            stages = (replace(Symptom.of(fault), stage=symptom.stage) for fault in verdict.faults)
            otherwise = _WORDS.get(verdict.kind, f"fails differently ({verdict.kind})")
            is_alike = any(map(symptom.is_like, stages))
            return other.identity.version, "affected" if is_alike else otherwise
        return None

    return dict(filter(None, in_order(tried, names, min(len(names), usual_jobs()))))


def check_free(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    if taken := [name for name in _NAMES if os.path.lexists(folder / name)]:
        raise UsageError(f"{folder / taken[0]} exists and is left alone; choose another folder")


def write(files: Mapping[str, bytes], folder: Path) -> None:
    """All of them or none, and over nothing."""
    written: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, contents in files.items():
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(contents)
    except OSError as error:
        for path in written:
            path.unlink()
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
