"""Spellings of the tensor ops that mix numbers with operands: the slices, and pad."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mlir_harness.ops.tensor_forms import Size, read_mixed, run_time, write_mixed
from mlir_harness.program.forms import Form, Operand, Reader, Writer, attribute_text
from mlir_harness.program.graph import Arguments, Value
from mlir_reference.errors import IllegalProgram

SEGMENTS = ("operandSegmentSizes", "operand_segment_sizes")


def _write_lists(
    op: Writer, segments: str, tensors: int, **lists: tuple[Sequence[Size], Collection[int]]
) -> None:
    counts = [write_mixed(op, f"static_{name}", *entry) for name, entry in lists.items()]
    op.attribute(segments, attribute_text([1] * tensors + counts, "array<i32>"))


def _kept_axes(sizes: Sequence[Size], shape: Sequence[int | None]) -> tuple[int, ...]:
    """The axes of a slice that a tensor of this shape has. The others must have a static 1."""
    for kept in itertools.combinations(range(len(sizes)), len(shape)):
        wanted = dict(zip(kept, shape, strict=True))
        numbers = (size.reference.item() if isinstance(size, Value) else size for size in sizes)
        if all(
            wanted[axis] in (None, number) if axis in wanted else sizes[axis] == 1
            for axis, number in enumerate(numbers)
        ):
            return kept
    raise IllegalProgram(f"a slice of sizes {sizes} cannot have the shape {shape}")


@dataclass(frozen=True)
class Window(Form):
    """Offsets, sizes and strides. A size is an operand just where the slice's type is dynamic."""

    segments: str
    inserts: bool

    def write(self, op: Writer) -> None:
        offsets, sizes = op.arguments["offsets"], op.arguments["sizes"]
        strides = op.arguments["strides"] or (1,) * len(sizes)
        if self.inserts:
            declared, kept = op.arguments["x"].type, _kept_axes(sizes, op.arguments["x"].shape)
        else:
            declared = op.types[0]
            kept = tuple(axis for axis in range(len(sizes)) if axis not in op.arguments["dropped"])
        _write_lists(
            op,
            self.segments,
            1 + self.inserts,
            offsets=(offsets, run_time(offsets)),
            sizes=(sizes, [kept[axis] for axis in declared.dynamic]),
            strides=(strides, run_time(strides)),
        )

    def read(self, op: Reader) -> Arguments:
        found = {name: read_mixed(op, f"static_{name}") for name in ("offsets", "sizes", "strides")}
        if self.inserts:
            return found
        kept = _kept_axes(found["sizes"], op.types[0].shape or ())
        dropped = tuple(axis for axis in range(len(found["sizes"])) if axis not in kept)
        return {**found, "dropped": dropped}


@dataclass(frozen=True)
class Margins(Form):
    segments: str

    def write(self, op: Writer) -> None:
        low, high = op.arguments["low"], op.arguments["high"]
        # The result may be dynamic only where the source or a margin is.
        unexplained = op.types[0].dynamic - op.arguments["x"].type.dynamic - {*run_time(low)}
        hidden = {*run_time(high), *unexplained}
        _write_lists(op, self.segments, 1, low=(low, run_time(low)), high=(high, hidden))

    def read(self, op: Reader) -> Arguments:
        return {name: read_mixed(op, f"static_{name}") for name in ("low", "high")}


class Yielded(Operand):
    """A scalar that the op's region gives for every position."""

    def write(self, op: Writer) -> None:
        op.yielding(op.arguments[self.name])

    def read(self, op: Reader) -> Arguments:
        return {self.name: op.yielded()}
