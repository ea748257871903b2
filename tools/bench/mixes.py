"""The programs that are timed."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from mlir_harness import Value, argument, half_pixel, tosa

PROGRAMS = 2000
SAMPLING = ("-p", __name__)
"""With these arguments, pytest runs a random sample of that many."""
SMALL_CASES = Path(__file__).with_name("test_small.py")

_UNARY = ("abs", "negate", "ceil", "floor", "exp", "tanh", "sigmoid", "reciprocal")
_BINARY = ("add", "sub", "mul", "maximum", "minimum", "greater")


@dataclass(frozen=True)
class Small:
    """One op of f32."""

    op: str
    shapes: tuple[tuple[int, ...], ...]
    resized: tuple[int, ...] = ()

    def program(self) -> Value:
        first, *rest = (
            argument(np.sin(np.arange(1, math.prod(shape) + 1, dtype="f4") + place).reshape(shape))
            for place, shape in enumerate(self.shapes)
        )
        value: Value = (
            tosa.resize(first, self.op, **half_pixel(first.shape[1:3], self.resized))
            if self.resized
            else getattr(tosa, self.op)(first, *rest)
        )
        return value


def small_mix(count: int) -> Iterator[Small]:
    """One resize to three elementwise ops. No two have the same IR."""
    rng, seen = random.Random(0), set[Small]()

    def sizes(rank: int, most: int = 8) -> tuple[int, ...]:
        return tuple(rng.randint(2, most) for _ in range(rank))

    while len(seen) < count:
        if len(seen) % 4 == 0:
            shape = (1, *sizes(2), rng.randint(1, 3))
            one = Small(rng.choice(["nearest", "bilinear"]), (shape,), sizes(2, 12))
        else:
            op = rng.choice(_UNARY + _BINARY)
            one = Small(op, (sizes(rng.randint(1, 4)),) * (1 + (op in _BINARY)))
        if one not in seen:
            seen.add(one)
            yield one


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    count = min(PROGRAMS, len(items))
    items[:] = [items[at] for at in sorted(random.Random(0).sample(range(len(items)), count))]
