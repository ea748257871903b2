"""Random passes to put under test."""

import random

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.subjects.subject import Options
from mlir_harness.subjects.transforms import TRANSFORMS, Transform
from mlir_harness.toolchains.base import PassRunner

_ANYWHERE = (
    "cse",
    "fold-tensor-subset-ops",
    "resolve-shaped-type-result-dims",
    "sccp",
)
_ON_LINALG = (
    "linalg-inline-scalar-operands",
    "linalg-fold-unit-extent-dims{use-rank-reducing-slices}",
    "eliminate-empty-tensors",
    "int-range-optimizations",
    "arith-unsigned-when-equivalent",
)


class Pipelines:
    def __init__(self, runner: PassRunner) -> None:
        steps = [
            *TRANSFORMS.values(),
            *TRANSFORMS.values(),
            *(Transform(one, on_linalg) for one in _ANYWHERE for on_linalg in (False, True)),
            *(Transform(one, True) for one in _ON_LINALG),
        ]
        self._steps = [step for step in steps if not runner.complaint_about(step.own)]

    def random(self, rng: random.Random, lowers: bool) -> Options:
        """A batch runs each pipeline's programs together, so few of them should be distinct."""
        steps = rng.sample(self._steps, rng.choice((0, 1, 1, 2, 3)))
        scripted = [step for step in steps if step.script]
        steps = [step for step in steps if step not in scripted[1:]]
        ahead = [step.own for step in steps if not step.on_linalg]
        ahead += ["canonicalize"] * (rng.random() < 0.7 or not lowers)
        if not lowers:
            return Options(",".join(ahead))
        behind = [step.own for step in steps if step.on_linalg]
        behind += ["canonicalize"] * (rng.random() < 0.4)
        passes = ",".join([*ahead, TOSA_TO_LINALG, *behind])
        return Options(passes, script=scripted[0].script if scripted else "")
