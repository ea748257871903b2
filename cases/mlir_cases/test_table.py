"""tosa.table."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values, every_value, random_values, seeded, splat_values
from mlir_cases.parameters import RANKS, SHAPE_OF_RANK, in_turn, label
from mlir_harness import I8, I16, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)


def entries(dtype):
    if dtype is I8:
        return constant(seeded("table").permutation(every_value(I8)), I8)
    # Within half the range, no two neighbours differ by more than i16 holds.
    return constant(random_values(I16, (513,)) // 2, I16)


@pytest.mark.axes
def test_every_i8(check):
    check(tosa.table(argument(every_value(I8), I8), entries(I8)))


@pytest.mark.parametrize("contents", ["random", "steepest", "full_range"])
@pytest.mark.axes
def test_i16_interpolation(check, contents):
    table = {
        "random": entries(I16),
        "steepest": constant(np.resize([-1, I16.max - 1, -1, I16.min], 513), I16),
        "full_range": constant(np.linspace(I16.max, I16.min, 513).round(), I16),
    }[contents]
    x = np.concatenate([edge_values(I16), np.arange(-130, 131, 3), random_values(I16, (100,))])
    check(tosa.table(argument(x, I16), table))


@pytest.mark.parametrize(("dtype", "rank"), in_turn([I8, I16], RANKS), ids=label)
def test_rank(check, dtype, rank):
    check(tosa.table(argument(random_values(dtype, SHAPE_OF_RANK[rank]), dtype), entries(dtype)))


@pytest.mark.parametrize("dtype", [I8, I16], ids=label)
def test_splat_inputs(check, dtype):
    table = entries(dtype)
    check([tosa.table(constant(np.full((2, 3), n), dtype), table) for n in splat_values(dtype)])


@pytest.mark.parametrize("dtype", [I8, I16], ids=label)
def test_splat_table(check, dtype):
    table = constant(np.full(entries(dtype).shape, -77), dtype)
    check(tosa.table(argument(edge_values(dtype), dtype), table))
