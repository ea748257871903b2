"""Takes a failure to its smallest form."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from mlir_harness.judging.passes import given_text
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.graph import Program
from mlir_harness.reduction import programs
from mlir_harness.reduction.culprit import Culprit, culprit_of, fewest_passes, with_options
from mlir_harness.reduction.modules import smaller_modules
from mlir_harness.reduction.pipelines import join, split
from mlir_harness.reduction.trials import Failing, Trials
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Subject

PATIENCE = 15.0
"""Seconds, after which shapes, attributes and data stay as they are. Ops get ten times as long."""

Progress = Callable[[Failing], None]


class Shrinker:
    def __init__(
        self,
        failing: Failing,
        ledger: Ledger,
        progress: Progress = lambda _: None,
        patience: float = PATIENCE,
    ) -> None:
        self.best = failing
        self._trials, self._progress = Trials(ledger, failing.fault), progress
        self._passes = failing.subject.options.passes
        self._start, self._patience = time.monotonic(), patience

    def shrink(self) -> Failing:
        """The result is still a program if the reference knows it, so any release can take it."""
        if self.best.subject.expected is not None:
            self._offer(self._trials.failing(replace(self.best.subject, expected=None)))
        subject = self.best.subject
        if subject.program and subject.written and subject.expected is None:
            self._offer(self._trials.failing(replace(subject, written=None)))
        self._offer(fewest_passes(self.best, self._trials))
        before = self.best
        if self.best.subject.written:
            self._shrink_module()
        elif self.best.subject.expected is None:
            self._shrink_program()
        if self.best is not before:
            self._offer(fewest_passes(self.best, self._trials))
        return self.best

    def blame(self) -> Culprit:
        """Names the pass at fault. If the standard lowering has it, it is now put under test."""
        culprit = culprit_of(self.best, self._trials.ledger.toolchain, self._passes)
        if culprit.step and not self.best.subject.options.passes:
            named = with_options(self.best.subject, passes=join([culprit.step]))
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
                self._shrink_module()
        return self.best

    def _offer(self, failing: Failing | None) -> bool:
        if failing:
            self.best = failing
            self._progress(failing)
        return failing is not None

    def _has_time(self, factor: float = 1) -> bool:
        return time.monotonic() - self._start < factor * self._patience

    def _shrink_module(self) -> None:
        while self._has_time(10):
            subject = self.best.subject
            candidates = smaller_modules(subject, keep_meaning=subject.expected is not None)
            if not self._offer(self._trials.first_failing(candidates)):
                return

    def _shrink_program(self) -> None:
        progressed = True
        while progressed:
            progressed = False
            for step in programs.STEPS:
                factor = 10 if step in programs.STEPS[:3] else 1
                while self._has_time(factor) and self._offer(
                    self._trials.first_failing(self._smaller(step))
                ):
                    progressed = True

    def _smaller(self, step: Callable[[Program], programs.Candidates]) -> Iterator[Subject]:
        subject = self.best.subject
        assert subject.program
        current, seen = programs.size(subject.program), set()
        for candidate in filter(None, step(subject.program)):
            size = programs.size(candidate)
            key = candidate.fingerprint()
            if size < current and candidate.operations and key not in seen:
                seen.add(key)
                yield replace(subject, program=candidate)
