"""TOSA's ops that only move elements."""

from collections.abc import Collection

from mlir_harness.ops.legal_types import ALL, FLOATS, FP8, same
from mlir_harness.ops.tosa.forms import AXIS, shapes
from mlir_harness.ops.tosa.layout_forms import PAD_VALUE, PADDING
from mlir_harness.program.forms import Attribute, Constant, Operand, Operands
from mlir_harness.program.graph import Arguments
from mlir_harness.program.op import Op, first_dimension
from mlir_reference import indexing, layout
from mlir_reference.dtypes import I8, I16, I32, INDEX
from mlir_reference.rules import listed

_MOVED = same(*ALL, *FP8)
# A probe gives every operand the first type, and indices are i32.
_INDEXED = same(I32, I8, I16, *FLOATS, *FP8)
_INDICES = Operand("indices", is_data=False)


def _open_ended(arguments: Arguments) -> Collection[int]:
    return [axis for axis, size in enumerate(arguments["size"]) if size == -1]


def _cycle_of_the_first(arguments: Arguments) -> Collection[int]:
    """The same axes are hidden in the operand and the result, so they must map to each other."""
    cycle = [0]
    while arguments["perms"] and (axis := listed(arguments["perms"])[cycle[-1]]):
        cycle.append(axis)
    return cycle


concat = Op(
    "tosa.concat",
    layout.concat,
    [Operands("inputs"), AXIS],
    _MOVED,
    example={"axis": 0},
    dynamic=lambda arguments: (arguments["axis"], -1),
)
identity = Op("tosa.identity", layout.identity, [Operand("x")], _MOVED, elementwise=True)
pad = Op(
    "tosa.pad",
    layout.pad,
    [Operand("x"), PADDING, PAD_VALUE],
    _MOVED,
    example={"padding": (1, 1), "value": 1},
)
reshape = Op(
    "tosa.reshape",
    layout.reshape,
    [
        Operand("x"),
        [Constant("shape", INDEX, "shape"), Attribute("shape", "array<i64>", "new_shape")],
    ],
    _MOVED,
    example={"shape": (1, 2)},
    dynamic=first_dimension,
)
reverse = Op("tosa.reverse", layout.reverse, [Operand("x"), AXIS], _MOVED, example={"axis": 0})
slice = Op(
    "tosa.slice",
    layout.slice,
    [Operand("x"), shapes("start", "size")],
    _MOVED,
    example={"start": (0,), "size": (1,)},
    dynamic=_open_ended,
)
tile = Op(
    "tosa.tile",
    layout.tile,
    [Operand("x"), shapes("multiples")],
    _MOVED,
    example={"multiples": (2,)},
    dynamic=first_dimension,
)
transpose = Op(
    "tosa.transpose",
    layout.transpose,
    [Operand("x"), [Attribute("perms", "array<i32>"), Constant("perms", I32)]],
    _MOVED,
    example={"x": (2, 2), "perms": (1, 0)},
    dynamic=_cycle_of_the_first,
)
gather = Op(
    "tosa.gather",
    indexing.gather,
    [Operand("x"), _INDICES],
    _INDEXED,
    example={"x": (1, 2, 1), "indices": (1, 1)},
)
scatter = Op(
    "tosa.scatter",
    indexing.scatter,
    [Operand("x"), _INDICES, Operand("updates")],
    _INDEXED,
    example={"x": (1, 2, 1), "indices": (1, 1), "updates": (1, 1, 1)},
)
