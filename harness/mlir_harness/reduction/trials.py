"""Asks whether candidates still fail in the same way."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mlir_harness.judging.batches import in_groups
from mlir_harness.judging.definedness import undefined
from mlir_harness.judging.intake import Case
from mlir_harness.judging.judge import Effort
from mlir_harness.judging.symptom import Symptom
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.subject import Subject

_AT_ONCE = (8, 24, 64)
_ELEMENTS_AT_ONCE = 1 << 21


@dataclass(frozen=True)
class Failing:
    subject: Subject
    fault: Finding
    verdict: Verdict


class Trials:
    def __init__(self, ledger: Ledger, fault: Finding) -> None:
        self.ledger = ledger
        # Shrinking moves the elements, so their places cannot tell two failures apart.
        self.symptom = replace(Symptom.of(fault), places=())
        self._known = set(fault.known_bugs)
        self._complaint = _complaint(fault)

    @property
    def effort(self) -> Effort:
        """The least that shows the failure."""
        return "passes" if self.symptom.stage in ("input", "passes") else "batch"

    def first_failing(self, candidates: Iterable[Case]) -> Failing | None:
        """Candidates share compiles, and only the one that is chosen is confirmed alone."""
        pending = iter(candidates)
        for count in itertools.chain(_AT_ONCE, itertools.repeat(_AT_ONCE[-1])):
            batch = next(in_groups(pending, count, _elements, _ELEMENTS_AT_ONCE), None)
            if not batch:
                break
            for case, verdict in zip(batch, self.ledger.judge(batch, self.effort), strict=True):
                # The passes have each module to themselves, so their faults need no second look.
                if (lead := self.same(verdict)) and self.effort == "passes":
                    return lead
                if lead and (confirmed := self.failing(case)):
                    return confirmed
        return None

    def failing(self, case: Case) -> Failing | None:
        found = self.same(self.ledger.judge([case])[0])
        unvouched = found and found.subject.program is None and found.subject.expected is None
        if found and unvouched and found.fault.stage == "running":
            return None if undefined([found.subject], self.ledger.toolchain)[0] else found
        return found

    def same(self, verdict: Verdict) -> Failing | None:
        for fault in verdict.faults:
            # A new bug must not shrink into a known one, nor one known bug into another.
            known = set(fault.known_bugs)
            same_cause = known <= self._known and bool(known) == bool(self._known)
            if verdict.subject and same_cause and self._resembles(fault):
                return Failing(verdict.subject, fault, verdict)
        return None

    def _resembles(self, fault: Finding) -> bool:
        other = Symptom.of(fault)
        # Leaving out the pass that lowers an op always gets it refused, which is another failure.
        if other.kind == "compile-error" and _complaint(fault) != self._complaint:
            return False
        return other.kind == self.symptom.kind and self.symptom.is_like(other)


def _complaint(fault: Finding) -> list[str]:
    """A diagnostic's opening words, up to the first op, type or number."""
    return re.findall(r"error: ([a-z ]*)", fault.detail)[:1]


def _elements(case: Case) -> int:
    return case.elements if isinstance(case, Subject) else 0
