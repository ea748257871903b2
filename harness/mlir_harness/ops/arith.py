"""The arith dialect's ops."""

from dataclasses import replace

from mlir_harness.program.forms import Operand, ResultType
from mlir_harness.program.op import Op
from mlir_reference import arith_dialect

index_cast = Op(
    "arith.index_cast",
    arith_dialect.index_cast,
    [Operand("x"), ResultType()],
    elementwise=True,
    declares=lambda arguments, _: replace(arguments["x"].type, dtype=arguments["to"]),
)
