"""Runs the passes under test. Each module is alone, so module-level passes see only it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlir_harness.ir.build import build, with_script
from mlir_harness.ir.printed import Printed, symbol_of, without_encodings
from mlir_harness.ir.spellings import Spellings
from mlir_harness.judging.failures import attempt_passes
from mlir_harness.judging.verdict import Finding
from mlir_harness.program.forms import Inexpressible
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import PassRunner, Task
from mlir_reference.errors import IllegalProgram


@dataclass(frozen=True, eq=False)
class Transformed:
    built: str
    """The program in generic syntax, if the subject has no written module."""
    after: str

    @cached_property
    def printed(self) -> Printed:
        """Ready for the standard lowering, whose handling of encodings is not under test."""
        return Printed.of(without_encodings(self.after))


def transform(
    subjects: Sequence[Subject], runner: PassRunner, erased: bool = False
) -> list[Transformed | Finding]:
    """With `erased`, the modules go in without their encodings."""
    programs = {one: one.program for one in subjects if one.program and not one.written}
    spellings = Spellings.of(runner)
    spellings.probe(node.op for program in programs.values() for node in program.nodes)
    outcomes: dict[Subject, Transformed | Finding] = {}
    built: dict[Subject, str] = {}
    sharers: dict[Task, list[Subject]] = defaultdict(list)
    for subject in subjects:
        try:
            built[subject] = "" if subject.written else build(programs[subject], spellings)
        except Inexpressible as error:
            outcomes[subject] = Finding("compile-error", str(error))
        except IllegalProgram as error:
            outcomes[subject] = Finding("invalid-input", str(error))
        else:
            sharers[_text(subject, built[subject], erased), subject.options.passes].append(subject)
    for ((text, _), group), whole in zip(sharers.items(), _run(list(sharers), runner), strict=True):
        apart = _apart(group[0], text, runner) if isinstance(whole, Finding) else {}
        shared: dict[str, Transformed] = {}
        for subject in group:
            got = apart.get(subject.function, whole)
            if isinstance(got, str):
                outcomes[subject] = shared.setdefault(got, Transformed(built[subject], got))
            else:
                outcomes[subject] = got
    return [outcomes[subject] for subject in subjects]


def given_text(subject: Subject, runner: PassRunner) -> str | bytes:
    """The module that the passes get, for a subject that the toolchain can spell."""
    program = None if subject.written else subject.program
    return _text(subject, build(program, Spellings.of(runner)) if program else "", erased=False)


def readable(module: str | bytes, runner: PassRunner) -> str:
    """In the ops' own syntax, unless the toolchain cannot read that back."""
    (printed,) = runner.run_passes([module], "")
    if isinstance(printed, str) and runner.accepted([printed])[0]:
        return printed
    return runner.accepted([module])[0] or str(module)


def _text(subject: Subject, built: str, erased: bool) -> str | bytes:
    if subject.written:
        module = subject.written.function.module
        return without_encodings(module.text) if erased else subject.written.text
    return with_script(without_encodings(built) if erased else built, subject.options.script)


def _run(tasks: Sequence[Task], runner: PassRunner) -> list[str | Finding]:
    # Asking about a pipeline costs a tool as much as running it, so where a mistake would cost
    # little, the outcome is looked at first.
    uses = Counter(pipeline for _, pipeline in tasks if not runner.is_hasty)
    tried = [task for task in tasks if uses[task[1]] < 2 or not runner.complaint_about(task[1])]
    outcomes = dict(zip(tried, attempt_passes(tried, runner, "passes"), strict=True))
    for task in tasks:
        got = outcomes.get(task)
        is_doubtful = got is None or (isinstance(got, Finding) and got.kind == "compile-error")
        if is_doubtful and (error := runner.complaint_about(task[1])):
            outcomes[task] = Finding("invalid-input", f"the pipeline does not parse: {error}")
    return [outcomes[task] for task in tasks]


def _apart(subject: Subject, text: str | bytes, runner: PassRunner) -> dict[str, str | Finding]:
    """Each function's own outcome, when the module fails because some of them do."""
    names = list(subject.written.function.module.functions) if subject.written else []
    whole = runner.run_passes([text], "")[0] if names[1:] else None
    if not isinstance(whole, str):
        return {}
    printed = Printed.of(whole)
    parts = [str(printed.only_function(symbol_of(name))) for name in names]
    results = _run([(part, subject.options.passes) for part in parts], runner)
    explained = any(isinstance(result, Finding) for result in results)
    return dict(zip(names, results, strict=True)) if explained else {}
