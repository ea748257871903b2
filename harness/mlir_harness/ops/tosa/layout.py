"""TOSA's ops that only move elements."""

from mlir_harness.ops.legal_types import ALL, same
from mlir_harness.ops.tosa.forms import AXIS
from mlir_harness.program.forms import (
    Operand,
    Operands,
)
from mlir_harness.program.op import Op
from mlir_reference import layout

concat = Op(
    "tosa.concat",
    layout.concat,
    [Operands("inputs"), AXIS],
    same(*ALL),
    example={"axis": 0},
    dynamic=lambda arguments: (arguments["axis"], -1),
)
identity = Op("tosa.identity", layout.identity, [Operand("x")], same(*ALL), elementwise=True)
