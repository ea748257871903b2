"""From the failures of a round to a finding for each cause that is not on record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mlir_harness.fuzzing.findings import Findings, Found, folder_name
from mlir_harness.fuzzing.signatures import Signature
from mlir_harness.judging.causes import cause_of
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.judging.wording import next_commands
from mlir_harness.known.ledger import Ledger
from mlir_harness.reduction import programs
from mlir_harness.reduction.shrink import Shrinker
from mlir_harness.reduction.trials import Failing, Search, pursue
from mlir_harness.reports.recording import Recorder
from mlir_harness.reproducers.folder import PROGRAM, report_of
from mlir_harness.subjects.source import Source

MOST_LEADS = 64
"""What is left over comes up again in later rounds."""
_MOST_TRIES = 2
_MOST_TURNS = 40
"""Only a program that needs many of its ops takes that many."""
_POLISHING_TURNS = 4
"""For shapes and data. `repro` on a finding's file goes further."""


@dataclass(frozen=True)
class _Lead:
    shrinker: Shrinker
    looks: list[Signature] = field(default_factory=list)
    """Its signature as it was before each stage."""

    @property
    def now(self) -> Signature:
        return Signature.of(self.shrinker.best)


@dataclass(frozen=True)
class Triage:
    findings: Findings
    ledger: Ledger
    toolchain: str | None
    """As the user named it."""
    has_random_passes: bool
    is_over: Callable[[], bool]
    unsteady: Counter[Signature] = field(default_factory=Counter)
    """How often each was followed, and then did not fail again."""

    def followed(self, failures: Sequence[Failing], most: int = MOST_LEADS) -> Iterator[Found]:
        """All are shrunk side by side, and those that turn out to be old drop out on the way."""
        ranked = sorted(failures, key=_rank)
        leads = [_Lead(Shrinker.of_a_lead(one, self.ledger)) for one in ranked]
        stages: list[tuple[Callable[[Shrinker], Search[None]], int | None]] = [
            (lambda one: one.smaller_program(programs.FEWER_OPS), _MOST_TURNS),
            (Shrinker.fewer_passes, None),
            *[(Shrinker.with_plain_folding, None)] * self.has_random_passes,
            (lambda one: one.smaller_program([programs.plain_operands]), _MOST_TURNS),
            (lambda one: one.smaller_program(programs.PLAINER), _POLISHING_TURNS),
        ]
        for search, turns in stages:
            leads = self._fresh(leads)[:most]
            pursue([search(lead.shrinker) for lead in leads], self.ledger, turns)
        while leads := self._fresh(leads):
            yield from filter(None, [self._stored(leads.pop(0))])

    def _fresh(self, leads: Sequence[_Lead]) -> list[_Lead]:
        old, fresh = self.findings.signatures(), dict[Signature, _Lead]()
        hopeless = [one for one, tries in self.unsteady.items() if tries >= _MOST_TRIES]
        for lead in leads:
            lead.looks.append(now := lead.now)
            if name := next((old[one] for one in old if one.covers(now)), None):
                self._remember(lead, name)
            elif not any(one.covers(now) for one in (*fresh, *hopeless)):
                fresh[now] = lead
        if not self.is_over():
            return list(fresh.values())
        # A campaign that has met a new failure must not end as if it had met none.
        is_clean = all(one.known_bug for one in self.findings.all())
        new = [lead for lead in fresh.values() if not lead.shrinker.best.fault.known_bugs]
        return new[:3] if is_clean else []

    def _remember(self, lead: _Lead, name: str) -> None:
        """With each look that it had once its ops were down to those that matter."""
        for look in dict.fromkeys(lead.looks):
            if look.ops == lead.looks[-1].ops and lead.looks[1:]:
                self.findings.remember(look, name)

    def _stored(self, lead: _Lead) -> Found | None:
        shrinker, signature = lead.shrinker, lead.now
        if not shrinker.confirm():
            self.unsteady[signature] += 1
            return None
        culprit, smallest = shrinker.blame(), shrinker.best
        cause = cause_of(smallest.subject, smallest.fault)
        if not smallest.fault.known_bugs:
            traits = f", with {' and '.join(signature.traits)}" * bool(signature.traits)
            cause = f"{culprit.name or 'the lowering'} gives {cause}{traits}"
        name, found = folder_name(cause), None
        if not self.findings.has(name):
            files = report_of(shrinker, culprit, self.ledger, []).files
            if not self._fails_again(files[PROGRAM].decode(), smallest):
                self.unsteady[signature] += 1
                return None
            found = self._found(name, cause, smallest)
            found = found if self.findings.add(found, files) else None
        self._remember(lead, name)
        return found

    def _fails_again(self, text: str, failing: Failing) -> bool:
        """As a file. Where the compiler reads stray memory, a steadier example will come."""
        subject, kind = failing.subject, failing.fault.kind
        source = Source(text, replace(subject.options, script=""), subject.inputs)
        times = 2 if kind == "crash" or "transform." in text else 1
        return all(self.ledger.judge([source])[0].kind == kind for _ in range(times))

    def _found(self, name: str, cause: str, failing: Failing) -> Found:
        fault, options = failing.fault, failing.subject.options
        file = str(self.findings.folder / name / PROGRAM)
        target = [file, "--passes", options.passes, f"--opt-level={options.opt_level}"]
        record = Recorder(self.ledger, is_for_a_page=True).record(
            name,
            replace(failing.verdict, findings=(fault,)),
            lambda: next_commands(target, self.toolchain),
        )
        del record["causes"][1:]
        record["causes"][0]["title"] = cause
        known = next(iter(fault.known_bugs), None)
        return Found(name, cause, fault.kind, options.passes, options.opt_level, known, record)


def failures_in(verdicts: Sequence[Verdict]) -> list[Failing]:
    return [
        Failing(verdict.subject, fault, verdict)
        for verdict in verdicts
        for fault in verdict.faults
        if verdict.subject and _is_a_bug(fault)
    ]


def _is_a_bug(fault: Finding) -> bool:
    """A refusal is none, unless the conversion took the op and then left types that disagree."""
    return fault.kind != "compile-error" or "materializ" in fault.detail.partition("\n")[0]


def _rank(lead: Failing) -> tuple[bool, bool, int]:
    """New ones first, then wrong results, then those that cost the least to shrink."""
    fault = lead.fault
    return bool(fault.known_bugs), fault.kind != "wrong-result", len(lead.subject.op_names)
