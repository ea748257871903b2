"""Spellings that are particular to the tensor dialect's ops."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mlir_harness.program.forms import Form, Reader, Writer, attribute_text, folded
from mlir_harness.program.graph import Arguments, Value
from mlir_reference.dtypes import INDEX
from mlir_reference.errors import NotModelled

# How MLIR marks an entry of a static list whose value is an operand.
DYNAMIC = -(1 << 63)

Size = int | Value


def run_time(sizes: Sequence[Size]) -> list[int]:
    return [axis for axis, size in enumerate(sizes) if isinstance(size, Value)]


def write_index(op: Writer, index: Size) -> None:
    if isinstance(index, Value):
        op.operand(index)
    else:
        op.constant(index, INDEX, "scalar")


def write_mixed(op: Writer, name: str, sizes: Sequence[Size], operands: Collection[int]) -> int:
    """A list whose entries at those places are operands. Returns how many are."""
    static = []
    for place, size in enumerate(sizes):
        if place in operands:
            write_index(op, size)
            static.append(DYNAMIC)
        else:
            static.append(int(size.reference.item()) if isinstance(size, Value) else size)
    op.attribute(name, attribute_text(static, "array<i64>"))
    return len(operands)


def read_mixed(op: Reader, name: str) -> tuple[Size, ...]:
    return tuple(op.operand() if size == DYNAMIC else size for size in op.attribute(name))


class DynamicSizes(Form):
    """The result's type has the static sizes, and the others are operands."""

    def write(self, op: Writer) -> None:
        for axis in sorted(op.types[0].dynamic):
            write_index(op, op.arguments["shape"][axis])

    def read(self, op: Reader) -> Arguments:
        shape = op.types[0].shape or ()
        return {"shape": tuple(op.operand() if size is None else size for size in shape)}


@dataclass(frozen=True)
class Indices(Form):
    name: str

    def write(self, op: Writer) -> None:
        for index in op.arguments[self.name]:
            write_index(op, index)

    def read(self, op: Reader) -> Arguments:
        return {self.name: tuple(map(folded, op.remaining()))}


class StaticShape(Form):
    """The shape is that of the result's type."""

    def read(self, op: Reader) -> Arguments:
        if op.types[0].dynamic:
            raise NotModelled("a dynamic expand_shape with no output_shape")
        return {"shape": op.types[0].shape}


class Reassociation(Form):
    def write(self, op: Writer) -> None:
        op.attribute("reassociation", str([list(group) for group in op.arguments["groups"]]))

    def read(self, op: Reader) -> Arguments:
        return {"groups": op.attribute("reassociation")}


class OutputShape(Form):
    inherent = "static_output_shape"

    def write(self, op: Writer) -> None:
        sizes = op.arguments["shape"]
        write_mixed(op, self.inherent, sizes, {*run_time(sizes), *op.types[0].dynamic})

    def read(self, op: Reader) -> Arguments:
        return {"shape": read_mixed(op, self.inherent)}
