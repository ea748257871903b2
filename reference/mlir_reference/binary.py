"""TOSA's elementwise ops of two operands."""

from collections.abc import Callable

import numpy as np

from mlir_reference.accuracy import exp_factor, scaled_error
from mlir_reference.dtypes import I8, I16, I32, Array, DType
from mlir_reference.errors import defined, legal
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.integer import integer_result
from mlir_reference.intervals.real import either_zero, float_result, may_flush, ulps
from mlir_reference.rules import (
    boolean_type,
    float_type,
    integer_type,
    never_nan,
    one_of,
    same_type,
)
from mlir_reference.tensor import Tensor

Operator = Callable[[Array, Array], Array]


def add(x: Tensor, y: Tensor) -> Tensor:
    """The sum. An integer sum must fit its type, and a float is within half an ulp."""
    return _arithmetic(np.add, x, y)


def sub(x: Tensor, y: Tensor) -> Tensor:
    """The difference. An integer one must fit its type, and a float is within half an ulp."""
    return _arithmetic(np.subtract, x, y)


def _arithmetic(operator: Operator, x: Tensor, y: Tensor) -> Tensor:
    dtype = same_type(x, y)
    if dtype.is_float:
        return float_result(operator, ulps(0.5, dtype), dtype, x, y)
    return integer_result(operator, dtype, x, y)


def mul(x: Tensor, y: Tensor, shift: int = 0, to: DType | None = None) -> Tensor:
    """The product: within half an ulp for floats, and the low bits for integers. With a shift, it
    is (x * y + 2^(shift - 1)) >> shift, computed in 64 bits."""
    dtype = same_type(x, y)
    to = to or (I32 if dtype in (I8, I16) else dtype)
    defined(0 <= shift <= 63, "mul's shift must be from 0 to 63", shift)
    defined(shift == 0 or dtype is I32, f"mul's shift must be 0 for {dtype}", shift)
    if dtype.is_float:
        legal(to is dtype, f"mul of {dtype} must give {dtype}, got {to}")
        return _arithmetic(np.multiply, x, y)
    legal(
        not to.is_float and to.bits >= dtype.bits,
        f"mul of {dtype} must give an integer at least as wide, got {to}",
    )
    if shift == 0:
        return integer_result(np.multiply, to, x, y, wraps=True)

    def scaled_product(a: Array, b: Array) -> Array:
        half = 1 << (shift - 1)
        defined(a * b < 2**63 - half, "mul's rounded product must fit 64 bits", a, b)
        return np.asarray((a * b + half) >> shift)

    return integer_result(scaled_product, to, x, y)


def intdiv(x: Tensor, y: Tensor) -> Tensor:
    """The quotient, rounded towards zero."""

    def truncated_quotient(a: Array, b: Array) -> Array:
        defined(b != 0, "intdiv's divisor must not be 0", a, b)
        return np.asarray(np.sign(a) * np.sign(b) * (np.abs(a) // np.abs(b)))

    return integer_result(truncated_quotient, integer_type(x, y), x, y)


def pow(x: Tensor, y: Tensor) -> Tensor:
    """x to the power y, as accurate as exp(y * log x). x must not be negative."""
    dtype = float_type(x, y)
    never_nan("pow", x, y)

    def power(a: Array, b: Array) -> Array:
        defined(np.isfinite(a) & np.isfinite(b), "pow needs finite operands", a, b)
        defined(a >= 0, "pow's base must not be negative", a)
        defined((a > 0) | (b > 0), "pow of 0 or a subnormal needs a positive exponent", a, b)
        return np.asarray(np.power(a, b))

    def bound(ref: Array, a: Array, b: Array) -> Array:
        # The error of exp(b * log a): that of the exponent, and then that of exp itself.
        exponent = np.abs(b * np.log(a))
        drift = scaled_error(exponent, 5.5, dtype, at_least=0.55 * np.abs(b))
        of_exp = scaled_error(ref, exp_factor(exponent + drift, dtype), dtype)
        return np.where((a == 0) | (b == 0), 0.0, np.abs(ref) * np.expm1(drift) + of_exp)

    return float_result(power, bound, dtype, x, y)


def maximum(x: Tensor, y: Tensor, nan_mode: str = "propagate") -> Tensor:
    """The larger operand. A NaN wins unless NaNs are ignored, and then only if both are NaN."""
    return _extreme(np.maximum, x, y, nan_mode)


def minimum(x: Tensor, y: Tensor, nan_mode: str = "propagate") -> Tensor:
    """The smaller operand. A NaN wins unless NaNs are ignored, and then only if both are NaN."""
    return _extreme(np.minimum, x, y, nan_mode)


def _extreme(pick: Operator, x: Tensor, y: Tensor, nan_mode: str) -> Tensor:
    dtype = same_type(x, y)
    one_of("nan_mode", nan_mode, ("propagate", "ignore"))
    if not dtype.is_float:
        return integer_result(pick, dtype, x, y)

    def kernel(a: Tensor, b: Tensor) -> Tensor:
        value, low, high = pick(a.value, b.value), pick(a.low, b.low), pick(a.high, b.high)
        result = Tensor(dtype, value, low, high, a.may_be_nan | b.may_be_nan)
        if nan_mode == "ignore" and result.may_be_nan.any():
            for skipped, kept in ((a, b), (b, a)):
                result = result.union(kept).where(skipped.may_be_nan, result)
                value = np.where(np.isnan(skipped.value), kept.value, value)
            result = Tensor(dtype, value, result.low, result.high, a.may_be_nan & b.may_be_nan)
        return either_zero(may_flush(result))

    return elementwise(kernel, dtype, x, y)


def bitwise_and(x: Tensor, y: Tensor) -> Tensor:
    """A bit is set where it is set in both operands."""
    return integer_result(np.bitwise_and, integer_type(x, y), x, y, monotone=False)


def bitwise_or(x: Tensor, y: Tensor) -> Tensor:
    """A bit is set where it is set in either operand."""
    return integer_result(np.bitwise_or, integer_type(x, y), x, y, monotone=False)


def bitwise_xor(x: Tensor, y: Tensor) -> Tensor:
    """A bit is set where the operands' bits differ."""
    return integer_result(np.bitwise_xor, integer_type(x, y), x, y, monotone=False)


def logical_and(x: Tensor, y: Tensor) -> Tensor:
    """True where both operands are."""
    return integer_result(np.bitwise_and, boolean_type(x, y), x, y)


def logical_or(x: Tensor, y: Tensor) -> Tensor:
    """True where either operand is."""
    return integer_result(np.bitwise_or, boolean_type(x, y), x, y)


def logical_xor(x: Tensor, y: Tensor) -> Tensor:
    """True where just one operand is."""
    return integer_result(np.bitwise_xor, boolean_type(x, y), x, y)


def logical_left_shift(x: Tensor, y: Tensor) -> Tensor:
    """x moves left by y bits, and what leaves the type's width is lost."""
    return _shift(np.left_shift, x, y)


def logical_right_shift(x: Tensor, y: Tensor) -> Tensor:
    """x moves right by y bits, and zeros enter at the top of the type's own width."""
    all_ones = 2**x.dtype.bits - 1
    return _shift(lambda a, amount: (a & all_ones) >> amount, x, y)


def arithmetic_right_shift(x: Tensor, y: Tensor, round: bool = False) -> Tensor:
    """x moves right by y bits and keeps its sign. Rounding adds the last bit that was shifted out,
    so a shift by 0 changes nothing."""

    def rounding_shift(a: Array, amount: Array) -> Array:
        return np.asarray((a + ((1 << amount) >> 1)) >> amount)

    return _shift(rounding_shift if round else np.right_shift, x, y)


def _shift(operator: Operator, x: Tensor, y: Tensor) -> Tensor:
    dtype = integer_type(x, y)

    def shifted(a: Array, amount: Array) -> Array:
        rule = f"a shift of {dtype} must be by 0 to {dtype.bits - 1}"
        defined((amount >= 0) & (amount < dtype.bits), rule, amount)
        return operator(a, amount)

    return integer_result(shifted, dtype, x, y, wraps=True)
