"""What a failure seems to depend on. It tells a new lead from one that has been followed."""

from dataclasses import dataclass

import numpy as np

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.judging.causes import Cause
from mlir_harness.program.graph import Program
from mlir_harness.reduction.pipelines import split
from mlir_harness.reduction.trials import Failing

_LOWERING = {one.name for one in split(TOSA_TO_LINALG)}


@dataclass(frozen=True)
class Signature:
    symptom: str
    ops: tuple[str, ...] = ()
    setting: tuple[str, ...] = ()
    """The passes that were chosen, and the types of a wrong result."""
    traits: tuple[str, ...] = ()

    @classmethod
    def of(cls, lead: Failing) -> "Signature":
        subject, cause = lead.subject, Cause.of(lead.subject, lead.fault)
        if lead.fault.known_bugs:
            return cls(lead.fault.known_bugs[0])
        assert subject.program
        setting = {one.name for one in split(subject.options.passes)} - _LOWERING
        setting.update(cause.transforms, ["optimised"] * subject.options.opt_level)
        is_numeric = cause.kind == "wrong-result" and not (cause.gist or cause.transforms)
        if is_numeric:
            setting.update(node.op.data_type(node).name for node in subject.program.operations)
        traits = _traits(subject.program) if is_numeric else set()
        # A fold of constants is seldom the code that fails on a constant beside a variable.
        traits.update(["no arguments"] * (not subject.program.parameters))
        parts = (tuple(sorted(part)) for part in (cause.ops, setting, traits))
        return cls(f"{cause.kind}: {cause.gist}", *parts)

    def covers(self, other: "Signature") -> bool:
        """Among more ops, these are the likely cause. Alone, they may have a second bug."""
        return (
            self.symptom == other.symptom
            and {*self.ops, *self.setting} <= {*other.ops, *other.setting}
            and (self.ops != other.ops or self.traits == other.traits)
        )


def _traits(program: Program) -> set[str]:
    leaves = [node for node in program.nodes if node.op.is_leaf]
    numbers = np.concatenate([np.zeros(0), *(node.results[0].value.ravel() for node in leaves)])
    has = {
        "NaN": np.isnan(numbers).any(),
        "infinity": np.isinf(numbers).any(),
        "constants": any(not node.op.is_argument for node in leaves),
    }
    return {name for name in has if has[name]} | {
        name
        for node in program.operations
        for name, item in node.arguments.items()
        if isinstance(item, int | str) and item != node.op.defaults.get(name, item)
    }
