"""What the folders make of the reductions and tosa.argmax."""

import pytest

from mlir_cases.parameters import input_types, label
from mlir_cases.terms import terms
from mlir_harness import F32, I1, I8, I32, argument, constant, tosa

REDUCTIONS = ("reduce_all", "reduce_any", "reduce_max", "reduce_min", "reduce_sum")
FOLD_CONSTANTS = "func.func(tosa-layerwise-constant-fold)"


@pytest.mark.parametrize("op", [*REDUCTIONS, "reduce_product", "argmax"])
def test_axis_of_size_1_folds(check, op):
    x = terms(input_types(op)[-1], (3, 1, 2))
    check(getattr(tosa, op)(x, 1), passes="canonicalize", folds=[f"tosa.{op}"])


@pytest.mark.parametrize("op", ["reduce_sum", "argmax"])
@pytest.mark.parametrize(("size", "dynamic"), [(1, 0), (1, 1), (2, 1)])
def test_dynamic_size(check, op, size, dynamic):
    result = getattr(tosa, op)(terms(F32, (3, size), dynamic=(dynamic,)), 1)
    check(result.declared(dynamic=[0] if dynamic == 0 else []), passes="canonicalize")


@pytest.mark.parametrize("op", ["reduce_sum", "argmax"])
def test_result_less_static_than_the_operand(check, op):
    result = getattr(tosa, op)(terms(F32, (3, 1)), 1)
    check(result.declared(dynamic=[0]), passes="canonicalize")


@pytest.mark.parametrize(
    ("op", "dtype"), list(zip(REDUCTIONS, (I1, I1, I8, I32, I32), strict=True)), ids=label
)
def test_constant(check, op, dtype):
    numbers = terms(dtype, (3, 2, 4)).reference.value
    for axis in range(3):
        check(getattr(tosa, op)(constant(numbers, dtype), axis), passes=FOLD_CONSTANTS)


def test_constant_with_another_use(check):
    x = constant([[1, -2, 3], [40, 50, -60]], I32)
    check([tosa.reduce_sum(x, 0), tosa.add(x, argument([[7]], I32))], passes=FOLD_CONSTANTS)
