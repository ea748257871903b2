"""TOSA's ops that change the element type: cast, table and rescale."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mlir_reference.comparison import equal
from mlir_reference.dtypes import I1, I8, I16, I32, UI8, UI16, UI32, Array, DType
from mlir_reference.errors import NotModelled, defined, legal
from mlir_reference.floats import round_to
from mlir_reference.intervals.elementwise import elementwise
from mlir_reference.intervals.integer import integer_result, require_fit
from mlir_reference.intervals.real import float_result, may_flush, rounded_result, ulps
from mlir_reference.rules import integer_type, never_nan, one_of, same_type, zero_point
from mlir_reference.tensor import Tensor
from mlir_reference.unary import logical_not


def cast(x: Tensor, to: DType) -> Tensor:
    """An integer keeps its low bits or extends its sign, true is 1, and a cast to i1 is x != 0. A
    float rounds to the nearest integer, ties to even, and saturates."""
    if x.dtype.is_float and not to.is_float:
        never_nan(f"a cast to {to}", x)
    if to is I1:
        return logical_not(equal(x, Tensor.exactly(np.zeros((1,) * len(x.shape)), x.dtype)))
    if x.dtype.is_float:
        return elementwise(partial(_to_float if to.is_float else _to_integer, to), to, x)
    if to.is_float:
        return float_result(np.positive, ulps(0.5, to), to, x)
    return integer_result(np.positive, to, x, wraps=True)


def _to_float(to: DType, x: Tensor) -> Tensor:
    """Rounding is to nearest, with a tie going either way, or towards zero."""

    def nearest_away(steps: Array) -> Array:
        whole = np.trunc(steps)
        return np.where(np.abs(steps - whole) >= 0.5, whole + np.sign(steps), whole)

    x = may_flush(x)
    low = np.minimum(round_to(x.low, to, np.trunc), round_to(x.low, to, nearest_away))
    high = np.maximum(round_to(x.high, to, np.trunc), round_to(x.high, to, nearest_away))
    flushable = may_flush(Tensor(to, round_to(x.value, to), low, high, x.may_be_nan))
    return rounded_result(to, flushable.value, flushable.low, flushable.high, x.may_be_nan)


def _to_integer(to: DType, x: Tensor) -> Tensor:
    """Ties go to even, and the result saturates."""

    def convert(a: Array) -> Array:
        rounded = np.maximum(np.rint(a), to.min)
        # float64 cannot hold the largest i64, so that end is clipped after the conversion.
        return np.where(rounded >= to.max, to.max, rounded.astype(np.int64))

    if x.is_exact:
        return Tensor.point(to, convert(x.value))
    return Tensor.between(to, convert(x.value), convert(x.low), convert(x.high))


def table(x: Tensor, entries: Tensor) -> Tensor:
    """For i8, entry x + 128. For i16, the top 9 bits of x + 32768 pick an entry and the low 7
    interpolate towards the next, in a result with 7 fraction bits."""
    dtype = same_type(x, entries)
    legal(dtype in (I8, I16), f"table's operands must be i8 or i16, got {dtype}")
    legal(len(entries.shape) == 1, f"a table must have rank 1, got shape {entries.shape}")
    length = 256 if dtype is I8 else 513
    defined(entries.shape == (length,), f"an {dtype} table needs {length} entries", entries.shape)

    if dtype is I16:
        rises, falls = entries.high[1:] - entries.low[:-1], entries.low[1:] - entries.high[:-1]
        steep_before = np.cumsum(np.append(False, (rises > I16.max) | (falls < I16.min)))
        defined(
            steep_before[(x.high >> 7) + 257] == steep_before[(x.low >> 7) + 256],
            "the two table entries around an input must differ by no more than i16 holds",
            x.value,
        )

    def look_up(t: Array, a: Array) -> Array:
        if dtype is I8:
            return np.asarray(t[a + 128])
        index, fraction = (a >> 7) + 256, a & 127
        return np.asarray((128 - fraction) * t[index] + fraction * t[index + 1])

    def result_for(t: Array) -> Tensor:
        return integer_result(partial(look_up, t), I8 if dtype is I8 else I32, x, monotone=False)

    result = result_for(entries.value)
    if entries.is_exact:
        return result
    return result.union(result_for(entries.low)).union(result_for(entries.high))


def rescale(
    x: Tensor,
    to: DType,
    multiplier: int | Sequence[int],
    shift: int | Sequence[int],
    input_zp: int = 0,
    output_zp: int = 0,
    scale32: bool = True,
    rounding: str = "single",
    per_channel: bool = False,
    input_unsigned: bool = False,
    output_unsigned: bool = False,
) -> Tensor:
    """(x - input_zp) * multiplier is rounded and shifted right, then output_zp is added and the
    result saturates. An unsigned side and its zero point are zero-extended."""
    # An unsigned side keeps its bits in a signless tensor; its zero point is not negative.
    legal(not to.is_float, f"rescale must give integers, got {to}")
    one_of("rounding", rounding, ("single", "double", "inexact"))
    legal(scale32 or rounding != "double", "double rounding needs scale32")
    legal(not scale32 or x.dtype.bits <= 32, f"scale32 takes at most 32 bits, got {x.dtype}")
    source, target = _rescale_types(integer_type(x), to, input_unsigned, output_unsigned)
    _rescale_zero_point("input_zp", input_zp, source)
    _rescale_zero_point("output_zp", output_zp, target)
    multipliers = _per_channel("multiplier", multiplier, x, per_channel)
    shifts = _per_channel("shift", shift, x, per_channel)
    width = I32 if scale32 else I16
    legal(multipliers.max() <= width.max, f"the multiplier must fit {width}, got {multiplier}")
    defined(multipliers >= 0, "rescale's multiplier must not be negative", multipliers)
    defined((shifts >= 2) & (shifts <= 62), "rescale's shift must be from 2 to 62", shifts)

    def nearest(a: Array, m: Array, s: Array) -> Array:
        v, half = a - input_zp, 1 << (s - 1)
        if scale32:
            defined((v >= -half) & (v < half), "x - input_zp must fit in `shift` bits", v, s)
        if rounding == "double":
            half = half + np.where(s > 31, np.where(v >= 0, 2**30, -(2**30)), 0)
        scaled = (v * m + half) >> s
        require_fit(scaled, I32)
        require_fit(scaled + output_zp, I32)
        return np.asarray(scaled + output_zp)

    def furthest(direction: int, a: Array, m: Array, s: Array) -> Array:
        v = np.asarray((a - input_zp) * m / (1 << s), np.float64)
        error = 0.5 + (3 * np.abs(v) + np.abs(v + output_zp)) * 2.0**-24
        return np.asarray(direction * np.floor(direction * v + error) + output_zp, np.int64)

    operands = [
        x if source is x.dtype else cast(x, source),
        Tensor.point(I32, multipliers),
        Tensor.point(I32, shifts),
    ]

    def saturated(formula: Callable[..., Array]) -> Tensor:
        return integer_result(
            lambda *arrays: np.clip(formula(*arrays), target.min, target.max), target, *operands
        )

    result = saturated(nearest)
    if rounding == "inexact":
        for direction in (-1, 1):
            result = result.union(saturated(partial(furthest, direction)))
    return result if target is to else cast(result, to)


def _rescale_types(
    source: DType, target: DType, input_unsigned: bool, output_unsigned: bool
) -> tuple[DType, DType]:
    """The types as which rescale reads its input and clips its output."""
    input_unsigned |= source in (UI8, UI16, UI32)
    output_unsigned |= target in (UI8, UI16, UI32)
    if I1 in (source, target):
        raise NotModelled("rescale has no meaning for i1")
    if not (input_unsigned or output_unsigned):
        return source, target
    legal(not (input_unsigned and output_unsigned), "only one side of rescale may be unsigned")
    unsigned = {8: UI8, 16: UI16}
    legal(
        source.bits in unsigned and target.bits in unsigned,
        f"an unsigned rescale must have 8 or 16 bits on both sides, got {source} to {target}",
    )
    return (unsigned[source.bits], target) if input_unsigned else (source, unsigned[target.bits])


def _rescale_zero_point(name: str, number: int, dtype: DType) -> None:
    if dtype is UI16:
        legal(number in (0, 32768), f"{name} must be 0 or 32768 for ui16, got {number}")
    else:
        zero_point(name, number, dtype)


def _per_channel(name: str, numbers: int | Sequence[int], x: Tensor, per_channel: bool) -> Array:
    """The numbers, shaped to broadcast along the last axis of `x`."""
    legal(x.shape or not per_channel, "per_channel needs an input of rank 1 or more, got rank 0")
    array = np.array(numbers, np.int64)
    count = x.shape[-1] if per_channel else 1
    legal(array.size == count, f"rescale needs {count} {name} values, got {array.size}")
    return array.reshape((*(1 for _ in x.shape[1:]), count) if x.shape else ())
