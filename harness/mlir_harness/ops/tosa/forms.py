"""Spellings that are particular to TOSA's ops."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from mlir_harness.program.forms import (
    Absent,
    Attribute,
    Constant,
    Form,
    Inexpressible,
    OptionalAttribute,
    Reader,
    Writer,
    choices,
    known,
    number_text,
)
from mlir_harness.program.graph import Arguments, Node, Value
from mlir_reference.dtypes import F32, I16, I32, I64, INDEX, DType

AXIS = [Attribute("axis", "i32"), Attribute("axis", "i64")]


class NoNanMode(Absent):
    def write(self, op: Writer) -> None:
        # The specification disregards the mode of an integer op.
        if op.arguments["x"].dtype.is_float:
            super().write(op)


NAN_MODE = [
    *choices(
        "nan_mode",
        "nan_mode",
        {"propagate": "PROPAGATE", "ignore": "IGNORE"},
        "tosa.nan_mode",
        optional=True,
    ),
    NoNanMode("nan_mode", "propagate"),
]


def flag(name: str) -> list[Form]:
    """A boolean that older releases lack."""
    return [OptionalAttribute(name, "bool"), Absent(name, False)]


class Together(Form):
    """Parts that changed their spelling in one commit."""

    def __init__(self, *forms: Form) -> None:
        self.forms = forms
        self.inherent = next(filter(None, (form.inherent for form in forms)), None)

    def write(self, op: Writer) -> None:
        for form in self.forms:
            form.write(op)

    def read(self, op: Reader) -> Arguments:
        return {name: item for form in self.forms for name, item in form.read(op).items()}


def shapes(*names: str) -> list[Form]:
    """Lists of sizes: `!tosa.shape` operands, or array attributes before those."""
    return [
        Together(*(Constant(name, INDEX, "shape") for name in names)),
        Together(*(Attribute(name, "array<i64>") for name in names)),
    ]


@dataclass(frozen=True)
class QuantizationInfo(Form):
    """The attribute that held zero points before they were operands."""

    mnemonic: str
    fields: Mapping[str, str]

    def is_needed(self, op: Writer) -> bool:
        return any(op.arguments[name] for name in self.fields)

    def write(self, op: Writer) -> None:
        points = {field: known(op, name) for name, field in self.fields.items()}
        if self.is_needed(op):
            body = ", ".join(f"{field} = {point}" for field, point in points.items())
            op.attribute("quantization_info", f"#tosa.{self.mnemonic}<{body}>")

    def read(self, op: Reader) -> Arguments:
        points = dict(re.findall(r"(\w+) = (-?\d+)", op.attribute("quantization_info") or ""))
        return {name: int(points.get(field, 0)) for name, field in self.fields.items()}


class Limits(Form):
    """clamp's limits, in the tensor's own type."""

    def write(self, op: Writer) -> None:
        dtype = op.arguments["x"].dtype
        op.attribute("min_val", number_text(op.arguments["low"], dtype))
        op.attribute("max_val", number_text(op.arguments["high"], dtype))

    def read(self, op: Reader) -> Arguments:
        return {"low": op.attribute("min_val"), "high": op.attribute("max_val")}


class SplitLimits(Form):
    """clamp's limits as an integer pair and a float pair, of which the type picks one."""

    def write(self, op: Writer) -> None:
        dtype = op.arguments["x"].dtype
        for end, name in (("min", "low"), ("max", "high")):
            limit = np.array(op.arguments[name]).astype(dtype.storage).item()
            op.attribute(f"{end}_int", number_text(0 if dtype.is_float else limit, I64))
            op.attribute(f"{end}_fp", number_text(limit, F32))

    def read(self, op: Reader) -> Arguments:
        dtype = op.types[0].dtype
        suffix = "fp" if dtype.is_float else "int"
        low, high = op.attribute(f"min_{suffix}"), op.attribute(f"max_{suffix}")
        if dtype.is_float:
            return {"low": low, "high": high}
        # These are i64 whatever the tensor's type is.
        low, high = (min(max(limit, dtype.min), dtype.max) for limit in (low, high))
        return {"low": low, "high": high}


class Multiplier(Constant):
    def dtype(self, op: Writer) -> DType:
        return I32 if op.arguments["scale32"] else I16


@dataclass(frozen=True)
class RescaleZeroPoint(Constant):
    """An unsigned side's zero point is stored as its bits, in a signless constant."""

    unsigned: str = ""

    def write(self, op: Writer) -> None:
        point, dtype = op.arguments[self.name], self.dtype(op)
        if isinstance(point, Value):
            op.operand(point)
        else:
            op.constant(point - (1 << dtype.bits) if point > dtype.max else point, dtype)

    def read(self, op: Reader) -> Arguments:
        point = op.operand()
        if point.node.op.role != "constant":
            return {self.name: point}
        number = point.reference.item()
        unsigned = op.attribute(self.unsigned)
        return {self.name: number % (1 << point.dtype.bits) if unsigned else number}


class UnsignedTypes(Form):
    """Before rescale had flags, the tensors' own types said which side is unsigned."""

    def unsigned_values(self, node: Node) -> Collection[Value]:
        sides = {"input_unsigned": node.arguments["x"], "output_unsigned": Value(node)}
        return [value for flag, value in sides.items() if node.arguments[flag]]


SIGNEDNESS = [
    Together(*(OptionalAttribute(f"{side}_unsigned", "bool") for side in ("input", "output"))),
    UnsignedTypes(),
]


class DoubleRound(Form):
    def write(self, op: Writer) -> None:
        if op.arguments["rounding"] == "inexact":
            raise Inexpressible(f"{op.name} has no inexact rounding in this toolchain")
        op.attribute("double_round", str(op.arguments["rounding"] == "double").lower())

    def read(self, op: Reader) -> Arguments:
        return {"rounding": "double" if op.attribute("double_round") else "single"}


ROUNDING = [
    *choices(
        "rounding",
        "rounding_mode",
        {"single": "SINGLE_ROUND", "double": "DOUBLE_ROUND", "inexact": "INEXACT_ROUND"},
        "tosa.rounding_mode",
    ),
    DoubleRound(),
]
