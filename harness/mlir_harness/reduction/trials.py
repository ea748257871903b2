"""Asks whether candidates still fail in the same way."""

import itertools
import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from mlir_harness.groups import in_groups
from mlir_harness.judging.definedness import undefined
from mlir_harness.judging.intake import Case
from mlir_harness.judging.judge import Effort
from mlir_harness.judging.symptom import Symptom
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.subject import Subject

_AT_ONCE = (8, 24, 64)
_AT_ONCE_FOR_A_LEAD = (3, 8, 16)
"""Many leads share each compile, so a candidate costs more than a turn does."""
_AT_ONCE_IF_FATAL = (1, 2, 4)
"""Each candidate that fails costs a process, or a wait."""
_FATAL = ("crash", "timeout")
_ELEMENTS_AT_ONCE = 1 << 21

T = TypeVar("T")
Search = Generator[tuple[list[Case], Effort], list[Verdict], T]
"""It yields the candidates that it wants judged, and is sent their verdicts."""


def pursue(searches: Iterable[Search[None]], ledger: Ledger, turns: int | None = None) -> None:
    """At each turn, the candidates of all the searches are judged together."""
    asked = {search: question for search in searches if (question := next(search, None))}
    for _ in itertools.islice(itertools.takewhile(lambda _: asked, itertools.count()), turns):
        for effort in dict.fromkeys(effort for _, effort in asked.values()):
            ready = {search: cases for search, (cases, own) in asked.items() if own == effort}
            verdicts = iter(ledger.judge([*itertools.chain(*ready.values())], effort, wait=False))
            for search, cases in ready.items():
                try:
                    asked[search] = search.send([next(verdicts) for _ in cases])
                except StopIteration:
                    del asked[search]


@dataclass(frozen=True)
class Failing:
    subject: Subject
    fault: Finding
    verdict: Verdict


class Trials:
    def __init__(self, ledger: Ledger, fault: Finding, is_a_lead: bool = False) -> None:
        """For a lead, no candidate is confirmed by itself."""
        self.ledger, self._is_a_lead = ledger, is_a_lead
        # Shrinking moves the elements, so their places cannot tell two failures apart.
        self.symptom = replace(Symptom.of(fault), places=())
        self._known = set(fault.known_bugs)
        self._complaint = _complaint(fault)

    @property
    def effort(self) -> Effort:
        """The least that shows the failure."""
        return "passes" if self.symptom.stage in ("input", "passes") else "batch"

    def first_failing(self, candidates: Iterable[Case]) -> Search[Failing | None]:
        """Candidates share compiles, and only the one that is chosen is confirmed alone."""
        pending, counts = iter(candidates), _AT_ONCE_FOR_A_LEAD if self._is_a_lead else _AT_ONCE
        counts = _AT_ONCE_IF_FATAL if self.symptom.kind in _FATAL else counts
        for count in itertools.chain(counts, itertools.repeat(counts[-1])):
            batch = next(in_groups(pending, count, _elements, _ELEMENTS_AT_ONCE), None)
            if not batch:
                break
            for case, verdict in zip(batch, (yield batch, self.effort), strict=True):
                if (lead := self.same(verdict)) and (self._is_a_lead or self._is_sure(lead)):
                    return lead
                if lead and (confirmed := self.failing(case)):
                    return confirmed
        return None

    def _is_sure(self, lead: Failing) -> bool:
        """The passes have each module to themselves, but for the heap and the clock."""
        return self.effort == "passes" and lead.fault.kind not in _FATAL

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
