"""What makes two failures the same one, across toolchains or while a program shrinks."""

import re
from dataclasses import dataclass

import numpy as np

from mlir_harness.judging.verdict import Finding

_MOST_PLACES = 64


@dataclass(frozen=True)
class Symptom:
    kind: str
    stage: str
    mark: str = ""
    """The op that a message names, or the way in which a result is wrong."""
    places: tuple[int, ...] = ()
    """The first wrong elements, counted through all results."""

    @classmethod
    def of(cls, fault: Finding) -> "Symptom":
        if fault.kind == "wrong-result":
            ways = ("has shape", "has type", "outside a buffer", "overwrote")
            mark = next((way for way in ways if way in fault.detail), "")
            return cls(fault.kind, fault.stage, mark, () if mark else _wrong_places(fault))
        named = re.search(r"'(\w+\.[\w.]+)'|lost at ([\w.]+)", fault.detail.partition("\n")[0])
        return cls(fault.kind, fault.stage, (named[1] or named[2]) if named else "")

    def is_like(self, other: "Symptom") -> bool:
        # A build with assertions aborts where another makes invalid IR.
        if {self.kind, other.kind} == {"crash", "invalid-ir"}:
            return "running" not in (self.stage, other.stage)
        if (self.kind, self.stage) != (other.kind, other.stage):
            return False
        if self.kind == "wrong-result":
            apart = self.places and other.places and set(self.places).isdisjoint(other.places)
            return self.mark == other.mark and not apart
        return self.mark == other.mark or not (self.mark and other.mark)


def _wrong_places(fault: Finding) -> tuple[int, ...]:
    if not (fault.comparison and fault.comparison.allowed):
        return ()
    wrong = [
        np.any(
            [~wanted.admits(run.results[index]) for run in fault.comparison.runs], axis=0
        ).ravel()
        for index, wanted in enumerate(fault.comparison.allowed)
    ]
    return tuple(np.flatnonzero(np.concatenate(wrong))[:_MOST_PLACES].tolist())
