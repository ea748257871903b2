"""Elementwise ops of two operands, the comparisons among them."""

import numpy as np
import pytest

from mlir_cases.domains import defined_only, random_operands
from mlir_cases.inputs import all_pairs, edge_values, random_values, splat_values
from mlir_cases.parameters import (
    BINARY_OPS,
    BROADCAST_OF_RANK,
    INTEGERS,
    at_every_rank,
    input_types,
    label,
    on_every_type,
)
from mlir_harness import I32, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
every_op_and_type = pytest.mark.parametrize(("op", "dtype"), on_every_type(BINARY_OPS), ids=label)


def splat(number, dtype, shape=(2, 3)):
    return constant(np.full(shape, number), dtype)


@every_op_and_type
@pytest.mark.axes
def test_edge_values(check, op, dtype):
    x, y = defined_only(op, dtype, *all_pairs(edge_values(dtype), edge_values(dtype)))
    check(getattr(tosa, op)(argument(x, dtype), argument(y, dtype)))


@every_op_and_type
def test_random_values(check, op, dtype):
    x, y = random_operands(op, dtype, (7, 19), (7, 19))
    check(getattr(tosa, op)(argument(x, dtype), argument(y, dtype)))


@pytest.mark.parametrize(("op", "dtype", "rank"), at_every_rank(BINARY_OPS), ids=label)
def test_broadcast_at_rank(check, op, dtype, rank):
    x, y = random_operands(op, dtype, *BROADCAST_OF_RANK[rank])
    check(getattr(tosa, op)(argument(x, dtype), argument(y, dtype)))


@every_op_and_type
def test_same_operand_twice(check, op, dtype):
    numbers, _ = defined_only(op, dtype, edge_values(dtype), edge_values(dtype))
    x = argument(numbers, dtype)
    check(getattr(tosa, op)(x, x))


@every_op_and_type
def test_two_splats(check, op, dtype):
    numbers = splat_values(dtype)
    # Each value meets a small positive one, and its neighbour in the list.
    partners = np.append(np.full(numbers.size, min(3, dtype.max)), np.roll(numbers, 1))
    pairs = zip(*defined_only(op, dtype, np.tile(numbers, 2), partners), strict=True)
    check([getattr(tosa, op)(splat(x, dtype), splat(y, dtype)) for x, y in pairs])


@pytest.mark.parametrize("side", ["left", "right"])
@every_op_and_type
def test_zero_or_one_beside_an_argument(check, op, dtype, side):
    step = 1 if side == "left" else -1
    results = []
    for number in (0, 1):
        _, others = defined_only(op, dtype, *[number, edge_values(dtype)][::step])[::step]
        if others.size:
            operands = [splat(number, dtype, others.shape), argument(others, dtype)]
            results.append(getattr(tosa, op)(*operands[::step]))
    check(results)


@pytest.mark.parametrize("larger", ["splat", "argument"])
@pytest.mark.parametrize(
    ("op", "dtype", "number"),
    [
        (op, dtype, number)
        for op, number in [("add", 0), ("sub", 0), ("mul", 0), ("mul", 1), ("intdiv", 1)]
        for dtype in input_types(op)
        if dtype.bits == 32
    ],
    ids=label,
)
def test_foldable_splat_still_broadcasts(check, op, dtype, number, larger):
    splat_shape, shape = ((4, 3), (1, 3)) if larger == "splat" else ((1, 1), (4, 3))
    x = argument(random_values(dtype, shape), dtype)
    check(getattr(tosa, op)(x, splat(number, dtype, splat_shape)))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(["maximum", "minimum"]), ids=label)
def test_ignoring_nan(check, op, dtype):
    x, y = all_pairs(edge_values(dtype), edge_values(dtype))
    check(getattr(tosa, op)(argument(x, dtype), argument(y, dtype), nan_mode="ignore"))


@pytest.mark.parametrize("shift", [1, 2, 15, 30, 31, 32, 33, 62, 63])
def test_mul_with_shift(check, shift):
    numbers = np.append(edge_values(I32), [2**30, -(2**30)])
    x, y = all_pairs(numbers, numbers)
    fits = np.abs(x * y) < min(I32.max << shift, 2**62)
    check(tosa.mul(argument(x[fits], I32), argument(y[fits], I32), shift=shift))


@pytest.mark.parametrize("shift", [1, 4, 31])
@pytest.mark.parametrize("factor", [0, 1, 3, "unit"])
def test_mul_of_splats_with_shift(check, factor, shift):
    # In fixed point the unit is 1 << shift. At 31 that wraps to the least i32, which is -1.0.
    y = splat(np.int32(1) << shift if factor == "unit" else factor, I32)
    operands = [splat(7, I32), splat(-5, I32), argument([[-9, -8, -1], [1, 8, 1000]], I32)]
    check([tosa.mul(x, y, shift=shift) for x in operands])


@pytest.mark.parametrize("dtype", INTEGERS, ids=label)
def test_rounding_shift_by_every_amount(check, dtype):
    x, amounts = edge_values(dtype)[:, None], np.arange(dtype.bits)[None, :]
    check(tosa.arithmetic_right_shift(argument(x, dtype), argument(amounts, dtype), round=True))


@pytest.mark.parametrize("amount", [0, 1, 7])
@pytest.mark.parametrize("dtype", INTEGERS, ids=label)
@pytest.mark.axes
def test_rounding_shift_by_a_splat(check, dtype, amount):
    x = argument(edge_values(dtype), dtype)
    check(tosa.arithmetic_right_shift(x, splat(amount, dtype, x.shape), round=True))
