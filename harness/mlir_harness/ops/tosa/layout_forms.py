"""The spellings of TOSA's pad."""

from dataclasses import dataclass

import numpy as np

from mlir_harness.ops.tosa.forms import QuantizationInfo
from mlir_harness.program.forms import Constant, Form, Inexpressible, Reader, Writer, folded
from mlir_harness.program.graph import Arguments, Value
from mlir_reference.dtypes import I32, INDEX

_ZERO_POINT = QuantizationInfo("pad_quant", {"value": "input_zp"})


@dataclass(frozen=True)
class Shaped(Constant):
    """A constant that must have this shape."""

    shape: tuple[int, ...] = ()

    def write(self, op: Writer) -> None:
        given = op.arguments[self.name]
        if not isinstance(given, Value):
            op.constant(np.reshape(given, self.shape), self.dtype(op))
        elif len(given.shape) == len(self.shape) and given.type.kind == "tensor":
            op.operand(given)
        else:
            raise Inexpressible(f"{op.name} takes no {given.type} as {self.name} in this toolchain")


class PadValue(Shaped):
    """Where it is optional, the default is the input's zero point."""

    def read(self, op: Reader) -> Arguments:
        if given := op.remaining():
            return {self.name: folded(given[0])}
        return {self.name: op.attribute("input_zp") or _ZERO_POINT.read(op)[self.name]}


PADDING: list[Form] = [
    Constant("padding", INDEX, "shape"),
    Shaped("padding", I32, shape=(-1, 2)),
    Shaped("padding", I32, shape=(-1,)),
]
PAD_VALUE: list[Form] = [PadValue("value", "x", shape=shape) for shape in ((1,), ())]
