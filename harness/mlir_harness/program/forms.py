"""The ways in which a kernel's parameter can appear in IR. Each form writes and reads itself."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from mlir_harness.program.graph import Arguments, Node, Program, Value
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import DType
from mlir_reference.tensor import Tensor


class Inexpressible(Exception):
    """The toolchain's spelling of an op has no place for one of its arguments."""


class Writer(Protocol):
    """Collects one op."""

    name: str
    arguments: Arguments
    types: Sequence[ValueType]

    def operand(self, value: Value) -> None: ...
    def constant(self, numbers: Any, dtype: DType, kind: str = "tensor") -> None:
        """Adds a constant operand. A tensor has rank 1 or more unless `numbers` is an array."""

    def yielding(self, value: Value) -> None:
        """Adds a region that takes a position in the result and yields this value."""

    def attribute(self, name: str, text: str) -> None: ...
    def dense(self, name: str, tensor: Tensor, declared: ValueType) -> None: ...
    def region(self, program: Program, terminator: str) -> None: ...


class Reader(Protocol):
    """Hands out one op."""

    types: Sequence[ValueType]

    def operand(self) -> Value: ...
    def remaining(self) -> tuple[Value, ...]: ...
    def regions(self, may_capture: bool) -> tuple[tuple[Value, ...], list[Program]]:
        """The values that `remaining` gave and any from outside, and programs that take them."""

    def yielded(self) -> Value:
        """What the op's region yields, if that is the same for every position."""

    def attribute(self, name: str) -> Any:
        """As Python numbers, tuples, text or a `Tensor`. None if the op lacks it."""


class Form:
    inherent: str | None = None
    """An optional attribute. Any release verifies an attribute that it does not know, so a
    probe must also see this one printed as a property."""

    def write(self, op: Writer) -> None:
        """Some forms leave no trace of their own."""

    def read(self, op: Reader) -> Arguments:
        return {}

    def unsigned_values(self, node: Node) -> Collection[Value]:
        """The op's operands and results that this spelling gives an unsigned type."""
        return ()


@dataclass(frozen=True)
class Named(Form):
    """An op that has been renamed."""

    spelled: str

    def write(self, op: Writer) -> None:
        op.name = self.spelled


@dataclass(frozen=True)
class Operand(Form):
    name: str
    is_data: bool = True

    def write(self, op: Writer) -> None:
        op.operand(op.arguments[self.name])

    def read(self, op: Reader) -> Arguments:
        return {self.name: op.operand()}


@dataclass(frozen=True)
class Operands(Form):
    name: str
    is_data: bool = True

    def write(self, op: Writer) -> None:
        for value in op.arguments[self.name]:
            op.operand(value)

    def read(self, op: Reader) -> Arguments:
        return {self.name: op.remaining()}


@dataclass(frozen=True)
class ResultType(Form):
    name: str = "to"

    def read(self, op: Reader) -> Arguments:
        return {self.name: op.types[0].dtype}


@dataclass(frozen=True)
class Attribute(Form):
    """An integer of the given type, a boolean, or a dense array if the type is `array<...>`."""

    name: str
    type: str
    spelled: str | None = None

    def write(self, op: Writer) -> None:
        text = attribute_text(known(op, self.name), self.type)
        op.attribute(self.spelled or self.name, text)

    def read(self, op: Reader) -> Arguments:
        return present({self.name: op.attribute(self.spelled or self.name)})


@dataclass(frozen=True)
class OptionalAttribute(Attribute):
    @property
    def inherent(self) -> str:  # type: ignore[override]
        return self.spelled or self.name


@dataclass(frozen=True)
class Choice(Form):
    """One of some words: an enum attribute, or a string if `enum` is None."""

    name: str
    spelled: str
    words: Mapping[str, str]
    enum: str | None
    optional: bool = False

    @property
    def inherent(self) -> str | None:  # type: ignore[override]
        return self.spelled if self.optional else None

    def write(self, op: Writer) -> None:
        word = self.words[op.arguments[self.name]]
        op.attribute(self.spelled, f"#{self.enum}<{word}>" if self.enum else f'"{word}"')

    def read(self, op: Reader) -> Arguments:
        text = op.attribute(self.spelled) or ""
        word = text.rpartition("<")[2].rstrip(">")
        ours = {theirs: ours for ours, theirs in self.words.items()}
        return present({self.name: ours.get(word)})


def choices(
    name: str, spelled: str, words: Mapping[str, str], enum: str, optional: bool = False
) -> list[Form]:
    return [Choice(name, spelled, words, spelling, optional) for spelling in (enum, None)]


@dataclass(frozen=True)
class Absent(Form):
    """A parameter that a release lacks. The op then behaves as it does for `implied`."""

    name: str
    implied: Any

    def write(self, op: Writer) -> None:
        if op.arguments[self.name] != self.implied:
            raise Inexpressible(f"{op.name} has no {self.name} in this toolchain")


@dataclass(frozen=True)
class Constant(Form):
    """Numbers that are passed as a tensor: a constant, or any value of the program.

    `like` is their type, or names what they share it with: a parameter, or `result`.
    """

    name: str
    like: DType | str
    kind: str = "tensor"

    def dtype(self, op: Writer) -> DType:
        if isinstance(self.like, DType):
            return self.like
        dtype: DType = (op.types[0] if self.like == "result" else op.arguments[self.like]).dtype
        return dtype

    def write(self, op: Writer) -> None:
        given = op.arguments[self.name]
        if isinstance(given, Value):
            op.operand(given)
        else:
            op.constant(given, self.dtype(op), self.kind)

    def read(self, op: Reader) -> Arguments:
        return {self.name: folded(op.operand())}


def folded(value: Value) -> Any:
    """A constant operand's numbers, since other releases want them in an attribute."""
    if value.node.op.role != "constant":
        return value
    numbers = tuple(value.reference.value.ravel().tolist())
    return numbers[0] if len(numbers) == 1 and value.type.kind != "shape" else numbers


def known(op: Writer, name: str) -> Any:
    if isinstance(op.arguments[name], Value):
        raise Inexpressible(f"{op.name} takes no run-time {name} in this toolchain")
    return op.arguments[name]


def present(arguments: Arguments) -> Arguments:
    return {name: item for name, item in arguments.items() if item is not None}


def attribute_text(value: Any, type_: str) -> str:
    if type_ == "bool":
        return "true" if value else "false"
    if type_.startswith("array<"):
        numbers = ", ".join(map(str, np.ravel(value).tolist()))
        return f"{type_[:-1]}: {numbers}>" if numbers else type_
    return f"{value} : {type_}"


def number_text(number: float, dtype: DType) -> str:
    if not dtype.is_float:
        return f"{int(number)} : {dtype}"
    # Bits are the only way to write an infinity, and they lose nothing.
    bits = np.array(number, dtype.storage).view(f"u{dtype.storage.itemsize}")
    return f"0x{int(bits):X} : {dtype}"
