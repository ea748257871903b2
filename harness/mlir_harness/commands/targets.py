"""What `bisect` and `repro` are pointed at: a file, a pytest case, or a known bug."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_harness.checking.files import STANDARD_INPUT, File
from mlir_harness.checking.functions import check_files
from mlir_harness.commands.given import Given
from mlir_harness.errors import UsageError
from mlir_harness.judging.intake import Case
from mlir_harness.judging.verdict import Verdict
from mlir_harness.known.entries import read_bugs
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.subject import Subject
from mlir_reference.errors import InvalidInput

_FILES_ONLY = ("inputs", "expect", "function", "seed")


@dataclass(frozen=True)
class Target:
    verdicts: Callable[[Ledger], list[Verdict]]
    fingerprint: str
    """It changes whenever the verdicts might, on any one toolchain."""


def target_named(name: str, given: Given) -> Target:
    if "::" in name.partition("[")[0] or name.endswith(".py"):
        from mlir_harness.plugin.capture import cases_of

        return _of_cases(cases_of(name), given)
    if name != STANDARD_INPUT and not Path(name).exists():
        bugs = {bug.name: bug for bug in read_bugs(given.known_bugs)}
        if name not in bugs:
            raise UsageError(f"{name} is not a file, a case id or the name of a known bug")
        return _of_cases([bugs[name].witness], given)
    request = given.request
    try:
        file = File.read(name, request)
    except InvalidInput as error:
        raise UsageError(f"{name}: {error}") from None
    arrays = [array.tobytes() for array in (*(file.inputs or ()), *(file.expected or ()))]
    return Target(
        lambda ledger: [checked.verdict for checked in check_files([file], request, ledger)],
        _digest(file.whole.text, request, *arrays),
    )


def _of_cases(cases: list[Case], given: Given) -> Target:
    if unusable := [name for name in _FILES_ONLY if given.values[name] is not None]:
        raise UsageError(f"--{unusable[0]} is for files; a case has its own data")
    asked = vars(given.request.options)
    changes = {n: asked[n] for n in ("passes", "opt_level", "ulps") if given.values[n] is not None}
    cases = [replace(case, options=replace(case.options, **changes)) for case in cases]
    return Target(lambda ledger: ledger.judge(cases), _digest(*map(_essence, cases)))


def _essence(case: Case) -> object:
    if isinstance(case, Subject) and case.program:
        return case.options, case.program.fingerprint()
    return case


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
