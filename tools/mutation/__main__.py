"""Prints the mutation score and the survivors. It exits with 1 below the target.

Usage: python -m tools.mutation [OP...]
"""

import multiprocessing
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_harness.judging.passes import Transformed, transform
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.subject import Subject
from mlir_harness.tables import Table
from mlir_harness.toolchains.base import Failure, PassRunner, Toolchain
from mlir_harness.toolchains.environment import bundled
from tools.mutation.faults import Fault, mutants_of
from tools.suite_cases import cases_by_op, main_nodes, types_of

TARGET = 0.99
PER_OP = 36
_LONGEST_MODULE = 20_000

_cases: dict[str, list[Subject]] = {}
"""Filled before the workers fork, since programs cannot be pickled."""


@dataclass(frozen=True, order=True)
class Mutant:
    """One fault in the lowering of one op on one type. It is put into each case in turn."""

    op: str
    types: str
    fault: Fault

    def __str__(self) -> str:
        return f"{self.op}, {self.types}, {self.fault}"


class Mutating(PassRunner):
    """Answers a made-up pipeline with a mutant, as a faulty pass would have printed it."""

    def __init__(self, real: Toolchain) -> None:
        super().__init__(real.origin, real.timeout)
        self._real = real
        self._printed: dict[str, str] = {}

    def case(self, subject: Subject, mutated: str) -> Subject:
        passes = f"{subject.options.passes},mutant-{len(self._printed)}"
        self._printed[passes] = mutated
        return replace(subject, options=replace(subject.options, passes=passes))

    def pipeline_error(self, pipeline: str) -> str | None:
        return None

    def run_passes(
        self,
        modules: Sequence[str | bytes],
        pipeline: str,
        *,
        generic: bool = False,
        verify: bool = True,
    ) -> list[str | Failure]:
        if pipeline in self._printed:
            return [self._printed[pipeline]] * len(modules)
        return self._real.run_passes(modules, pipeline, generic=generic, verify=verify)


def _score(op: str) -> dict[Mutant, str]:
    """Each sampled mutant of an op as `killed`, `survived`, or why it does not count."""
    with bundled(timeout=10) as llvm:
        homes: dict[Mutant, list[tuple[Subject, str, str]]] = defaultdict(list)
        cases = _of_supported_types(_cases[op], Ledger(llvm))
        for subject, lowered in zip(cases, transform(cases, llvm), strict=True):
            if isinstance(lowered, Transformed) and len(lowered.after) < _LONGEST_MODULE:
                for fault, text in mutants_of(lowered.after).items():
                    homes[Mutant(op, types_of(subject), fault)].append(
                        (subject, lowered.after, text)
                    )
        # A later occurrence is mostly the same site again, in a case that has the op twice.
        eligible = sorted(
            one for one in homes if any(len(main_nodes(s)) == 1 for s, *_ in homes[one])
        )
        chosen = random.Random(op).sample(eligible, min(len(eligible), PER_OP))
        return _fates({mutant: homes[mutant] for mutant in chosen}, llvm)


def _of_supported_types(cases: list[Subject], ledger: Ledger) -> list[Subject]:
    """Where upstream refuses every case of a type, there is no program to put a fault into."""
    supported: set[str] = set()
    for case in cases:
        if types_of(case) not in supported and ledger.judge([case])[0].kind != "unsupported":
            supported.add(types_of(case))
    return [case for case in cases if types_of(case) in supported]


def _fates(
    homes: dict[Mutant, list[tuple[Subject, str, str]]], llvm: Toolchain
) -> dict[Mutant, str]:
    llvm.front = front = Mutating(llvm)
    ledger, fates = Ledger(llvm), dict.fromkeys(homes, "does not verify")
    start, count = 0, 1
    while trials := [
        (one, home)
        for one in homes
        if fates[one] != "killed"
        for home in homes[one][start : start + count]
    ]:
        texts = [text for _, (_, original, mutated) in trials for text in (original, mutated)]
        simplest = llvm.run_passes(texts, "canonicalize,int-range-optimizations,cse,canonicalize")
        live = []
        for (mutant, (subject, _, mutated)), old, new in zip(
            trials, simplest[::2], simplest[1::2], strict=True
        ):
            if old == new and fates[mutant] == "does not verify":
                fates[mutant] = "simplifies to the original"
            elif old != new and not (isinstance(new, Failure) and new.kind == "parse"):
                fates[mutant] = "survived"
                live.append((mutant, front.case(subject, mutated)))
        for (mutant, _), verdict in zip(
            live, ledger.judge([case for _, case in live], "batch"), strict=True
        ):
            if any(not fault.known_bugs for fault in verdict.faults):
                fates[mutant] = "killed"
        start, count = start + count, min(2 * count, 32)
    return fates


def _equivalents() -> list[tuple[str, str]]:
    with Table.of_file(Path(__file__).with_name("equivalent.toml")) as file:
        tables = file.tables("equivalent")
    return [(table.get("mutants", str), table.get("reason", str)) for table in tables]


def main(ops: Sequence[str]) -> int:
    _cases.update(cases_by_op())
    for cases in _cases.values():
        cases.sort(key=lambda case: (case.options.opt_level, case.elements > 4096))
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        fates = {
            m: fate for some in pool.map(_score, ops or sorted(_cases)) for m, fate in some.items()
        }
    equivalents = _equivalents()
    for mutant, fate in sorted(fates.items()):
        if fate == "survived":
            if any(re.search(pattern, str(mutant)) for pattern, _ in equivalents):
                fates[mutant] = "equivalent, by equivalent.toml"
            else:
                print(f"survived: {mutant}")
    counts = Counter(fates.values())
    print(", ".join(f"{count} {fate}" for fate, count in counts.most_common()))
    counted = counts["killed"] + counts["survived"]
    score, covered = counts["killed"] / counted, len({mutant.op for mutant in fates})
    print(f"Killed {counts['killed']} of {counted} mutants in {covered} ops: {score:.1%}")
    return int(score < TARGET)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
