"""TOSA's ops whose results have the shape of their operands, after broadcasting."""

import functools

from mlir_harness.ops.legal_types import ALL, CASTS, FLOATS, INTEGERS, between, same
from mlir_harness.ops.tosa import forms as spelled
from mlir_harness.ops.tosa.forms import NAN_MODE, QuantizationInfo, Together
from mlir_harness.program.forms import (
    Attribute,
    Constant,
    Named,
    Operand,
    OptionalAttribute,
    ResultType,
)
from mlir_harness.program.op import Op, first_dimension
from mlir_reference import activation, binary, comparison, conversion, unary
from mlir_reference.dtypes import I1, I8, I16, I32, I48

_elementwise = functools.partial(Op, elementwise=True)

_X = [Operand("x")]
_XY = [Operand("x"), Operand("y")]
_FLOATS = same(*FLOATS)
_INTEGERS = same(*INTEGERS)
_NUMBERS = same(I32, *FLOATS)
_COMPARED = between((I32, *FLOATS), (I1,))

add = _elementwise("tosa.add", binary.add, _XY, _NUMBERS, rounds=True)
sub = _elementwise("tosa.sub", binary.sub, _XY, _NUMBERS, rounds=True)
mul = _elementwise(
    "tosa.mul",
    binary.mul,
    [
        *_XY,
        [Constant("shift", I8), Attribute("shift", "i8"), Attribute("shift", "i32")],
        ResultType(),
    ],
    (*_NUMBERS, (I8, I32), (I16, I32)),
    rounds=True,
)
intdiv = _elementwise(
    "tosa.intdiv",
    binary.intdiv,
    [[Named("tosa.intdiv"), Named("tosa.int_div"), Named("tosa.div")], *_XY],
    same(I32),
)
pow = _elementwise("tosa.pow", binary.pow, _XY, _FLOATS, rounds=True)
maximum = _elementwise("tosa.maximum", binary.maximum, [*_XY, NAN_MODE], _NUMBERS)
minimum = _elementwise("tosa.minimum", binary.minimum, [*_XY, NAN_MODE], _NUMBERS)
bitwise_and = _elementwise("tosa.bitwise_and", binary.bitwise_and, _XY, _INTEGERS)
bitwise_or = _elementwise("tosa.bitwise_or", binary.bitwise_or, _XY, _INTEGERS)
bitwise_xor = _elementwise("tosa.bitwise_xor", binary.bitwise_xor, _XY, _INTEGERS)
logical_and = _elementwise("tosa.logical_and", binary.logical_and, _XY, same(I1))
logical_or = _elementwise("tosa.logical_or", binary.logical_or, _XY, same(I1))
logical_xor = _elementwise("tosa.logical_xor", binary.logical_xor, _XY, same(I1))
logical_left_shift = _elementwise(
    "tosa.logical_left_shift", binary.logical_left_shift, _XY, _INTEGERS
)
logical_right_shift = _elementwise(
    "tosa.logical_right_shift", binary.logical_right_shift, _XY, _INTEGERS
)
arithmetic_right_shift = _elementwise(
    "tosa.arithmetic_right_shift",
    binary.arithmetic_right_shift,
    [*_XY, Attribute("round", "bool")],
    _INTEGERS,
)

equal = _elementwise("tosa.equal", comparison.equal, _XY, _COMPARED)
greater = _elementwise("tosa.greater", comparison.greater, _XY, _COMPARED)
greater_equal = _elementwise("tosa.greater_equal", comparison.greater_equal, _XY, _COMPARED)
select = _elementwise("tosa.select", comparison.select, [Operand("condition"), *_XY], same(*ALL))

abs = _elementwise("tosa.abs", unary.abs, _X, _NUMBERS)
bitwise_not = _elementwise("tosa.bitwise_not", unary.bitwise_not, _X, _INTEGERS)
logical_not = _elementwise("tosa.logical_not", unary.logical_not, _X, same(I1))
clz = _elementwise("tosa.clz", unary.clz, _X, same(I32))
ceil = _elementwise("tosa.ceil", unary.ceil, _X, _FLOATS)
floor = _elementwise("tosa.floor", unary.floor, _X, _FLOATS)
exp = _elementwise("tosa.exp", unary.exp, _X, _FLOATS, rounds=True)
log = _elementwise("tosa.log", unary.log, _X, _FLOATS, rounds=True)
reciprocal = _elementwise("tosa.reciprocal", unary.reciprocal, _X, _FLOATS, rounds=True)
rsqrt = _elementwise("tosa.rsqrt", unary.rsqrt, _X, _FLOATS, rounds=True)
sin = _elementwise("tosa.sin", unary.sin, _X, _FLOATS, rounds=True)
cos = _elementwise("tosa.cos", unary.cos, _X, _FLOATS, rounds=True)
negate = _elementwise(
    "tosa.negate",
    unary.negate,
    [
        *_X,
        [
            Together(Constant("input_zp", "x"), Constant("output_zp", "x")),
            Together(
                OptionalAttribute("input_zp", "i32", "input1_zp"),
                OptionalAttribute("output_zp", "i32"),
            ),
            QuantizationInfo("unary_quant", {"input_zp": "input_zp", "output_zp": "output_zp"}),
        ],
    ],
    same(*INTEGERS, *FLOATS),
)

erf = _elementwise("tosa.erf", activation.erf, _X, _FLOATS, rounds=True)
sigmoid = _elementwise("tosa.sigmoid", activation.sigmoid, _X, _FLOATS, rounds=True)
tanh = _elementwise("tosa.tanh", activation.tanh, _X, _FLOATS, rounds=True)
clamp = _elementwise(
    "tosa.clamp",
    activation.clamp,
    [*_X, [spelled.Limits(), spelled.SplitLimits()], NAN_MODE],
    same(I8, I16, *FLOATS),
    example={"low": 0, "high": 1},
)

cast = _elementwise("tosa.cast", conversion.cast, [*_X, ResultType()], CASTS, rounds=True)
table = _elementwise(
    "tosa.table",
    conversion.table,
    [*_X, Operand("entries", is_data=False)],
    ((I8, I8), (I16, I32)),
    example={"entries": (256,)},
)
rescale = _elementwise(
    "tosa.rescale",
    conversion.rescale,
    [
        *_X,
        [
            Together(spelled.Multiplier("multiplier", I32), Constant("shift", I8)),
            Together(Attribute("multiplier", "array<i32>"), Attribute("shift", "array<i8>")),
            Together(Attribute("multiplier", "array<i32>"), Attribute("shift", "array<i32>")),
        ],
        [
            Together(
                spelled.RescaleZeroPoint("input_zp", "x", unsigned="input_unsigned"),
                spelled.RescaleZeroPoint("output_zp", "result", unsigned="output_unsigned"),
            ),
            Together(Attribute("input_zp", "i32"), Attribute("output_zp", "i32")),
        ],
        spelled.ROUNDING,
        spelled.SIGNEDNESS,
        Attribute("scale32", "bool"),
        Attribute("per_channel", "bool"),
        ResultType(),
    ],
    between((*INTEGERS, I48), INTEGERS),
    example={"multiplier": 1 << 30, "shift": 30},
    dynamic=first_dimension,
)
