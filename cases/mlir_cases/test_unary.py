"""Elementwise ops of one operand, the activations among them."""

import numpy as np
import pytest

from mlir_cases.domains import defined_only, random_operands
from mlir_cases.inputs import edge_values, every_value, splat_values
from mlir_cases.parameters import (
    FLOATS,
    SHAPE_OF_RANK,
    UNARY_OPS,
    at_every_rank,
    label,
    on_every_type,
)
from mlir_harness import I8, I32, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
every_op_and_type = pytest.mark.parametrize(("op", "dtype"), on_every_type(UNARY_OPS), ids=label)


@every_op_and_type
@pytest.mark.axes
def test_edge_and_random_values(check, op, dtype):
    (edges,) = defined_only(op, dtype, edge_values(dtype))
    (ordinary,) = random_operands(op, dtype, (100,))
    check(getattr(tosa, op)(argument(np.concatenate([edges, ordinary]), dtype)))


@every_op_and_type
def test_splats(check, op, dtype):
    (numbers,) = defined_only(op, dtype, splat_values(dtype))
    check([getattr(tosa, op)(constant(np.full((2, 3), number), dtype)) for number in numbers])


@pytest.mark.parametrize(("op", "dtype", "rank"), at_every_rank(UNARY_OPS), ids=label)
def test_rank(check, op, dtype, rank):
    (x,) = random_operands(op, dtype, SHAPE_OF_RANK[rank])
    check(getattr(tosa, op)(argument(x, dtype)))


@pytest.mark.parametrize(
    ("op", "dtype"),
    on_every_type(["abs", "negate", "bitwise_not", "logical_not", "reciprocal"]),
    ids=label,
)
def test_applied_twice(check, op, dtype):
    (x,) = defined_only(op, dtype, edge_values(dtype))
    apply = getattr(tosa, op)
    check(apply(apply(argument(x, dtype))))


@pytest.mark.parametrize("dtype", FLOATS, ids=label)
@pytest.mark.parametrize(("outer", "inner"), [("exp", "log"), ("log", "exp")])
def test_inverse_functions_do_not_cancel(check, outer, inner, dtype):
    x = argument([-100, -2, -0.5, 0, 0.5, 2, 100], dtype)
    check(getattr(tosa, outer)(getattr(tosa, inner)(x)))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(["ceil", "floor"]), ids=label)
def test_rounding_near_whole_numbers(check, op, dtype):
    last_fraction = 1 / dtype.epsilon - 0.5
    near = [0.25, 1 - dtype.epsilon / 2, 3, 3 + 2 * dtype.epsilon, last_fraction, 40000]
    check(getattr(tosa, op)(argument(np.outer([1, -1], near), dtype)))


def test_clz_at_every_bit(check):
    powers = 1 << np.arange(31)
    check(tosa.clz(argument([powers, powers - 1, -powers], I32)))


@pytest.mark.parametrize(
    ("input_zp", "output_zp"), [(5, 0), (0, -5), (-128, -128), (127, 127), (-128, 127), (127, -128)]
)
def test_negate_with_zero_points(check, input_zp, output_zp):
    check(tosa.negate(argument(every_value(I8), I8), input_zp, output_zp))


@pytest.mark.parametrize(("inner", "outer"), [((3, 7), (7, 3)), ((3, 7), (3, 7))], ids=label)
def test_negate_twice_with_zero_points(check, inner, outer):
    check(tosa.negate(tosa.negate(argument(every_value(I8), I8), *inner), *outer))
