"""The draft of an upstream report. A person reads it and files it; the harness never does."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlir_harness.judging.wording import printable, topic
from mlir_harness.known.entries import KnownBug
from mlir_harness.reduction.culprit import Culprit
from mlir_harness.reduction.trials import Failing
from mlir_harness.reproducers.lit import LitTest
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.identity import Identity

_MOST_SHOWN = 256
_HEADLINES = {
    "wrong-result": "Wrong result",
    "crash": "Crash",
    "timeout": "Hang",
    "invalid-ir": "Invalid IR",
    "compile-error": "Valid input is refused",
    "encoding-dropped": "Tensor encoding is dropped",
    "missed-fold": "Missed fold",
}
_RULES = {
    "crash": "The input verifies, so it should compile and run, or be refused with a diagnostic.",
    "timeout": "It should finish.",
    "invalid-ir": "The input verifies, so the output should too, also when parsed again.",
    "compile-error": "The input is valid, so it should compile.",
    "encoding-dropped": "A rewrite that keeps a tensor's elements should keep its encoding.",
    "missed-fold": "The op should fold away.",
}
_ORACLES = {
    "reference": "The expected values follow the TOSA specification or the ops' documentation, "
    "which define these inputs.",
    "without-passes": "The expected values are those of the same module without the passes.",
    "expected": "The expected values were given with the input.",
}


@dataclass(frozen=True)
class Draft:
    failing: Failing
    about: Subject
    """The program before any pass was applied to it."""
    test: LitTest
    culprit: Culprit
    llvm: Identity
    bugs: Sequence[KnownBug]
    releases: Mapping[str, str]
    """For each version that was tried, what was seen."""

    @property
    def text(self) -> str:
        fault = self.failing.fault
        pipe = " \\\n  | ".join(self.test.commands).replace(" %s ", " repro.mlir ", 1)
        sections = [
            f"# {self._title}",
            *self._duplicates(),
            f"Seen on {self.llvm}."
            + ("" if self.llvm.commit else " That build does not record its commit."),
            "## Input",
            _fenced(self.test.program, "mlir"),
            *self._arguments(),
            "## To reproduce",
            "`repro.mlir` is a lit test that fails now and should pass with the fix.",
            _fenced(pipe, "sh"),
            *self._remarks(),
            "## What happens",
            _fenced(fault.detail),
            "## What should happen",
            *self._rule(),
            "## Pass at fault",
            (f"{_code(self.culprit.name)}. " if self.culprit.name else "") + self.culprit.evidence,
            "## Versions",
            "\n".join(
                [
                    "| LLVM | Result |",
                    "|---|---|",
                    *(f"| {v} | {seen} |" for v, seen in self.releases.items()),
                ]
            ),
        ]
        return printable("\n\n".join(sections)) + "\n"

    @property
    def _title(self) -> str:
        dialect = next(
            (n.partition(".")[0] for n in self.about.op_names if re.match(r"\w+\.", n)), ""
        )
        tags = f"[mlir][{dialect}]" if dialect else "[mlir]"
        if self.bugs:
            return f"{tags} {self.bugs[0].title}"
        after = f" in {_code(self.culprit.name)}" if self.culprit.name else ""
        return f"{tags} {_HEADLINES[self.failing.fault.kind]}{after}: {_code(topic(self.about))}"

    def _duplicates(self) -> list[str]:
        return [
            f"> This is the known bug {_code(bug.name)}. "
            + (
                f"It duplicates {bug.link}, so add to that."
                if bug.link
                else "No upstream report of it is on record."
            )
            for bug in self.bugs
        ]

    def _arguments(self) -> list[str]:
        inputs = self.failing.subject.inputs
        if self.failing.fault.stage != "running" or not inputs:
            return []
        shown = (array.tolist() if array.size <= _MOST_SHOWN else "..." for array in inputs)
        lines = (f"%arg{place} = {numbers}" for place, numbers in enumerate(shown))
        return ["Its arguments:", _fenced("\n".join(lines))]

    def _remarks(self) -> list[str]:
        if self.failing.fault.stage != "running":
            reproducer = "mlir_reproducer" in self.test.body
            return ["`mlir-opt --run-reproducer repro.mlir` runs the same passes."] * reproducer
        if self.test.shows_it:
            return ["It prints the number of checks that fail, which should be 0."]
        return ["**The lit test does not show this fault, so it needs more work before filing.**"]

    def _rule(self) -> list[str]:
        fault, subject = self.failing.fault, self.failing.subject
        causes = [bug.cause for bug in self.bugs if bug.cause]
        if fault.kind != "wrong-result":
            return [_RULES[fault.kind], *causes]
        oracle = self.failing.verdict.oracle or "expected"
        if oracle == "expected" and subject.program:
            return [
                "**The results follow the specification. Check the expected arrays before filing.**"
            ]
        ops = (
            {node.op: None for node in self.about.program.operations} if self.about.program else {}
        )
        rules = {op.name: inspect.getdoc(op.kernel) for op in ops}
        stated = [f"- `{name}`: {' '.join(doc.split())}" for name, doc in rules.items() if doc]
        return [_ORACLES[oracle], *(causes or ["\n".join(stated)] * bool(stated))]


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", text)))


def _fenced(text: str, language: str = "") -> str:
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def _code(text: str) -> str:
    ticks, space = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{space}{' '.join(text.split())}{space}{ticks}"
