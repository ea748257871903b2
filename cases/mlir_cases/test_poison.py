"""Constants on which LLVM's optimiser exposes poison that the processor would hide."""

import pytest

from mlir_cases.parameters import FLOATS, INTEGERS, label
from mlir_harness import constant, tosa


@pytest.mark.parametrize("target", INTEGERS, ids=label)
@pytest.mark.parametrize("source", FLOATS, ids=label)
def test_cast_to_an_integer(check, source, target):
    # Not a splat, which MLIR would fold before LLVM saw it.
    check(tosa.cast(constant([-2.5, source.min, source.max], source), target), opt_level=2)
