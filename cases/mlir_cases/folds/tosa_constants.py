"""What tosa-layerwise-constant-fold computes."""

from functools import partial

from mlir_cases.folds.compositions import and_its_operand
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import listed
from mlir_harness import F16, F32, I1, I8, I16, I32, DType, Value, constant, tosa

LAYERWISE = "func.func(tosa-layerwise-constant-fold)"


def rotated(dtype: DType) -> Value:
    return tosa.transpose(listed(dtype, (2, 3, 4)), (1, 2, 0))


def reduced(op: str, dtype: DType = I32) -> Value:
    numbers = [[1, 0, 0], [1, 1, 0]] if dtype is I1 else [[3, -5, -2], [4, 7, -6]]
    result: Value = getattr(tosa, op)(constant(numbers, dtype), 0)
    return result


def inverted() -> Value:
    return tosa.reciprocal(constant([3, -0.25, 0, -0.0, float("inf")], F32))


PATTERNS = [
    Pattern(
        "TosaFoldConstantTranspose",
        fires={
            f"transpose_constant_{dtype}": partial(rotated, dtype)
            for dtype in (I1, I8, I16, I32, F16, F32)
        },
        misses={"transpose_a_shared_constant": lambda: and_its_operand(rotated(I32))},
        passes=LAYERWISE,
    ),
    Pattern(
        "TosaFoldConstantReciprocal",
        fires={"reciprocal_of_a_constant": inverted},
        misses={"reciprocal_of_a_shared_constant": lambda: and_its_operand(inverted())},
        passes=LAYERWISE,
    ),
    Pattern(
        "ReduceConstantOptimization",
        fires={
            "all_of_a_constant": lambda: reduced("reduce_all", I1),
            "any_of_a_constant": lambda: reduced("reduce_any", I1),
            "max_of_a_constant": lambda: reduced("reduce_max"),
            "min_of_a_constant": lambda: reduced("reduce_min"),
            "sum_of_a_constant": lambda: reduced("reduce_sum"),
        },
        misses={
            "sum_of_constant_floats": lambda: reduced("reduce_sum", F32),
            "product_of_constant_floats": lambda: reduced("reduce_product", F32),
            "sum_of_a_shared_constant": lambda: and_its_operand(reduced("reduce_sum")),
        },
        passes=LAYERWISE,
    ),
]
