"""The data of a random program: ordinary, extreme, or a constant that folders look for."""

import functools
import random
from collections.abc import Iterator

import numpy as np

from mlir_harness.program.graph import Arguments, Node, Program, Value
from mlir_harness.reduction.editing import edited, with_data
from mlir_harness.subjects import data
from mlir_reference.dtypes import Array, DType


def special_number(rng: random.Random, dtype: DType) -> float:
    plain = [n for n in (0, 0, 1, 1, -1, 2, 3, 5, -7, 8) if dtype.min <= n <= dtype.max]
    number: float = rng.choice(
        plain if rng.random() < 0.65 else data.special_values(dtype).tolist()
    )
    return number


def numbers(
    rng: random.Random, dtype: DType, shape: data.Shape, caution: int, splat: bool, special: float
) -> Array:
    """The greater `caution` is, the more ops are defined on them."""
    if splat:
        number = rng.choice((0, 1, 2, 3, 5)) if caution else special_number(rng, dtype)
        return np.full(shape, min(number, dtype.max) if caution else number)
    is_special = rng.random() < special
    bold = (data.edges, _extreme, _one_special) if is_special else (data.typical, data.SMALL)
    makers = (bold, (data.SMALL, data.NOT_ZERO, data.POSITIVE), (data.POSITIVE, _SHIFTS))
    maker = rng.choice(makers[min(caution, 2)])
    return maker(np.random.default_rng(rng.getrandbits(32)), dtype, shape)


def fed_again(program: Program, rng: random.Random) -> Iterator[Program]:
    """With extreme floats in its arguments, where it is defined on them. Integers seldom are."""

    def feed(maker: data.Maker, node: Node, _: Arguments) -> list[Value] | None:
        if node not in floats:
            return None
        generator, old = np.random.default_rng(rng.getrandbits(32)), node.results[0]
        return with_data(node, maker(generator, old.dtype, old.shape))

    floats = {value.node for value in program.parameters if value.dtype.is_float}
    for maker in (_extreme, _one_special, _one_special, _lopsided) if floats else ():
        yield from filter(None, [edited(program, functools.partial(feed, maker))])


_SHIFTS = data.among(*range(8))


def _extreme(rng: np.random.Generator, dtype: DType, shape: data.Shape) -> Array:
    """Near one limit, or near both."""
    signs = rng.choice([-1, 1], shape if rng.random() < 0.5 else ()) if dtype.min else 1
    near = signs * rng.uniform(0.7, 0.95, shape) * dtype.max
    return np.asarray(near if dtype.is_float else np.round(near))


def _one_special(rng: np.random.Generator, dtype: DType, shape: data.Shape) -> Array:
    """Often enough that it fills a whole row or window."""
    values = data.special_values(dtype)
    unbounded = values[~np.isfinite(values)]
    special = rng.choice(unbounded if unbounded.size and rng.random() < 0.6 else values)
    chosen = rng.random(shape) < rng.choice([0.2, 0.8])
    return np.where(chosen, special, data.typical(rng, dtype, shape))


def _lopsided(rng: np.random.Generator, dtype: DType, shape: data.Shape) -> Array:
    """Ones, after a number beside which a one is lost in rounding."""
    if not shape:
        return data.typical(rng, dtype, shape)
    return np.where(np.indices(shape)[np.argmax(shape)] == 0, 2 / dtype.epsilon, 1)
