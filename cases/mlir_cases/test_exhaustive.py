"""Every narrow value and every pair of i8. These skip the axes: they are too big for constants."""

import numpy as np
import pytest

from mlir_cases.domains import defined_only
from mlir_cases.inputs import all_pairs, every_value, random_values
from mlir_cases.parameters import (
    BINARY_OPS,
    UNARY_OPS,
    input_types,
    label,
    on_every_type,
    type_pairs,
)
from mlir_harness import BF16, F16, I8, I16, argument, tosa

pytestmark = pytest.mark.parametrize("opt_level", [0, 2], ids=["O0", "O2"])


@pytest.mark.parametrize(
    ("op", "dtype"),
    [pair for pair in on_every_type(UNARY_OPS) if pair[1].bits in (8, 16)],
    ids=label,
)
def test_unary(check, op, dtype, opt_level):
    check(getattr(tosa, op)(argument(every_value(dtype), dtype)), opt_level=opt_level)


@pytest.mark.parametrize("op", [op for op in BINARY_OPS if I8 in input_types(op)])
def test_binary_i8(check, op, opt_level):
    x, y = defined_only(op, I8, *all_pairs(every_value(I8), every_value(I8)))
    check(getattr(tosa, op)(argument(x, I8), argument(y, I8)), opt_level=opt_level)


@pytest.mark.parametrize(
    ("source", "target"),
    [pair for pair in type_pairs("cast") if pair[0].bits in (8, 16)],
    ids=label,
)
def test_cast(check, source, target, opt_level):
    numbers = every_value(source)
    defined = numbers if target.is_float else numbers[~np.isnan(numbers)]
    check(tosa.cast(argument(defined, source), target), opt_level=opt_level)


@pytest.mark.parametrize("dtype", [I8, I16, F16, BF16], ids=label)
def test_clamp(check, dtype, opt_level):
    check(tosa.clamp(argument(every_value(dtype), dtype), -100, 7), opt_level=opt_level)


@pytest.mark.parametrize(("dtype", "size"), [(I8, 256), (I16, 513)], ids=label)
def test_table(check, dtype, size, opt_level):
    # Neighbouring entries of an i16 table may differ by no more than an i16 holds.
    entries = random_values(dtype, (size,)) // (dtype.bits // 8)
    check(
        tosa.table(argument(every_value(dtype), dtype), argument(entries, dtype)),
        opt_level=opt_level,
    )


@pytest.mark.parametrize("rounding", ["single", "double"])
@pytest.mark.parametrize("dtype", [I8, I16], ids=label)
def test_rescale(check, dtype, rounding, opt_level):
    x = argument(every_value(dtype), dtype)
    check(tosa.rescale(x, dtype, 1_518_500_250, 32, rounding=rounding), opt_level=opt_level)
