"""tosa.matmul."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values
from mlir_cases.parameters import label, type_pairs
from mlir_cases.terms import terms
from mlir_harness import BF16, F16, F32, I8, I16, argument, tosa

pytestmark = pytest.mark.axes(light=True)
every_type = pytest.mark.parametrize(("dtype", "to"), type_pairs("matmul"), ids=label)


def operands(dtype, batch=2, height=3, depth=5, width=4):
    return terms(dtype, (batch, height, depth)), terms(dtype, (batch, depth, width), "y")


@every_type
def test_every_type(check, dtype, to):
    check(tosa.matmul(*operands(dtype), to=to))


@pytest.mark.axes
def test_square(check):
    x, y = operands(F32, 1, 2, 2, 2)
    check([tosa.matmul(x, y), tosa.matmul(x, x)])


@pytest.mark.parametrize("sizes", [(1, 1, 1, 1), (3, 1, 67, 1), (1, 4, 1, 3)], ids=label)
def test_sizes(check, sizes):
    check(tosa.matmul(*operands(I8, *sizes)))


@pytest.mark.parametrize(("a_zp", "b_zp"), [(-128, 0), (0, 127), (127, -128)])
def test_zero_points(check, a_zp, b_zp):
    check(tosa.matmul(*operands(I8), a_zp, b_zp))


@every_type
def test_edge_values(check, dtype, to):
    numbers = edge_values(dtype)
    x, y = argument(numbers[None, :, None], dtype), argument(numbers[None, None], dtype)
    check(tosa.matmul(x, y, to=to))


def test_sum_needs_more_than_32_bits(check):
    numbers = np.full((1, 5, 5), I16.min)
    check(tosa.matmul(argument(numbers, I16), argument(numbers + np.arange(5), I16)))


@pytest.mark.parametrize("dtype", [F16, BF16], ids=label)
def test_products_are_not_rounded_to_the_operands_type(check, dtype):
    x = argument([[[1 + dtype.epsilon]]], dtype)
    check(tosa.matmul(x, x, to=F32))


def test_chain(check):
    x, y = operands(F32)
    check(tosa.matmul(tosa.tanh(tosa.matmul(x, y)), terms(F32, (2, 4, 2))))
