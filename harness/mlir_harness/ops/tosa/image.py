"""TOSA's resize."""

from mlir_harness.ops.legal_types import FLOATS, same
from mlir_harness.ops.tosa import forms as spelled
from mlir_harness.program.forms import (
    Operand,
    ResultType,
    choices,
)
from mlir_harness.program.op import Op, first_dimension
from mlir_reference import image
from mlir_reference.dtypes import I8, I16, I32, I48

resize = Op(
    "tosa.resize",
    image.resize,
    [
        Operand("x"),
        spelled.shapes("scale", "offset", "border"),
        choices(
            "mode",
            "mode",
            {"nearest": "NEAREST_NEIGHBOR", "bilinear": "BILINEAR"},
            "tosa.resize_mode",
        ),
        ResultType(),
    ],
    (*same(I8, I16, *FLOATS), (I8, I32), (I16, I48)),
    example={"x": (1, 2, 2, 1), "mode": "nearest", "scale": (2, 1, 2, 1)},
    dynamic=first_dimension,
    rounds=True,
)
