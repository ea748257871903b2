"""Where a program's data comes from: arguments and constants."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mlir_harness.program.forms import Form, Reader, Writer, number_text
from mlir_harness.program.graph import Arguments, Node, Value
from mlir_harness.program.op import Op
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import INDEX, DType
from mlir_reference.errors import NotModelled
from mlir_reference.tensor import Tensor


@dataclass(frozen=True)
class Contents(Form):
    spelled: str

    def write(self, op: Writer) -> None:
        contents, declared = op.arguments["contents"], op.types[0]
        if declared.kind == "scalar":
            op.attribute(self.spelled, number_text(contents.item(), declared.dtype))
        else:
            op.dense(self.spelled, contents, declared)

    def read(self, op: Reader) -> Arguments:
        contents = op.attribute(self.spelled)
        if isinstance(contents, str):
            raise NotModelled("a constant that is not dense")
        if not isinstance(contents, Tensor):
            contents = Tensor.exactly(np.array(contents), op.types[0].dtype)
        return {"contents": contents}


def _given(contents: Tensor) -> Tensor:
    return contents


_VALUES = [[Contents("values"), Contents("value")]]

ARGUMENT = Op("argument", _given, [], role="argument")
TOSA_CONST = Op("tosa.const", _given, _VALUES, role="constant")
CONST_SHAPE = Op("tosa.const_shape", _given, _VALUES, role="constant", result_kind="shape")
ARITH_CONSTANT = Op("arith.constant", _given, [Contents("value")], role="constant")

CONSTANT_OF_KIND = {"tensor": TOSA_CONST, "shape": CONST_SHAPE, "scalar": ARITH_CONSTANT}


def leaf(op: Op, contents: Tensor, declared: ValueType) -> Value:
    return Value(Node(op, {"contents": contents}, (contents,), (declared,)))


def constant_like(contents: Tensor, declared: ValueType) -> Value:
    """A constant has a static shape, whatever it stands in for."""
    beyond_tosa = declared.kind == "tensor" and (0 in contents.shape or contents.dtype is INDEX)
    op = ARITH_CONSTANT if beyond_tosa else CONSTANT_OF_KIND[declared.kind]
    return leaf(op, contents, replace(declared, shape=contents.shape))


def argument(
    array: ArrayLike,
    dtype: DType | None = None,
    *,
    dynamic: Iterable[int] = (),
    encoding: str | None = None,
    scalar: bool = False,
) -> Value:
    """An argument of the program's function, with the data that it is called on."""
    contents = Tensor.exactly(np.asarray(array), dtype)
    declared = ValueType(contents.dtype, (), encoding, "scalar" if scalar else "tensor")
    return leaf(ARGUMENT, contents, declared.with_dynamic(contents.shape, dynamic))


def constant(
    array: ArrayLike,
    dtype: DType | None = None,
    *,
    encoding: str | None = None,
    scalar: bool = False,
) -> Value:
    given = argument(array, dtype, encoding=encoding, scalar=scalar)
    return constant_like(given.reference, given.type)
