"""Verdicts as records."""

import contextlib
from collections import Counter
from collections.abc import Callable

from mlir_harness.judging.causes import cause_of
from mlir_harness.judging.passes import given_text, readable
from mlir_harness.judging.verdict import FAULTS, Finding, Verdict
from mlir_harness.judging.wording import details
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.forms import Inexpressible
from mlir_harness.reports.heat_maps import heat_maps
from mlir_harness.reports.results import (
    EXAMPLES,
    FAILED,
    KNOWN,
    UNSUPPORTED,
    Cause,
    Example,
    Record,
)
from mlir_harness.subjects.subject import Subject

_LONGEST_IR = 6000
_LONGEST_LINE = 400


class Recorder:
    def __init__(self, ledger: Ledger, is_for_a_page: bool) -> None:
        self._ledger, self._is_for_a_page = ledger, is_for_a_page
        self._toolchain = str(ledger.toolchain)
        self._examples: Counter[str] = Counter()

    def record(
        self, name: str, verdict: Verdict, commands: Callable[[], list[str]] | None = None
    ) -> Record:
        """Only with `commands` may it hold an example."""
        ranked = sorted(verdict.findings, key=lambda finding: finding is not verdict.chief)
        causes = {one["title"]: one for found in ranked for one in self._causes(verdict, found)}
        subject = verdict.subject if self._is_for_a_page else None
        nodes = subject.program.operations if subject and subject.program else []
        cells = (f"{node.op.name} {node.op.data_type(node)}" for node in nodes)
        is_wanted = self._is_for_a_page and causes and self._has_room(next(iter(causes.values())))
        return Record(
            name=name,
            toolchain=self._toolchain,
            verdict=verdict.kind,
            executed=verdict.oracle is not None,
            causes=list(causes.values()),
            cells=list(dict.fromkeys(cells)),
            example=self._example(name, verdict, commands) if commands and is_wanted else None,
            fixed={},
        )

    def _causes(self, verdict: Verdict, finding: Finding) -> list[Cause]:
        if finding.known_bugs:
            bugs = (self._ledger.bugs[name] for name in finding.known_bugs)
            return [
                Cause(state=KNOWN, title=b.name, about=b.title, link=b.link or "") for b in bugs
            ]
        title = finding.detail.partition("\n")[0]
        if finding.kind == "unsupported":
            return [Cause(state=UNSUPPORTED, title=title, about="", link="")]
        if verdict.subject and finding.kind in FAULTS:
            return [
                Cause(state=FAILED, title=cause_of(verdict.subject, finding), about="", link="")
            ]
        return [Cause(state=FAILED, title=f"{finding.kind}: {title}", about="", link="")]

    def _has_room(self, cause: Cause) -> bool:
        self._examples[cause["title"]] += 1
        most = {FAILED: EXAMPLES, KNOWN: 1, UNSUPPORTED: 0}[cause["state"]]
        return self._examples[cause["title"]] <= most

    def _example(self, name: str, verdict: Verdict, commands: Callable[[], list[str]]) -> Example:
        subject, comparison = verdict.subject, verdict.chief.comparison
        options = subject.options if subject else None
        return Example(
            name=name,
            detail=details(verdict),
            passes=f"{options.passes or 'none'}; JIT level {options.opt_level}" if options else "",
            ir=self._ir(subject) if subject else "",
            commands=commands() if verdict.faults else [],
            maps=heat_maps(comparison) if comparison else None,
        )

    def _ir(self, subject: Subject) -> str:
        front, text = self._ledger.toolchain.front, ""
        with contextlib.suppress(Inexpressible):
            text = readable(given_text(subject, front), front)
        lines = text[: _LONGEST_IR * 10].splitlines()
        short = "\n".join(
            line[:_LONGEST_LINE] + " ..." * bool(line[_LONGEST_LINE:]) for line in lines
        )
        return short[:_LONGEST_IR] + "\n..." * bool(short[_LONGEST_IR:])
