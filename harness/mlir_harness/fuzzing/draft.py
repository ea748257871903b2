"""A program as it grows: the values so far, and new leaves for the next op."""

import math
import random
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlir_harness.fuzzing.numbers import numbers, special_number
from mlir_harness.ops import tensor
from mlir_harness.program.graph import Node, Program, Value
from mlir_harness.program.leaves import argument, constant
from mlir_harness.program.op import Op
from mlir_harness.subjects.axes import ENCODING
from mlir_harness.subjects.data import Shape
from mlir_reference.dtypes import INDEX, DType
from mlir_reference.floats import quiet
from mlir_reference.tensor import Tensor

_SIZES = (1, 2, 2, 2, 3, 3, 4, 4, 5, 6)
_LONG_SIZES = (9, 17, 24)
"""Rounding errors add up along these, and they fill a vector."""
_MOST_ELEMENTS = 600


class Rejected(Exception):
    """This op would tell nothing, or would stop the program from running."""


@dataclass(frozen=True)
class Style:
    """How likely each is, throughout one program."""

    dynamic: float
    constant: float
    encoded: float
    special: float
    """Splats, limits and sizes of 1. Bugs often need several at once."""

    @classmethod
    def random(cls, rng: random.Random) -> "Style":
        return cls(
            rng.choice((0, 0, 0.4, 0.7, 1)),
            rng.choice((0, 0.2, 0.5, 0.5, 1)),
            rng.choice((0,) * 10 + (0.5, 1)),
            rng.choice((0.15, 0.8)),
        )


@dataclass
class Draft:
    rng: random.Random
    style: Style
    is_blocked: Callable[[Node], bool]
    values: list[Value] = field(default_factory=list)
    """The results of the ops so far."""
    caution: int = 0
    """It rises while an op's operands break its preconditions."""

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def size(self) -> int:
        return 1 if self.chance(self.style.special / 2) else self.rng.choice(_SIZES)

    def shape(self, rank: int) -> Shape:
        sizes = [min(self.size(), 7 - rank if rank < 5 else 2) for _ in range(rank)]
        if rank in (1, 2, 3) and self.chance(0.25):
            sizes[self.rng.randrange(rank)] = self.rng.choice(_LONG_SIZES)
        return tuple(sizes)

    def some_axes(self, rank: int) -> list[int]:
        return [axis for axis in range(rank) if self.chance(self.style.dynamic)]

    def leaf(self, dtype: DType, shape: Shape, static: bool = False) -> Value:
        is_constant = self.chance(self.style.constant)
        splat = self.chance(self.style.special if is_constant else 0.03)
        return self.holding(
            numbers(self.rng, dtype, shape, self.caution, splat, self.style.special),
            dtype,
            static,
            is_constant,
        )

    def holding(
        self, array: Any, dtype: DType, static: bool = True, is_constant: bool = False
    ) -> Value:
        encoding = ENCODING if self.chance(self.style.encoded) else None
        hidden = [] if static else self.some_axes(np.ndim(array))
        if not is_constant:
            return argument(array, dtype, dynamic=hidden, encoding=encoding)
        value = constant(array, dtype, encoding=encoding)
        return self.cast(value, hidden) if self.chance(0.25) else value

    def operand(self, dtype: DType, shape: Shape, static: bool = False) -> Value:
        """A value that is already there, or else a new leaf."""
        known = {one: None for value in self.values for one in (value, *value.node.operands)}
        fitting = [v for v in known if (v.dtype, v.shape, v.type.kind) == (dtype, shape, "tensor")]
        if not fitting or self.chance(0.5):
            return self.leaf(dtype, shape, static)
        value = self.rng.choice(fitting)
        return self.cast(value, ()) if static else value

    def scalar(self, dtype: DType) -> Value:
        known = [one for one in self.values if (one.type.kind, one.dtype) == ("scalar", dtype)]
        if known and self.chance(0.6):
            return self.rng.choice(known)
        make = constant if self.chance(0.3 + self.style.constant) else argument
        return make(special_number(self.rng, dtype), dtype, scalar=True)

    def index(self, number: int, hidden: bool | None = None) -> int | Value:
        """If it is hidden, an operand: a constant, an argument, or the size of some tensor."""
        if not (self.chance(self.style.dynamic) if hidden is None else hidden):
            return number
        sized = [(v, at) for v in self.values for at in v.type.dynamic if v.shape[at] == number]
        if sized and self.chance(0.4):
            size: Value = tensor.dim(*self.rng.choice(sized))
            return size
        make = constant if self.chance(0.3 + self.style.constant) else argument
        return make(number, INDEX, scalar=True)

    def cast(self, x: Value, hidden: Iterable[int]) -> Value:
        wanted = x.type.with_dynamic(x.shape, hidden)
        if wanted == x.type:
            return x
        return Value(Node(tensor.cast, {"x": x}, (x.reference,), (wanted,)))

    def made(self, op: Op, hidden: Collection[int] | None, *given: Any, **named: Any) -> Node:
        """`hidden` are the axes that shape inference leaves dynamic, where the op does not say."""
        results = op(*given, **named)
        node: Node = (results[0] if isinstance(results, tuple) else results).node
        if hidden is not None:
            rank, hidden = len(node.results[0].shape), set(hidden)
            # TOSA lets a result's type say more than the operands' do, or less. Where it folds,
            # that calls for a constant of a dynamic type, which cannot be.
            folds = all(one.node.op.role == "constant" for one in node.operands)
            odds = 0.35 if folds else self.style.dynamic / 5
            if rank and op.name.startswith("tosa.") and self.chance(odds):
                hidden ^= {self.rng.randrange(rank)}
            types = (value.type.with_dynamic(value.shape, hidden) for value in node.values)
            node = replace(node, types=tuple(types))
        if not all(map(is_informative, node.results)) or self.is_blocked(node):
            raise Rejected
        return node

    @property
    def operations(self) -> list[Node]:
        return Program.of(self.values).operations

    def program(self) -> Program:
        """A later op may hide a wrong value, but some rewrites need it to be the only user."""
        shows_all = self.chance(0.5)
        used = {one for node in self.operations for one in node.operands}
        return Program.of([one for one in self.values if shows_all or one not in used])


@quiet
def is_informative(result: Tensor) -> bool:
    """At least half of the elements are numbers that a wrong result would be likely to miss."""
    if not 0 < math.prod(result.shape) <= _MOST_ELEMENTS:
        return False
    tight = result.low == result.high
    if result.dtype.is_float:
        width = result.high - result.low
        tight |= np.isfinite(width) & (width <= 0.25 * np.abs(result.value) + 0.01)
    return bool(2 * np.count_nonzero(tight) >= tight.size)
