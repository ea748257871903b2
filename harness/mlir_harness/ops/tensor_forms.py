"""Spellings that are particular to the tensor dialect's ops."""

from dataclasses import dataclass

from mlir_harness.program.forms import Form, Reader, Writer, attribute_text, folded
from mlir_harness.program.graph import Arguments, Value
from mlir_reference.dtypes import INDEX
from mlir_reference.errors import NotModelled

# How MLIR marks an entry of a static list whose value is an operand.
DYNAMIC = -(1 << 63)


def write_index(op: Writer, index: int | Value) -> None:
    if isinstance(index, Value):
        op.operand(index)
    else:
        op.constant(index, INDEX, "scalar")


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
        sizes = [
            (size, isinstance(size, Value) or axis in op.types[0].dynamic)
            for axis, size in enumerate(op.arguments["shape"])
        ]
        static = [DYNAMIC if is_operand else size for size, is_operand in sizes]
        op.attribute(self.inherent, attribute_text(static, "array<i64>"))
        for size, is_operand in sizes:
            if is_operand:
                write_index(op, size)

    def read(self, op: Reader) -> Arguments:
        static = op.attribute(self.inherent)
        return {"shape": tuple(op.operand() if size == DYNAMIC else size for size in static)}
