"""Verdicts in the light of what is on record for one toolchain."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mlir_harness.errors import UsageError
from mlir_harness.judging.intake import Case
from mlir_harness.judging.judge import KNOWN_HANG, Effort, judge
from mlir_harness.judging.verdict import FAULTS, Finding, Verdict
from mlir_harness.known.entries import KnownBug, read_bugs, read_refusals
from mlir_harness.known.excuses import Match, accounting_for
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain

_SHORT_WAIT = 2.0

Status = Literal["present", "absent", "untestable"]


class Ledger:
    def __init__(
        self, toolchain: Toolchain, files: Sequence[Path] = (), use_bugs: bool = True
    ) -> None:
        self.toolchain, self.use_bugs = toolchain, use_bugs
        self._files = files
        self._statuses: dict[KnownBug, Status] = {}
        if files:
            self.bugs  # noqa: B018 - A user's malformed file is an error even if nothing fails.

    @cached_property
    def bugs(self) -> dict[str, KnownBug]:
        return {bug.name: bug for bug in read_bugs(self._files)}

    @cached_property
    def possible(self) -> list[KnownBug]:
        """Those that may excuse a fault here."""
        bugs = self.bugs.values() if self.use_bugs else ()
        return [bug for bug in bugs if not self._is_past_the_fix(bug)]

    @cached_property
    def _hanging(self) -> list[KnownBug]:
        return [bug for bug in self.possible if "timeout" in bug.verdicts]

    def judge(
        self, cases: Sequence[Case], effort: Effort = "verdict", wait: bool = True
    ) -> list[Verdict]:
        """Without `wait`, an encoded program that matches a known hang runs only unencoded."""
        verdicts = judge(cases, self.toolchain, effort, lambda one: not wait and self._hangs(one))
        return [self._with_notes(verdict) for verdict in verdicts]

    def _hangs(self, subject: Subject) -> bool:
        return any(self._has(bug) for bug, _ in self._matches(self._hanging, subject, KNOWN_HANG))

    def _with_notes(self, verdict: Verdict) -> Verdict:
        subject = verdict.subject
        if subject is None or not verdict.findings:
            return verdict
        return replace(
            verdict, findings=tuple(self._noted(subject, one) for one in verdict.findings)
        )

    def _noted(self, subject: Subject, finding: Finding) -> Finding:
        for refusal in read_refusals():
            if refusal.condition.holds(subject, finding, self.toolchain.identity):
                return Finding("unsupported", refusal.reason)
        if finding.kind not in FAULTS:
            return finding
        matching = self._matches(self.possible, subject, finding)
        matches = [match for match in matching if self._has(match[0])]
        names = (bug.name for bug in accounting_for(subject, finding, matches))
        return replace(finding, known_bugs=tuple(names))

    def _is_past_the_fix(self, bug: KnownBug) -> bool:
        return bug.fixed is not None and not self.toolchain.identity.predates(bug.fixed)

    def _has(self, bug: KnownBug) -> bool:
        status = self.status(bug)
        if status == "untestable":
            return self.toolchain.identity.major in bug.releases
        return status == "present"

    def status(self, bug: KnownBug) -> Status:
        """What the bug's witness shows on this toolchain."""
        if bug not in self._statuses:
            self._statuses[bug] = self._tried(bug)
        return self._statuses[bug]

    def _tried(self, bug: KnownBug) -> Status:
        with self.toolchain.front.within(_SHORT_WAIT if "timeout" in bug.verdicts else math.inf):
            (verdict,) = judge([bug.witness], self.toolchain)
        if verdict.subject is None and verdict.kind == "invalid-input":
            raise UsageError(f"the witness of {bug.name} is not valid: {verdict.chief.detail}")
        if self._accounting([bug], verdict):
            return "present"
        settled = verdict.oracle and not any(fault.kind in bug.verdicts for fault in verdict.faults)
        return "absent" if settled else "untestable"

    def is_fixed(self, bug: KnownBug) -> bool:
        """As opposed to not having been written yet."""
        is_later = self.toolchain.identity.major >= min(bug.releases, default=0)
        return is_later and self.status(bug) == "absent"

    def regressions(self, verdict: Verdict) -> list[KnownBug]:
        """The bugs that account for the verdict although they should be fixed here."""
        gone = [bug for bug in self.bugs.values() if self.use_bugs and self._is_past_the_fix(bug)]
        return [bug for bug in self._accounting(gone, verdict) if self.status(bug) == "present"]

    def notes(self, verdict: Verdict) -> list[str]:
        """Lines for a failure's message."""
        known = [self.bugs[name] for name in verdict.chief.known_bugs]
        lines = [f"  known bug {bug.name}: {bug.title} {bug.link or ''}".rstrip() for bug in known]
        gone = self.regressions(verdict)
        return lines + [f"  regression: {bug.name} was fixed in {bug.fixed}" for bug in gone]

    def _accounting(self, bugs: Sequence[KnownBug], verdict: Verdict) -> list[KnownBug]:
        subject = verdict.subject
        if subject is None:
            return []
        matched = ((fault, self._matches(bugs, subject, fault)) for fault in verdict.faults)
        return list({bug: None for pair in matched for bug in accounting_for(subject, *pair)})

    def _matches(self, bugs: Sequence[KnownBug], subject: Subject, finding: Finding) -> list[Match]:
        llvm = self.toolchain.identity
        pairs = ((bug, condition) for bug in bugs for condition in bug.conditions)
        return [pair for pair in pairs if pair[1].holds(subject, finding, llvm)]
