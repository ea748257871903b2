"""Every 16-bit value and every pair of i8. These skip the axes: they are too big for constants."""

import numpy as np
import pytest

from mlir_cases.domains import defined_only
from mlir_cases.inputs import all_pairs, every_value
from mlir_cases.parameters import (
    BINARY_OPS,
    UNARY_OPS,
    input_types,
    label,
    on_every_type,
    type_pairs,
)
from mlir_harness import I8, argument, tosa


@pytest.mark.parametrize(
    ("op", "dtype"), [pair for pair in on_every_type(UNARY_OPS) if pair[1].bits == 16], ids=label
)
def test_unary(check, op, dtype):
    check(getattr(tosa, op)(argument(every_value(dtype), dtype)))


@pytest.mark.parametrize("op", [op for op in BINARY_OPS if I8 in input_types(op)])
def test_binary_i8(check, op):
    x, y = defined_only(op, I8, *all_pairs(every_value(I8), every_value(I8)))
    check(getattr(tosa, op)(argument(x, I8), argument(y, I8)))


@pytest.mark.parametrize(
    ("source", "target"), [pair for pair in type_pairs("cast") if pair[0].bits == 16], ids=label
)
def test_cast(check, source, target):
    numbers = every_value(source)
    check(tosa.cast(argument(numbers[~np.isnan(numbers)], source), target))
