"""Spellings that are particular to TOSA's pools and convolutions."""

from mlir_harness.ops.tosa.forms import QuantizationInfo, Together
from mlir_harness.program.forms import (
    Constant,
    Form,
    Inexpressible,
    OptionalAttribute,
    Reader,
    Writer,
    attribute_text,
    present,
)
from mlir_harness.program.graph import Arguments
from mlir_reference.accumulators import usual_accumulator
from mlir_reference.dtypes import DType
from mlir_reference.errors import NotModelled


class AccumulatorType(Form):
    inherent = "acc_type"

    def write(self, op: Writer) -> None:
        op.attribute("acc_type", _accumulator(op).name)

    def read(self, op: Reader) -> Arguments:
        dtype = op.attribute("acc_type")
        if isinstance(dtype, str):
            raise NotModelled(f"an accumulator of {dtype}")
        return present({"acc_type": dtype})


class UsualAccumulator(Form):
    """Before there was an attribute for it."""

    def write(self, op: Writer) -> None:
        if _accumulator(op) is not usual_accumulator(op.types[0].dtype):
            raise Inexpressible(f"{op.name} has no acc_type in this toolchain")


def _accumulator(op: Writer) -> DType:
    return op.arguments["acc_type"] or usual_accumulator(op.types[0].dtype)


ACC_TYPE = [AccumulatorType(), UsualAccumulator()]


class RequiredQuantizationInfo(QuantizationInfo):
    """A convolution of integers had to have it, even for zero points of 0."""

    def is_needed(self, op: Writer) -> bool:
        return not op.arguments["x"].dtype.is_float


def zero_points(older: type[QuantizationInfo], mnemonic: str, **like: str) -> list[Form]:
    """Each keyword is a zero point, and names the operand whose type it has."""
    return [
        Together(*(Constant(name, operand) for name, operand in like.items())),
        Together(*(OptionalAttribute(name, "i32") for name in like)),
        older(mnemonic, {name: name for name in like}),
    ]


class OutShape(Form):
    """transpose_conv2d once repeated its result's shape."""

    def write(self, op: Writer) -> None:
        sizes = [-1 if size is None else size for size in op.types[0].shape or [None] * 4]
        op.attribute("out_shape", attribute_text(sizes, "array<i64>"))
