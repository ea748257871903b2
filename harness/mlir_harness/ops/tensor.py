"""The tensor dialect's ops."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mlir_harness.ops.slice_forms import SEGMENTS, Margins, Window, Yielded
from mlir_harness.ops.tensor_forms import (
    DynamicSizes,
    Indices,
    OutputShape,
    Reassociation,
    Size,
    StaticShape,
    run_time,
)
from mlir_harness.program.forms import Attribute, Constant, Operand, Operands, ResultType
from mlir_harness.program.graph import Arguments
from mlir_harness.program.leaves import constant
from mlir_harness.program.op import Op, no_dimensions
from mlir_harness.program.types import ValueType
from mlir_reference import layout, slices, tensor_dialect
from mlir_reference.dtypes import I32, INDEX


def _hiding(declared: ValueType, sizes: Sequence[Size]) -> ValueType:
    hidden = run_time(sizes)
    shape = (None if axis in hidden else n for axis, n in enumerate(declared.shape or ()))
    return replace(declared, shape=tuple(shape))


def _of_the_shape(arguments: Arguments, declared: ValueType) -> ValueType:
    return _hiding(declared, arguments["shape"])


def _of_the_slice(arguments: Arguments, declared: ValueType) -> ValueType:
    sizes = enumerate(arguments["sizes"])
    return _hiding(declared, [size for axis, size in sizes if axis not in arguments["dropped"]])


def _of_the_destination(arguments: Arguments, _: ValueType) -> ValueType:
    declared: ValueType = arguments["destination"].type
    return declared


def _first_group(arguments: Arguments) -> Collection[int]:
    return (0,) if arguments["groups"] else ()


cast = Op("tensor.cast", layout.identity, [Operand("x")])
extract = Op(
    "tensor.extract",
    tensor_dialect.extract,
    [Operand("x"), Indices("indices")],
    result_kind="scalar",
)
from_elements = Op(
    "tensor.from_elements",
    tensor_dialect.from_elements,
    [Operands("elements"), StaticShape()],
    dynamic=no_dimensions,
)
collapse_shape = Op(
    "tensor.collapse_shape",
    tensor_dialect.collapse_shape,
    [Operand("x"), Reassociation()],
    dynamic=_first_group,
)
expand_shape = Op(
    "tensor.expand_shape",
    tensor_dialect.expand_shape,
    [Operand("x"), Reassociation(), [OutputShape(), StaticShape()]],
    example={"x": (2,), "groups": ((0, 1),), "shape": (2, 1)},
    dynamic=_first_group,
    declares=_of_the_shape,
)
reshape = Op("tensor.reshape", tensor_dialect.reshape, [Operand("x"), Constant("shape", I32)])
dim = Op(
    "tensor.dim",
    tensor_dialect.dim,
    [Operand("x"), Constant("axis", INDEX, "scalar")],
    result_kind="scalar",
)
empty = Op(
    "tensor.empty", tensor_dialect.empty, [DynamicSizes(), ResultType()], declares=_of_the_shape
)
splat = Op(
    "tensor.splat",
    tensor_dialect.splat,
    [Operand("element"), DynamicSizes()],
    declares=_of_the_shape,
)
insert = Op(
    "tensor.insert",
    tensor_dialect.insert,
    [Operand("element"), Operand("destination"), Indices("indices")],
    declares=_of_the_destination,
)
concat = Op(
    "tensor.concat",
    tensor_dialect.concat,
    [Operands("inputs"), Attribute("axis", "i64", "dim")],
    dynamic=lambda arguments: (arguments["axis"], -1),
)
pad = Op(
    "tensor.pad",
    tensor_dialect.pad,
    [Operand("x"), [Margins(name) for name in SEGMENTS], Yielded("value")],
    example={"low": (1,), "high": (1,), "value": constant(0, I32, scalar=True)},
)
extract_slice = Op(
    "tensor.extract_slice",
    slices.extract_slice,
    [Operand("x"), [Window(name, inserts=False) for name in SEGMENTS]],
    example={"offsets": (0,), "sizes": (1,)},
    declares=_of_the_slice,
)
insert_slice = Op(
    "tensor.insert_slice",
    slices.insert_slice,
    [Operand("x"), Operand("destination"), [Window(name, inserts=True) for name in SEGMENTS]],
    example={"offsets": (0,), "sizes": (2,)},
    declares=_of_the_destination,
)
