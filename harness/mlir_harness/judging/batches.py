"""Executes units in shared compiles, in such a way that the sharing changes no verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_harness.execution.call import Runs, call_all
from mlir_harness.execution.link import Unit
from mlir_harness.groups import in_groups
from mlir_harness.judging.failures import finding_of
from mlir_harness.judging.screening import not_lowered
from mlir_harness.judging.verdict import Finding
from mlir_harness.toolchains.base import Toolchain

BATCH = 256
_LEADS = 128
_BATCH_BYTES = 32 << 20
_WAYS = 4
_MOST_SCREENED = 32
"""Lowering a unit alone takes four times as long as its share of a whole batch."""
_IN_COMPANY = "only when compiled in one module with other programs: "

Outcome = Runs | Finding
Assess = Callable[[Unit, Runs], list[Finding]]


class Batches:
    def __init__(self, opt_level: int, toolchain: Toolchain) -> None:
        self._opt_level, self._toolchain = opt_level, toolchain
        self._ran_alone: set[Unit] = set()

    def outcomes(self, units: Sequence[Unit]) -> dict[Unit, Outcome]:
        return {unit: got for batch in _batched(units) for unit, got in self._run(batch).items()}

    def findings(self, units: Sequence[Unit], assess: Assess) -> dict[Unit, list[Finding]]:
        if self._toolchain.is_hasty:
            return self._leads(units, assess)
        found: dict[Unit, list[Finding]] = {}
        for batch in _batched(units):
            found |= self._settled(batch, assess)
        return found

    def _leads(self, units: Sequence[Unit], assess: Assess) -> dict[Unit, list[Finding]]:
        """Many of these fail, so they are screened at once, and a crash takes few others along."""
        outcomes: dict[Unit, Outcome] = {}
        if len(units) > 1:
            outcomes |= not_lowered(units, self._toolchain, to_llvm=False)
        for batch in _batched([unit for unit in units if unit not in outcomes], _LEADS):
            outcomes |= self._run(batch, shortcuts=len(batch) > 1)
        return _assessed(outcomes, assess)

    def _settled(self, batch: Sequence[Unit], assess: Assess) -> dict[Unit, list[Finding]]:
        def attempt(units: Sequence[Unit], shortcuts: bool = False) -> dict[Unit, list[Finding]]:
            return _assessed(self._run(units, shortcuts), assess)

        found = attempt(batch, shortcuts=len(batch) > 1)
        suspects = [unit for unit in batch if found[unit] and unit not in self._ran_alone]
        for unit in suspects:
            found |= attempt([unit])
        if all(found[unit] for unit in suspects):
            return found
        # A unit that fails alone may have damaged the others, so they get a trial without it.
        for unit, findings in attempt([unit for unit in batch if not found[unit]]).items():
            found[unit] = [replace(one, detail=_IN_COMPANY + one.detail) for one in findings]
        return found

    def _run(
        self, units: Sequence[Unit], shortcuts: bool = False, screened: bool = False
    ) -> dict[Unit, Outcome]:
        outcomes: dict[Unit, Outcome] = {}
        while units:
            if len(units) == 1 and not shortcuts:
                self._ran_alone.add(units[0])
            calls = call_all(units, self._opt_level, self._toolchain, shortcuts)
            outcomes |= zip(units, calls.finished, strict=False)
            units = units[len(calls.finished) :]
            if any(run.wrote_outside for runs in calls.finished for run in runs):
                self._toolchain.forget()
            if calls.failure is None:
                break
            if calls.compiled:
                outcomes[units[0]], units = finding_of(calls.failure, "running"), units[1:]
                continue
            if shortcuts and len(units) > _MOST_SCREENED and calls.failure.kind != "timeout":
                parts = self._in_parts(units, -(-len(units) // _WAYS), shortcuts, screened)
                return outcomes | (
                    parts if _has_failure(parts) else self._run(units, screened=True)
                )
            refused = {} if screened else not_lowered(units, self._toolchain, to_llvm=True)
            if refused:
                self._ran_alone.update(refused)
                rest = [unit for unit in units if unit not in refused]
                return outcomes | refused | self._run(rest, shortcuts, screened=True)
            if shortcuts:
                return outcomes | self._run(units, screened=True)
            return outcomes | self._split(units, finding_of(calls.failure, "lowering"))
        return outcomes

    def _split(self, units: Sequence[Unit], failure: Finding) -> dict[Unit, Outcome]:
        if len(units) == 1:
            return {units[0]: failure}
        # Each part that holds a hang waits for the timeout, so halving would wait many times.
        size = 1 if failure.kind == "timeout" else -(-len(units) // _WAYS)
        outcomes = self._in_parts(units, size, shortcuts=False, screened=True)
        # A batch may be slow merely because it is large.
        if failure.kind != "timeout" and not _has_failure(outcomes):
            outcomes[units[0]] = failure
        return outcomes

    def _in_parts(
        self, units: Sequence[Unit], size: int, shortcuts: bool, screened: bool
    ) -> dict[Unit, Outcome]:
        outcomes: dict[Unit, Outcome] = {}
        for start in range(0, len(units), size):
            outcomes |= self._run(units[start : start + size], shortcuts, screened)
        return outcomes


def _assessed(outcomes: dict[Unit, Outcome], assess: Assess) -> dict[Unit, list[Finding]]:
    return {
        unit: [outcome] if isinstance(outcome, Finding) else assess(unit, outcome)
        for unit, outcome in outcomes.items()
    }


def _has_failure(outcomes: dict[Unit, Outcome]) -> bool:
    return any(isinstance(outcome, Finding) for outcome in outcomes.values())


def _batched(units: Sequence[Unit], count: int = BATCH) -> list[list[Unit]]:
    sharers = (unit for unit in units if unit.can_share)
    alone = [[unit] for unit in units if not unit.can_share]
    return [*alone, *in_groups(sharers, count, lambda unit: unit.size, _BATCH_BYTES)]
