"""A campaign is a row of rounds. Each depends on the seed and its number, and on no other round."""

import time
from collections import Counter
from dataclasses import dataclass, field

from mlir_harness.fuzzing.breeding import Aim, Breeder
from mlir_harness.fuzzing.findings import Findings, Found
from mlir_harness.fuzzing.recipes import RECIPES
from mlir_harness.fuzzing.signatures import Signature
from mlir_harness.fuzzing.triage import MOST_LEADS, Triage, failures_in
from mlir_harness.known.ledger import Ledger
from mlir_harness.reports.recording import Recorder
from mlir_harness.reports.results import Results

_GENERATIONS = (64, 192, 256, 256)
_LEAD_IN_PROGRAMS = 35
"""Following one lead takes about as long as running this many programs."""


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
    unsteady: Counter[Signature] = field(default_factory=Counter)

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
        recorder, failures, start = Recorder(ledger, is_for_a_page=True), [], time.monotonic()
        for place, size in enumerate(_GENERATIONS):
            # Following up the failures takes about as long as finding them.
            is_late = 2 * time.monotonic() - start > self.deadline
            if is_late and (place or number != first):
                tally.is_whole = False
                break
            subjects = breeder.generation(size)
            verdicts = ledger.judge(
                subjects + breeder.with_other_data(subjects), "batch", wait=False
            )
            breeder.learn(verdicts[: len(subjects)])
            for verdict in verdicts[: len(subjects)]:
                tally.totals.count(recorder.record("", verdict))
            failures += failures_in(verdicts)
        # Leads are shrunk side by side, so too many at the end would leave all unfinished.
        each = _LEAD_IN_PROGRAMS * (time.monotonic() - start) / (tally.totals.verdicts.total() or 1)
        affordable = int(min((self.deadline - time.monotonic()) / (each or 1), MOST_LEADS))
        is_random, is_over = self.aim.passes is None, lambda: self.is_over
        triage = Triage(self.findings, ledger, self.toolchain, is_random, is_over, self.unsteady)
        tally.found += triage.followed(failures, max(affordable, 3))
        tally.is_whole &= not self.is_over
        return tally
