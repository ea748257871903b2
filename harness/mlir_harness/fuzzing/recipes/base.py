"""What the recipes share."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from mlir_harness.fuzzing.draft import Draft
from mlir_harness.program.graph import Node, Value
from mlir_harness.program.op import Op
from mlir_reference.dtypes import I8, DType

ANY_RANK = (0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5)
SOME_AXIS = ANY_RANK[1:]


@dataclass(frozen=True)
class Recipe:
    make: Callable[[Draft, Op, Value], Node]
    ranks: tuple[int, ...] = ANY_RANK
    """Of the first operand. One that is listed twice is twice as likely."""
    weight: float = 1


def result_type(draft: Draft, op: Op, x: Value) -> DType:
    """Upstream does no arithmetic on floats of 8 bits."""
    return draft.rng.choice([to for data, to in op.types if data is x.dtype and not is_fp8(to)])


def is_fp8(dtype: DType) -> bool:
    return dtype.is_float and dtype.bits == 8


def nan_mode(draft: Draft, x: Value) -> str:
    return "ignore" if x.dtype.is_float and draft.chance(0.15) else "propagate"


def zero_points(draft: Draft, x: Value, *names: str) -> dict[str, int]:
    chosen = names if x.dtype is I8 else ()
    return {name: draft.rng.choice((0, 0, 1, -7, 100, -128, 127)) for name in chosen}


def factors(rng: random.Random, number: int, count: int) -> list[int]:
    """Random sizes with this product."""
    sizes = [1] * count
    for prime in range(2, number + 1):
        while number % prime == 0:
            sizes[rng.randrange(count)] *= prime
            number //= prime
    return sizes
