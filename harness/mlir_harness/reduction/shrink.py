"""Takes a failure to its smallest form."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mlir_harness.judging.passes import given_text
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.graph import Program
from mlir_harness.reduction import programs
from mlir_harness.reduction.culprit import Culprit, culprit_of
from mlir_harness.reduction.modules import smaller_modules
from mlir_harness.reduction.passes import fewest_passes, with_only
from mlir_harness.reduction.pipelines import Pass, join, split
from mlir_harness.reduction.trials import Failing, Search, Trials, pursue
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Subject

PATIENCE = 15.0
"""Seconds, after which shapes, attributes and data stay as they are. Ops get ten times as long."""

_FOLDING = Pass((), "canonicalize")

Progress = Callable[[Failing], None]


class Shrinker:
    def __init__(
        self, failing: Failing, ledger: Ledger, progress: Progress = lambda _: None
    ) -> None:
        self.best, self._progress = failing, progress
        self._trials, self._passes = Trials(ledger, failing.fault), failing.subject.options.passes
        self._start, self._patience = time.monotonic(), PATIENCE
        self._tried: set[object] = set()
        """Since the last success. Several steps may offer the same candidate."""

    @classmethod
    def of_a_lead(cls, lead: Failing, ledger: Ledger) -> "Shrinker":
        """Its caller limits the effort, and confirms the outcome."""
        shrinker = cls(lead, ledger)
        shrinker._trials, shrinker._patience = Trials(ledger, lead.fault, is_a_lead=True), math.inf
        return shrinker

    def confirm(self) -> bool:
        """Whether a lead that ran in company fails by itself. It is shrunk no further."""
        self._patience = 0
        was_alone = self._trials.effort == "passes"
        return was_alone or self._offer(self._trials.failing(self.best.subject))

    def shrink(self) -> Failing:
        """The result is still a program if the reference knows it, so any release can take it."""
        if self.best.subject.expected is not None:
            self._offer(self._trials.failing(replace(self.best.subject, expected=None)))
        subject = self.best.subject
        if subject.program and subject.written and subject.expected is None:
            self._offer(self._trials.failing(replace(subject, written=None)))
        self._complete(self.fewer_passes())
        before = self.best
        if self.best.subject.written:
            self._complete(self._smaller_module())
        elif self.best.subject.expected is None:
            self._complete(self.smaller_program(programs.STEPS))
        if self.best is not before:
            self._complete(self.fewer_passes())
        return self.best

    def fewer_passes(self) -> Search[None]:
        yield from fewest_passes(self.best, self._trials, self._offer)

    def with_plain_folding(self) -> Search[None]:
        """Many passes fold as they go. A folder's fault is then the same one under each."""
        self._passes, passes = "", split(self.best.subject.options.passes)
        if len(passes) == 1 and passes != [_FOLDING]:
            folded = with_only([_FOLDING], self.best.subject)
            self._offer((yield from self._trials.first_failing([folded])))

    def smaller_program(self, steps: Sequence[programs.Step]) -> Search[None]:
        progressed = True
        while progressed:
            progressed = False
            for step in steps:
                factor = 10 if step in programs.FEWER_OPS else 1
                while self._has_time(factor) and self._offer(
                    (yield from self._trials.first_failing(self._smaller(step)))
                ):
                    progressed = True

    def blame(self) -> Culprit:
        """Names the pass at fault. If the standard lowering has it, it is now put under test."""
        culprit = culprit_of(self.best, self._trials.ledger.toolchain, self._passes)
        if culprit.step and not self.best.subject.options.passes:
            named = with_only([culprit.step], self.best.subject)
            self.best = self._trials.failing(named) or self.best
        return culprit

    def with_one_pass(self) -> Failing:
        """The IR as the pass at fault receives it, and that pass alone, if that still fails."""
        subject, front = self.best.subject, self._trials.ledger.toolchain.front
        passes = split(subject.options.passes)
        if len(passes) < 2:
            return self.best
        *earlier, last = passes
        (text,) = front.run_passes([given_text(subject, front)], join(earlier))
        if isinstance(text, str):
            options = replace(subject.options, passes=join([last]), script="")
            source = Source(text, options, subject.inputs, None, subject.function)
            if self._offer(self._trials.failing(source)):
                self._complete(self._smaller_module())
        return self.best

    def _offer(self, failing: Failing | None) -> bool:
        if failing:
            self.best, self._tried = failing, set()
            self._progress(failing)
        return failing is not None

    def _has_time(self, factor: float = 1) -> bool:
        return time.monotonic() - self._start < factor * self._patience

    def _complete(self, search: Search[None]) -> None:
        pursue([search], self._trials.ledger)

    def _smaller_module(self) -> Search[None]:
        while self._has_time(10):
            subject = self.best.subject
            candidates = smaller_modules(subject, keep_meaning=subject.expected is not None)
            if not self._offer((yield from self._trials.first_failing(candidates))):
                return

    def _smaller(self, step: programs.Step) -> Iterator[Subject]:
        subject = self.best.subject
        assert subject.program
        current = programs.size(subject.program)
        for candidate in filter(None, step(subject.program)):
            size = programs.size(candidate)
            key = candidate.fingerprint()
            # An empty tensor has faults of its own.
            is_hollow = not candidate.operations or _empties(candidate) > _empties(subject.program)
            if size < current and not is_hollow and key not in self._tried:
                self._tried.add(key)
                yield replace(subject, program=candidate)


def _empties(program: Program) -> int:
    return sum(0 in result.shape for node in program.nodes for result in node.results)
