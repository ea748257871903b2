"""A campaign is a row of rounds. Each depends on the seed and its number, and on no other round."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mlir_harness.fuzzing.breeding import Aim, Breeder
from mlir_harness.fuzzing.findings import Findings, Found, folder_name
from mlir_harness.fuzzing.recipes import RECIPES
from mlir_harness.fuzzing.triage import chosen_passes, narrowed
from mlir_harness.judging.causes import cause_of
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.judging.wording import next_commands
from mlir_harness.known.ledger import Ledger
from mlir_harness.reduction.shrink import Shrinker
from mlir_harness.reduction.trials import Failing, Trials
from mlir_harness.reports.recording import Recorder
from mlir_harness.reports.results import Results
from mlir_harness.reproducers.folder import PROGRAM, report_of

_GENERATIONS = (128, 256)
_MOST_LEADS = 24
_PATIENCE = 0.4
"""Seconds spent on a finding's shapes and data. `repro` on its file goes further."""


@dataclass
class Tally:
    totals: Results = field(default_factory=Results)
    found: list[Found] = field(default_factory=list)
    is_whole: bool = True


@dataclass(frozen=True)
class Campaign:
    seed: int
    aim: Aim
    findings: Findings
    deadline: float
    toolchain: str | None
    """As the user named it."""

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self.deadline

    def title(self, ledger: Ledger) -> str:
        """All that the programs depend on, so that a folder can hold several campaigns."""
        ops = "all ops" if len(self.aim.ops) == len(RECIPES) else sorted(map(str, self.aim.ops))
        steered = "known bugs" if ledger.use_bugs else "no known bugs"
        passes = "random passes" if self.aim.passes is None else self.aim.passes
        return f"seed {self.seed}; {ledger.toolchain.identity}; {ops}; {passes}; {steered}"

    def round(self, ledger: Ledger, number: int, first: int) -> Tally:
        """However short the time, the first round runs some programs."""
        breeder, tally = Breeder(f"{self.seed} {number}", self.aim, ledger), Tally()
        recorder = Recorder(ledger, is_for_a_page=True)
        for size in _GENERATIONS:
            if self.is_over and (number != first or tally.totals.verdicts):
                break
            verdicts = ledger.judge(breeder.generation(size), "batch", wait=False)
            breeder.learn(verdicts)
            for verdict in verdicts:
                tally.totals.count(recorder.record("", verdict))
            leads = [lead for lead in self._leads(verdicts) if self._has_time_for(lead)]
            for lead in filter(self._has_time_for, narrowed(leads, ledger)):
                tally.found += filter(None, [self._followed(lead, ledger)])
        tally.is_whole = not self.is_over
        return tally

    def _has_time_for(self, lead: Failing) -> bool:
        """A campaign that has met a new failure must not end as if it had met none."""
        if not self.is_over:
            return True
        return not lead.fault.known_bugs and all(one.known_bug for one in self.findings.all())

    def _leads(self, verdicts: Sequence[Verdict]) -> list[Failing]:
        """One of each look. What is left over comes up again in later rounds."""
        leads = [
            Failing(verdict.subject, fault, verdict)
            for verdict in verdicts
            for fault in verdict.faults
            if verdict.subject and _is_a_bug(fault)
        ]
        leads.sort(key=_rank)
        looks = {_look(lead): lead for lead in reversed(leads)}
        fresh = (one for one in leads if looks[_look(one)] is one and not self._is_old(one))
        return list(itertools.islice(fresh, _MOST_LEADS))

    def _is_old(self, lead: Failing) -> bool:
        """Among several ops, one that fails in this way by itself is the likely cause."""
        subject = lead.subject
        nodes = subject.program.operations if subject.program else []
        several = len({*subject.op_names} - {"tensor.cast"}) > 1
        likely = [cause_of(subject, lead.fault, node) for node in nodes if several]
        return any(map(self.findings.leads_to_one, [_look(lead), *likely]))

    def _followed(self, lead: Failing, ledger: Ledger) -> Found | None:
        look, known = _look(lead), lead.fault.known_bugs
        if self._is_old(lead):
            return None
        trials = Trials(ledger, lead.fault)
        confirmed = lead if trials.effort == "passes" else trials.failing(lead.subject)
        if confirmed is None:
            return None
        patience = _PATIENCE / 4 if known else _PATIENCE
        shrinker = Shrinker(confirmed, ledger, patience=patience)
        shrinker.shrink()
        culprit, smallest = shrinker.blame(), shrinker.best
        symptom = cause_of(smallest.subject, smallest.fault)
        cause = symptom if known else f"{culprit.name or 'the lowering'} gives {symptom}"
        name, found = folder_name(cause), None
        if not self.findings.has(name):
            found = self._found(name, cause, smallest, ledger)
            files = report_of(shrinker, culprit, ledger, []).files
            found = found if self.findings.add(found, files) else None
        for seen in (look, symptom):
            self.findings.remember(seen, name)
        return found

    def _found(self, name: str, cause: str, failing: Failing, ledger: Ledger) -> Found:
        fault, options = failing.fault, failing.subject.options
        target = [
            str(self.findings.folder / name / PROGRAM),
            "--passes",
            options.passes,
            f"--opt-level={options.opt_level}",
        ]
        record = Recorder(ledger, is_for_a_page=True).record(
            name,
            replace(failing.verdict, findings=(fault,)),
            lambda: next_commands(target, self.toolchain),
        )
        del record["causes"][1:]
        record["causes"][0]["title"] = cause
        known = next(iter(fault.known_bugs), None)
        return Found(name, cause, fault.kind, options.passes, options.opt_level, known, record)


def _rank(lead: Failing) -> tuple[bool, bool, int]:
    """New ones first, then wrong results, then those that cost the least to narrow."""
    fault = lead.fault
    return bool(fault.known_bugs), fault.kind != "wrong-result", len(lead.subject.op_names)


def _look(lead: Failing) -> str:
    """Equal for failures that would be reduced to the same finding."""
    cause = cause_of(lead.subject, lead.fault)
    if lead.fault.known_bugs:
        return cause
    return f"{cause} {sorted({one.name for one in chosen_passes(lead.subject)})}"


def _is_a_bug(fault: Finding) -> bool:
    """A refusal is none, unless the conversion took the op and then left types that disagree."""
    return fault.kind != "compile-error" or "materializ" in fault.detail.partition("\n")[0]
