"""What the harness concludes about a subject."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from mlir_harness.execution.frames import Run
from mlir_harness.subjects.subject import Subject
from mlir_reference.tensor import Tensor

FaultKind = Literal[
    "wrong-result",
    "crash",
    "timeout",
    "invalid-ir",
    "compile-error",
    "encoding-dropped",
    "missed-fold",
]
Kind = Literal[FaultKind, "invalid-input", "unsupported", "pass"]
Stage = Literal["input", "passes", "lowering", "running"]
OracleName = Literal["expected", "reference", "without-passes"]

FAULTS: tuple[Kind, ...] = get_args(FaultKind)
KINDS: tuple[Kind, ...] = get_args(Kind)
"""The gravest first."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """The evidence for a wrong result."""

    allowed: Sequence[Tensor]
    runs: Sequence[Run]
    buffers: Mapping[int, Tensor]
    """What memref arguments should hold afterwards, by position."""


@dataclass(frozen=True, eq=False)
class Finding:
    kind: Kind
    detail: str
    stage: Stage = "input"
    comparison: Comparison | None = None
    known_bugs: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Verdict:
    """One fault need not hide another, so a verdict holds all that was found."""

    findings: tuple[Finding, ...] = ()
    oracle: OracleName | None = None
    """Set when the program was executed and its results were compared."""
    subject: Subject | None = None
    """None if the input could not be made into one."""
    basis: str = ""
    """The oracle and its bound, in words."""
    after: str = ""
    """The IR after the passes under test."""

    @classmethod
    def of(cls, kind: Kind, detail: str) -> "Verdict":
        return cls((Finding(kind, detail),))

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind in FAULTS]

    @property
    def chief(self) -> Finding:
        """The gravest finding, with a new fault ahead of any known one."""
        new = [fault for fault in self.faults if not fault.known_bugs]
        candidates = new or self.findings or [Finding("pass", "")]
        return min(candidates, key=lambda finding: KINDS.index(finding.kind))

    @property
    def kind(self) -> Kind:
        return self.chief.kind

    @property
    def known_bug(self) -> str | None:
        return next(iter(self.chief.known_bugs), None)


def gravest(verdicts: Sequence[Verdict]) -> Verdict:
    """A new fault, else a known one, else a pass, else the reason why nothing ran."""

    def rank(verdict: Verdict) -> tuple[bool, bool, bool, int]:
        kind = verdict.kind
        return kind not in FAULTS, bool(verdict.known_bug), kind != "pass", KINDS.index(kind)

    return min(verdicts, key=rank)
