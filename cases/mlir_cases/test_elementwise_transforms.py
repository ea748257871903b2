"""Each elementwise op and type through the linalg transforms that look inside an op's body."""

import pytest

from mlir_cases.domains import random_operands
from mlir_cases.parameters import BINARY_OPS, UNARY_OPS, label, on_every_type
from mlir_harness import TOSA_TO_LINALG, argument, constant, tosa

PASSES = {
    "specialize": "linalg-specialize-generic-ops",
    "fuse": "linalg-fuse-elementwise-ops",
    "unit_dims": "linalg-fold-unit-extent-dims,linalg-inline-scalar-operands",
}
pytestmark = [
    pytest.mark.parametrize("dynamic", [(), (0,)], ids=["static", "dynamic"]),
    pytest.mark.parametrize("transform", PASSES),
]


def through(transform):
    return f"{TOSA_TO_LINALG},func.func({PASSES[transform]})"


@pytest.mark.parametrize(("op", "dtype"), on_every_type(UNARY_OPS), ids=label)
def test_unary(check, op, dtype, transform, dynamic):
    (numbers,) = random_operands(op, dtype, (3, 1, 4))
    x = argument(numbers, dtype, dynamic=dynamic)
    result = getattr(tosa, op)(tosa.reverse(x, 2).declared(dynamic=dynamic))
    check(result.declared(dynamic=dynamic), passes=through(transform))


@pytest.mark.parametrize(("op", "dtype"), on_every_type(BINARY_OPS), ids=label)
def test_binary(check, op, dtype, transform, dynamic):
    """A named op must keep the order of its operands, and a constant may move into the body."""
    left, right, single = (
        random_operands(op, dtype, (3, 1, 4), (3, 1, 4))
        + random_operands(op, dtype, (), (1, 1, 1))[1:]
    )
    x, y = (argument(numbers, dtype, dynamic=dynamic) for numbers in (left, right))
    results = [getattr(tosa, op)(x, other) for other in (y, constant(single, dtype))]
    check([one.declared(dynamic=dynamic) for one in results], passes=through(transform))
