"""TOSA's ops that hold other programs."""

from mlir_harness.program.forms import Operand, Operands
from mlir_harness.program.op import no_dimensions
from mlir_harness.program.regions import RegionOp, Regions
from mlir_reference import control_flow

cond_if = RegionOp(
    "tosa.cond_if",
    control_flow.cond_if,
    [
        Operand("condition", is_data=False),
        Operands("inputs"),
        Regions(("then", "otherwise"), may_capture=True),
    ],
    dynamic=no_dimensions,
)
while_loop = RegionOp(
    "tosa.while_loop",
    control_flow.while_loop,
    [Operands("inputs"), Regions(("condition", "body"))],
    dynamic=no_dimensions,
)
