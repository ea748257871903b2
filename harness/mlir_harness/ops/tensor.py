"""The tensor dialect's ops."""

from collections.abc import Collection

from mlir_harness.ops.tensor_forms import Indices, OutputShape, Reassociation, StaticShape
from mlir_harness.program.forms import Operand, Operands
from mlir_harness.program.graph import Arguments
from mlir_harness.program.op import Op, no_dimensions
from mlir_reference import layout, tensor_dialect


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
)
