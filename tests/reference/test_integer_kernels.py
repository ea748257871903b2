from functools import partial

import numpy as np
import pytest

from mlir_reference import activation, binary, comparison, conversion, unary
from mlir_reference.dtypes import F32, I1, I8, I16, I32, I48, I64, UI8, UI32
from mlir_reference.errors import IllegalProgram, UndefinedInput
from mlir_reference.tensor import Tensor

MIN, MAX = I32.min, I32.max


def run(kernel, dtype, operands):
    return kernel(*(Tensor.exactly(operand, dtype) for operand in operands))


def rescale(to, multiplier, shift, **options):
    return partial(conversion.rescale, to=to, multiplier=multiplier, shift=shift, **options)


@pytest.mark.parametrize(
    ("kernel", "dtype", "operands", "expected"),
    [
        (binary.add, I32, ([[1], [2]], [[10, 20]]), [[11, 21], [12, 22]]),
        (binary.add, I64, (I64.max - 1, 1), I64.max),
        (binary.sub, I32, (-1, MAX), MIN),
        (binary.mul, I8, (-128, -128), 16384),
        (binary.mul, I32, ([65536, MAX], [65536, 2]), [0, -2]),
        (binary.mul, UI32, (UI32.max, UI32.max), 1),
        (partial(binary.mul, shift=1), I32, ([3, -3], [1]), [2, -1]),
        (binary.intdiv, I32, ([7, -7, 7, -7], [2, 2, -2, -2]), [3, -3, -3, 3]),
        (binary.intdiv, I64, (I64.min, 2), -(2**62)),
        (binary.maximum, I32, ([-1, 5], [1]), [1, 5]),
        (binary.minimum, I32, ([-1, 5], [1]), [-1, 1]),
        (binary.bitwise_and, I8, (-4, 7), 4),
        (binary.bitwise_or, I8, (-4, 6), -2),
        (binary.bitwise_xor, I8, (-4, 7), -5),
        (binary.logical_and, I1, ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 0, 0, 1]),
        (binary.logical_or, I1, ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 1, 1, 1]),
        (binary.logical_xor, I1, ([0, 0, 1, 1], [0, 1, 0, 1]), [0, 1, 1, 0]),
        (binary.logical_left_shift, I8, ([3, 2], [7]), [-128, 0]),
        (binary.logical_right_shift, I8, ([-1], [0, 1, 7]), [-1, 127, 1]),
        (binary.logical_right_shift, I64, (-1, 1), I64.max),
        (binary.arithmetic_right_shift, I8, ([-3, 3], [1]), [-2, 1]),
        (
            partial(binary.arithmetic_right_shift, round=True),
            I8,
            ([-3, 3, 127, 5], [1, 1, 1, 0]),
            [-1, 2, 64, 5],
        ),
        (comparison.equal, I32, ([-1, 0, 1], [0]), [0, 1, 0]),
        (comparison.greater, I32, ([-1, 0, 1], [0]), [0, 0, 1]),
        (comparison.greater_equal, I32, ([-1, 0, 1], [0]), [0, 1, 1]),
        (unary.abs, I32, ([-MAX, 3],), [MAX, 3]),
        (unary.negate, I16, ([-32768, 1],), [32767, -1]),
        (partial(unary.negate, input_zp=10, output_zp=-5), I8, ([12, -128],), [-7, 127]),
        (unary.bitwise_not, I8, ([0, 127],), [-1, -128]),
        (unary.logical_not, I1, ([0, 1],), [1, 0]),
        (unary.clz, I32, ([0, 1, 255, 256, MAX, -1],), [32, 31, 24, 23, 1, 0]),
        (unary.clz, I64, (2**62 - 1,), 2),
        (partial(activation.clamp, low=-2, high=3), I8, ([-3, 0, 4],), [-2, 0, 3]),
        (partial(conversion.cast, to=I8), I32, ([257, 128, -129],), [1, -128, 127]),
        (partial(conversion.cast, to=I1), I32, ([256, 0, -1],), [1, 0, 1]),
        (partial(conversion.cast, to=I8), I1, ([0, 1],), [0, 1]),
        (partial(conversion.cast, to=I8), F32, ([0.5, 1.5, -2.5, 300],), [0, 2, -2, 127]),
        (partial(conversion.cast, to=I64), F32, ([np.inf, -1e30],), [I64.max, I64.min]),
        (conversion.table, I8, ([-128, 127], range(127, -129, -1)), [127, -128]),
        (conversion.table, I16, ([-32768, 1, 32767], range(0, 1026, 2)), [0, 65538, 131070]),
        (rescale(I8, 2**30, 31), I32, ([1, -1, 3, 999],), [1, 0, 2, 127]),
        (rescale(I8, 2**30, 32), I32, ([1, -2],), [0, 0]),
        (rescale(I8, 2**30, 32, rounding="double"), I32, ([1, -2],), [1, -1]),
        (rescale(I32, 3, 20, scale32=False), I48, (2**40,), 3 * 2**20),
        (rescale(I16, [1024, 2048], [10, 10], per_channel=True), I8, ([[5, 5]],), [[5, 10]]),
        (rescale(I16, 1024, 10, input_zp=200, input_unsigned=True), I8, ([-1, 0],), [55, -200]),
        (rescale(I16, 1024, 10, input_zp=200), UI8, ([255, 0],), [55, -200]),
        (rescale(I8, 1024, 10, output_unsigned=True), I16, ([-5, 200, 300],), [0, -56, -1]),
    ],
)
def test_worked_example(kernel, dtype, operands, expected):
    result = run(kernel, dtype, operands)
    assert result.value.tolist() == expected
    assert result.is_exact


def test_inexact_rounding_lets_only_ties_go_either_way():
    result = run(rescale(I8, 2**30, 31, rounding="inexact"), I32, ([3, 4, -3],))
    assert (result.low.tolist(), result.high.tolist()) == ([1, 2, -2], [2, 2, -1])


@pytest.mark.parametrize(
    ("kernel", "dtype", "operands", "message"),
    [
        (binary.add, I32, (MAX, 1), "overflow i32, got 2147483648"),
        (binary.sub, I64, (I64.min, 1), "overflow i64"),
        (unary.abs, I32, (MIN,), "overflow"),
        (unary.negate, I32, (MIN,), "overflow"),
        (binary.intdiv, I32, ([1, 2], [1, 0]), "divisor must not be 0, got 2 and 0"),
        (binary.intdiv, I32, (MIN, -1), "overflow"),
        (partial(binary.mul, shift=64), I32, (1, 1), "0 to 63, got 64"),
        (partial(binary.mul, shift=1), I8, (1, 1), "must be 0 for i8"),
        (partial(binary.mul, shift=1), I32, (MAX, 4), "overflow"),
        (partial(binary.mul, shift=63), I32, (MIN, MIN), "64 bits"),
        (binary.logical_left_shift, I8, (1, 8), "0 to 7, got 8"),
        (binary.arithmetic_right_shift, I16, (1, -1), "0 to 15, got -1"),
        (conversion.table, I8, (0, [0] * 255), "256 entries"),
        (conversion.table, I16, (-32768, [-32768] + [0] * 512), "differ by"),
        (rescale(I8, -1, 10), I8, (0,), "negative"),
        (rescale(I8, 1, 1), I8, (0,), "2 to 62"),
        (rescale(I8, 1, 4), I8, (8,), "got 8 and 4"),
        (rescale(I8, 32767, 2, scale32=False), I32, (MAX,), "overflow i32"),
    ],
)
def test_undefined_input(kernel, dtype, operands, message):
    with pytest.raises(UndefinedInput, match=message):
        run(kernel, dtype, operands)


def test_a_steep_table_segment_matters_only_when_used():
    assert run(conversion.table, I16, (0, [-32768] + [0] * 512)).item() == 0


def test_a_precondition_must_hold_over_the_whole_interval():
    divisor = Tensor.exactly(1, I32).union(Tensor.exactly(-1, I32))
    with pytest.raises(UndefinedInput, match="divisor"):
        binary.intdiv(Tensor.exactly(6, I32), divisor)


@pytest.mark.parametrize(
    ("kernel", "dtype", "operands", "message"),
    [
        (binary.add, I32, (1, [1]), "same rank"),
        (binary.add, I32, ([1, 2], [1, 2, 3]), "size 1"),
        (unary.abs, I32, ([],), "may be 0"),
        (binary.bitwise_and, F32, (1, 1), "integers, got f32"),
        (binary.logical_and, I8, (1, 1), "i1, got i8"),
        (unary.exp, I8, (1,), "floats, got i8"),
        (comparison.select, I8, (1, 1, 1), "condition"),
        (lambda x: binary.add(x, conversion.cast(x, I16)), I8, (1,), "same element type"),
        (partial(binary.maximum, nan_mode="skip"), F32, (1, 1), "'skip'"),
        (partial(unary.negate, input_zp=1), I16, (1,), "must be 0 for i16"),
        (partial(activation.clamp, low=1, high=0), I8, (1,), "low <= high"),
        (rescale(I8, 1, 10), I48, (1,), "scale32"),
        (rescale(I8, 1, 10, scale32=False, rounding="double"), I8, (1,), "scale32"),
        (rescale(I8, 1, 10, input_unsigned=True, output_unsigned=True), I8, (1,), "one side"),
        (rescale(I32, 1, 10, input_unsigned=True), I8, (1,), "8 or 16"),
        (rescale(I8, 1, 10, input_zp=5, input_unsigned=True), I16, (1,), "0 or 32768"),
        (rescale(I8, [1], [10], per_channel=True), I8, ([1, 2],), "2 multiplier"),
    ],
)
def test_illegal_program(kernel, dtype, operands, message):
    with pytest.raises(IllegalProgram, match=message):
        run(kernel, dtype, operands)
