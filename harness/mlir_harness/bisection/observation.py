"""What a target did on one toolchain, in a form that can be kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mlir_harness.judging.symptom import Symptom
from mlir_harness.judging.verdict import FAULTS, Verdict, gravest
from mlir_harness.toolchains.identity import Identity

State = Literal["good", "bad", "skip"]
Failure = tuple[int, Symptom]
"""A symptom, and which of the target's programs shows it."""


@dataclass(frozen=True)
class Observation:
    verdict: str
    detail: str
    version: str = ""
    commit: str | None = None
    failures: tuple[Failure, ...] = ()
    """The gravest first."""
    executed: tuple[int, ...] = ()

    @classmethod
    def of(cls, verdicts: Sequence[Verdict], llvm: Identity) -> "Observation":
        worst = gravest(verdicts)
        faults = [(index, fault) for index, one in enumerate(verdicts) for fault in one.faults]
        faults.sort(key=lambda pair: pair[1] is not worst.chief)
        return cls(
            worst.kind,
            worst.chief.detail.partition("\n")[0],
            llvm.version,
            llvm.commit,
            tuple((index, Symptom.of(fault)) for index, fault in faults),
            tuple(index for index, one in enumerate(verdicts) if one.oracle),
        )

    @classmethod
    def untestable(cls, reason: str) -> "Observation":
        return cls("unsupported", reason.partition("\n")[0])

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Observation":
        failures = tuple(
            (index, Symptom(**symptom | {"places": tuple(symptom["places"])}))
            for index, symptom in stored["failures"]
        )
        return replace(cls(**stored), failures=failures, executed=tuple(stored["executed"]))

    def state(self, followed: Failure | None) -> State:
        """With a failure to follow, a different one that may hide it says nothing."""
        if followed is None:
            return "bad" if self.verdict in FAULTS else "good" if self.verdict == "pass" else "skip"
        index, own = followed
        symptoms = [symptom for place, symptom in self.failures if place == index]
        if any(own.is_like(symptom) for symptom in symptoms):
            return "bad"
        rivals = [one for one in symptoms if one.kind in (own.kind, "invalid-ir", "crash")]
        return "good" if index in self.executed and not rivals else "skip"
