"""Sizes that are known only at run time: broadcasts, windows, paddings and open results."""

import numpy as np
import pytest

from mlir_cases.domains import random_operands
from mlir_cases.inputs import distinct_values, random_values
from mlir_cases.parameters import (
    ALL_TYPES,
    BINARY_OPS,
    SHAPE_OF_RANK,
    UNARY_OPS,
    input_types,
    label,
    on_every_type,
    type_pairs,
)
from mlir_cases.terms import terms
from mlir_cases.values import data
from mlir_harness import F32, I1, I8, I16, argument, constant, tensor, tosa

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


def open_constant(numbers, dtype):
    """Its type leaves open the sizes that the lowering can fold to constants."""
    return tensor.cast(constant(numbers, dtype)).declared([0, 1])


def one_single_element(count, position):
    return [(1, 1) if place == position else (2, 3) for place in range(count)]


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


@pytest.mark.parametrize("single", range(2))
@pytest.mark.parametrize(("op", "dtype"), on_every_type(BINARY_OPS), ids=label)
def test_binary_of_constants(check, op, dtype, single):
    operands = random_operands(op, dtype, *one_single_element(2, single))
    check(getattr(tosa, op)(*(open_constant(x, dtype) for x in operands)).declared([0, 1]))


@pytest.mark.parametrize("single", range(3))
@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_select_of_constants(check, dtype, single):
    condition, x, y = one_single_element(3, single)
    operands = [
        open_constant(np.indices(condition).sum(axis=0) % 2, I1),
        open_constant(distinct_values(dtype, x), dtype),
        open_constant(distinct_values(dtype, y, 100), dtype),
    ]
    check(tosa.select(*operands).declared([0, 1]))


@pytest.mark.parametrize("leaf", [argument, constant], ids=lambda leaf: leaf.__name__)
@pytest.mark.parametrize("op", [*UNARY_OPS, *BINARY_OPS])
def test_static_operands_with_a_dynamic_result(check, op, leaf):
    dtype, shapes = input_types(op)[0], [(2, 3)] * (1 + (op in BINARY_OPS))
    operands = random_operands(op, dtype, *shapes)
    # Folders mostly look only at splats.
    operands = [np.full_like(x, x.flat[0]) if leaf is constant else x for x in operands]
    check(getattr(tosa, op)(*(leaf(x, dtype) for x in operands)).declared([0]))


@pytest.mark.parametrize("rank", [3, 4, 5, 6])
@pytest.mark.parametrize("dtype", ALL_TYPES, ids=label)
def test_pad_of_every_size(check, dtype, rank):
    """A static result would hide a wrong trailing amount."""
    x = data(dtype, SHAPE_OF_RANK[rank], dynamic=range(rank))
    padding = (2, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1)[: 2 * rank]
    check(tosa.pad(x, padding, 1).declared(range(rank)))


@pytest.mark.parametrize("op", ["conv2d", "conv3d", "depthwise_conv2d", "max_pool2d"])
def test_window_of_unit_stride(check, op):
    """A longer stride divides the size, which rounds an error of one away."""
    image, kernel = ((3, 4, 5), (2, 3, 2)) if op == "conv3d" else ((4, 5), (3, 2))
    spatial, pad = tuple(range(1, len(image) + 1)), (1, 0, 2, 1, 0, 1)[-2 * len(image) :]
    x = terms(F32, (1, *image, 1), dynamic=spatial)
    if op == "max_pool2d":
        result = tosa.max_pool2d(x, kernel, pad=pad)
    else:
        weight = terms(F32, (*kernel, 1, 1) if op == "depthwise_conv2d" else (1, *kernel, 1))
        result = getattr(tosa, op)(x, weight, terms(F32, (1,)), pad=pad)
    check(result.declared(spatial))


@pytest.mark.parametrize(
    ("op", "dtype", "to"),
    [
        (op, dtype, to)
        for op in ("conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d")
        for dtype, to in type_pairs(op)
        # No release lowers that with both a stride and a dynamic batch.
        if (op, dtype) != ("transpose_conv2d", I16)
    ],
    ids=label,
)
def test_batch_longer_than_an_image(check, op, dtype, to):
    """Where the batch is found by a division, a short one hides a divisor that is off by one."""
    pixel = (1,) * (3 if op == "conv3d" else 2)
    x = terms(dtype, (23, *pixel, 1), dynamic=(0,))
    weight = terms(dtype if dtype.is_float else I8, (1, *pixel, 1), "weight")
    stride = (*pixel[1:], 2)
    check(getattr(tosa, op)(x, weight, terms(to, (1,)), stride=stride).declared([0]))
