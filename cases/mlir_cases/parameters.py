"""Lists to parametrize cases from, and their readable ids."""

from collections.abc import Iterable, Sequence

from mlir_cases.inputs import Shape
from mlir_harness import BF16, F8E4M3, F8E5M2, F16, F32, I1, I8, I16, I32, DType, tosa

FLOATS = (F16, BF16, F32)
FP8 = (F8E4M3, F8E5M2)
INTEGERS = (I8, I16, I32)
ALL_TYPES = (I1, *INTEGERS, *FLOATS)

UNARY_OPS = (
    *("abs", "negate", "bitwise_not", "logical_not", "clz", "ceil", "floor"),
    *("exp", "log", "reciprocal", "rsqrt", "sin", "cos", "erf", "sigmoid", "tanh"),
)
BINARY_OPS = (
    *("add", "sub", "mul", "intdiv", "pow", "maximum", "minimum"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "logical_and", "logical_or", "logical_xor"),
    *("logical_left_shift", "logical_right_shift", "arithmetic_right_shift"),
    *("equal", "greater", "greater_equal"),
)

SHAPE_OF_RANK: tuple[Shape, ...] = (
    (),
    (19,),
    (3, 5),
    (2, 3, 4),
    (3, 1, 4, 2),
    (2, 3, 1, 2, 3),
    (2, 1, 3, 2, 2, 3),
)
BROADCAST_OF_RANK: tuple[tuple[Shape, Shape], ...] = (
    ((), ()),
    ((1,), (19,)),
    ((3, 1), (1, 5)),
    ((2, 3, 4), (1, 1, 1)),
    ((1, 3, 1, 2), (2, 3, 4, 1)),
    ((2, 3, 1, 2, 3), (2, 1, 1, 2, 3)),
    ((2, 1, 3, 1, 2, 1), (1, 2, 1, 3, 2, 2)),
)
RANKS = range(len(SHAPE_OF_RANK))


def type_pairs(op: str) -> list[tuple[DType, DType]]:
    """The types of the data and the result, less fp8, which has a file of its own."""
    return [pair for pair in getattr(tosa, op).types if not set(pair) & set(FP8)]


def input_types(op: str) -> list[DType]:
    return [dtype for dtype, _ in type_pairs(op)]


def on_every_type(ops: Iterable[str]) -> list[tuple[str, DType]]:
    return [(op, dtype) for op in ops for dtype in input_types(op)]


def in_turn(dtypes: Sequence[DType], items: Iterable[object]) -> list[tuple[DType, object]]:
    """Gives each item one of the types, where the full product would add little."""
    return [(dtypes[index % len(dtypes)], item) for index, item in enumerate(items)]


def at_every_rank(ops: Iterable[str]) -> list[tuple[str, DType, object]]:
    return [(op, *pair) for op in ops for pair in in_turn(input_types(op), RANKS)]


def label(parameter: object) -> str:
    """An id with no spaces or brackets, so that `-k` can select it."""
    if isinstance(parameter, tuple):
        return "x".join(map(str, parameter)) or "scalar"
    return str(parameter)
