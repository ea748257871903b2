"""Broadcasts that only the run-time sizes decide, and results more dynamic than their operands."""

import numpy as np
import pytest

from mlir_cases.domains import random_operands
from mlir_cases.inputs import distinct_values, random_values
from mlir_cases.parameters import (
    ALL_TYPES,
    BINARY_OPS,
    UNARY_OPS,
    input_types,
    label,
    on_every_type,
)
from mlir_harness import I1, argument, constant, tosa

OUTER = (0, 2)
PAIRS = {
    "row_column": ((1, 9), (7, 1)),
    "column_row": ((9, 1), (1, 7)),
    "row_whole": ((1, 7), (9, 7)),
    "whole_column": ((7, 9), (7, 1)),
    "column_whole": ((7, 1), (7, 9)),
    "whole_row": ((9, 7), (1, 7)),
}
TRIPLES = {
    "whole_row_column": [(7, 9), (1, 9), (7, 1)],
    "whole_column_row": [(9, 7), (9, 1), (1, 7)],
    "column_row_one": [(7, 1), (1, 9), (1, 1)],
}


def with_middle(shape):
    """A static axis between the dynamic ones."""
    return shape[0], 2, shape[1]


@pytest.mark.parametrize("shapes", PAIRS)
@pytest.mark.parametrize(("op", "dtype"), on_every_type(BINARY_OPS), ids=label)
def test_binary(check, op, dtype, shapes):
    operands = random_operands(op, dtype, *map(with_middle, PAIRS[shapes]))
    check(getattr(tosa, op)(*(argument(x, dtype, dynamic=OUTER) for x in operands)).declared(OUTER))


@pytest.mark.parametrize("shapes", TRIPLES)
@pytest.mark.parametrize("turn", range(3))
@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_select(check, dtype, turn, shapes):
    condition, x, y = map(with_middle, np.roll(TRIPLES[shapes], turn, axis=0).tolist())
    operands = [
        argument(random_values(I1, condition), I1, dynamic=OUTER),
        argument(distinct_values(dtype, x), dtype, dynamic=OUTER),
        argument(distinct_values(dtype, y, 100), dtype, dynamic=OUTER),
    ]
    check(tosa.select(*operands).declared(OUTER))


@pytest.mark.parametrize("leaf", [argument, constant], ids=lambda leaf: leaf.__name__)
@pytest.mark.parametrize("op", [*UNARY_OPS, *BINARY_OPS])
def test_static_operands_with_a_dynamic_result(check, op, leaf):
    dtype, shapes = input_types(op)[0], [(2, 3)] * (1 + (op in BINARY_OPS))
    operands = random_operands(op, dtype, *shapes)
    # Folders mostly look only at splats.
    operands = [np.full_like(x, x.flat[0]) if leaf is constant else x for x in operands]
    check(getattr(tosa, op)(*(leaf(x, dtype) for x in operands)).declared([0]))
