"""Runs the passes under test. Each module is alone, so module-level passes see only it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mlir_harness.ir.build import build
from mlir_harness.ir.printed import Printed, symbol_of, without_encodings
from mlir_harness.ir.spellings import Spellings
from mlir_harness.judging.failures import attempt_passes
from mlir_harness.judging.verdict import Finding
from mlir_harness.program.forms import Inexpressible
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain


@dataclass(frozen=True, eq=False)
class Transformed:
    before: str | bytes
    after: str

    @cached_property
    def printed(self) -> Printed:
        """Ready for the standard lowering, whose handling of encodings is not under test."""
        return Printed.of(without_encodings(self.after))


def text_of(subject: Subject, toolchain: Toolchain) -> str | bytes:
    """Raises `Inexpressible` if the toolchain has no way to spell the program."""
    if subject.written:
        return subject.written.text
    assert subject.program
    return build(subject.program, Spellings.of(toolchain))


def transform(subjects: Sequence[Subject], toolchain: Toolchain) -> list[Transformed | Finding]:
    built = (subject.program for subject in subjects if subject.program and not subject.written)
    Spellings.of(toolchain).probe(node.op for program in built for node in program.nodes)
    outcomes: dict[Subject, Transformed | Finding] = {}
    groups: dict[str, dict[str | bytes, list[Subject]]] = defaultdict(lambda: defaultdict(list))
    for subject in subjects:
        try:
            groups[subject.options.passes][text_of(subject, toolchain)].append(subject)
        except Inexpressible as error:
            outcomes[subject] = Finding("compile-error", str(error))
    for pipeline, sharers in groups.items():
        results = _run(list(sharers), pipeline, toolchain)
        for group, result in zip(sharers.values(), results, strict=True):
            apart = _apart(group[0], result, toolchain) if isinstance(result, Finding) else {}
            outcomes |= {subject: apart.get(subject.function, result) for subject in group}
    return [outcomes[subject] for subject in subjects]


def _run(
    texts: Sequence[str | bytes], pipeline: str, toolchain: Toolchain
) -> list[Transformed | Finding]:
    if error := toolchain.probed(
        ("pipeline", pipeline), lambda: toolchain.pipeline_error(pipeline)
    ):
        return [Finding("invalid-input", f"the pipeline does not parse: {error}")] * len(texts)
    outputs = attempt_passes(texts, pipeline, toolchain, "passes")
    return [
        Transformed(text, output) if isinstance(output, str) else output
        for text, output in zip(texts, outputs, strict=True)
    ]


def _apart(
    subject: Subject, failure: Finding, toolchain: Toolchain
) -> dict[str, Transformed | Finding]:
    """Each function's own outcome, when the module fails because some of them do."""
    names = list(subject.written.function.module.functions) if subject.written else []
    if len(names) < 2 or failure.stage == "input":
        return {}
    (whole,) = toolchain.run_passes([text_of(subject, toolchain)], "")
    if not isinstance(whole, str):
        return {}
    printed = Printed.of(whole)
    parts = [str(printed.only_function(symbol_of(name))) for name in names]
    results = _run(parts, subject.options.passes, toolchain)
    explained = any(isinstance(result, Finding) for result in results)
    return dict(zip(names, results, strict=True)) if explained else {}
