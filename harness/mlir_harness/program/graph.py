"""Values, the nodes that compute them, and whole programs.

A node holds the reference's result from the moment that it is made, so every program that exists
is legal and fully defined.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array, DType
from mlir_reference.errors import legal
from mlir_reference.tensor import Tensor

if TYPE_CHECKING:
    from mlir_harness.program.op import Op

Arguments = Mapping[str, Any]
"""An op's arguments by the names of its kernel's parameters. Values may sit inside tuples."""


@dataclass(frozen=True, eq=False)
class Node:
    op: "Op"
    arguments: Arguments
    results: tuple[Tensor, ...]
    types: tuple[ValueType, ...]

    @cached_property
    def operands(self) -> tuple["Value", ...]:
        return tuple(values_in(self.arguments.values()))

    @property
    def values(self) -> tuple["Value", ...]:
        return tuple(Value(self, index) for index in range(len(self.results)))


@dataclass(frozen=True)
class Value:
    node: Node
    index: int = 0

    @property
    def reference(self) -> Tensor:
        """Every answer that the specification allows for this value."""
        return self.node.results[self.index]

    @property
    def type(self) -> ValueType:
        return self.node.types[self.index]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.reference.shape

    @property
    def dtype(self) -> DType:
        return self.reference.dtype

    def declared(self, dynamic: Iterable[int] = (), encoding: str | None = None) -> "Value":
        """The same computation, declared with these dimensions dynamic and this encoding."""
        types = list(self.node.types)
        types[self.index] = replace(self.type.with_dynamic(self.shape, dynamic), encoding=encoding)
        return Value(replace(self.node, types=tuple(types)), self.index)

    def __repr__(self) -> str:
        return f"<{self.node.op.name}: {self.type}>"


def values_in(items: Iterable[Any]) -> Iterator[Value]:
    for item in items:
        if isinstance(item, Value):
            yield item
        elif isinstance(item, tuple):
            yield from values_in(item)


def substituted(item: Any, change: Callable[[Value], Any]) -> Any:
    if isinstance(item, Value):
        return change(item)
    if isinstance(item, tuple):
        return tuple(substituted(part, change) for part in item)
    return item


@dataclass(frozen=True, eq=False)
class Program:
    outputs: tuple[Value, ...]
    parameters: tuple[Value, ...]
    """The function's arguments, in order. Some may be unused."""

    @classmethod
    def of(cls, outputs: Sequence[Value]) -> "Program":
        nodes = _in_order(outputs)
        return cls(tuple(outputs), tuple(Value(node) for node in nodes if node.op.is_argument))

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        """Each node follows those that it uses."""
        return _in_order((*self.parameters, *self.outputs))

    @property
    def operations(self) -> list[Node]:
        """The nodes that compute something."""
        return [node for node in self.nodes if not node.op.is_leaf]

    @property
    def inputs(self) -> tuple[Array, ...]:
        return tuple(parameter.reference.to_array() for parameter in self.parameters)

    def __call__(self, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """The results on other inputs, as when it is the body of a loop."""
        pairs = zip(self.parameters, inputs, strict=False)
        fit = all(value.type.fits(one.shape) and value.dtype is one.dtype for value, one in pairs)
        legal(fit and len(inputs) == len(self.parameters), "the inputs must fit the region")
        given = {value.node: one for value, one in zip(self.parameters, inputs, strict=True)}

        def evaluated(node: Node, arguments: Arguments) -> Sequence[Value]:
            results = (given[node],) if node in given else node.op.evaluate(arguments)
            return Node(node.op, arguments, results, node.types).values

        return tuple(value.reference for value in self.rewritten(evaluated).outputs)

    @property
    def has_regions(self) -> bool:
        given = (item for node in self.nodes for item in node.arguments.values())
        return any(isinstance(item, Program) for item in given)

    def fingerprint(self) -> str:
        """Equal for programs that are the same in ops, types and data."""
        places = {node: place for place, node in enumerate(self.nodes)}

        def placed(value: Value) -> tuple[int, int]:
            return places[value.node], value.index

        digest = hashlib.sha256(repr(substituted(self.outputs, placed)).encode())
        for node in self.nodes:
            given = () if node.op.is_leaf else tuple(node.arguments.items())
            digest.update(repr((node.op, node.types, substituted(given, placed))).encode())
            digest.update(node.results[0].value.tobytes() if node.op.is_leaf else b"")
        return digest.hexdigest()

    def rewritten(self, rewrite: Callable[[Node, Arguments], Sequence[Value]]) -> "Program":
        """`rewrite` gets each node with its operands' replacements, and replaces its results."""
        replacements: dict[Node, Sequence[Value]] = {}

        def current(value: Value) -> Value:
            return replacements[value.node][value.index]

        for node in self.nodes:
            arguments = {name: substituted(item, current) for name, item in node.arguments.items()}
            replacements[node] = rewrite(node, arguments)
        parameters = (current(parameter) for parameter in self.parameters)
        return Program(
            tuple(map(current, self.outputs)),
            tuple(dict.fromkeys(value for value in parameters if value.node.op.is_argument)),
        )


def _in_order(values: Sequence[Value]) -> tuple[Node, ...]:
    # Not recursive: a chain may be longer than Python's stack.
    done: dict[Node, None] = {}
    pending = [(value.node, False) for value in reversed(values)]
    while pending:
        node, ready = pending.pop()
        if ready:
            done[node] = None
        elif node not in done:
            pending.append((node, True))
            pending.extend((operand.node, False) for operand in reversed(node.operands))
    return tuple(done)
