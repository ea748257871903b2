"""tosa.rescale."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values, every_value, random_values
from mlir_cases.parameters import INTEGERS, RANKS, SHAPE_OF_RANK, in_turn, label
from mlir_harness import I8, I16, I32, I48, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
NARROW_TYPES = [(source, target) for source, target in tosa.rescale.types if source is not I48]


def scale(source, target, scale32=True):
    """A scale that maps the input's range to 1.3 times the output's, short of overflowing i32."""
    fraction_bits = 30 if scale32 else 14
    shift = fraction_bits + source.bits - min(target.bits, 28)
    return {"multiplier": int(1.3 * 2**fraction_bits), "shift": max(shift, 2), "scale32": scale32}


def wide_ranging(dtype):
    if dtype is I8:
        return argument(every_value(I8), I8)
    return argument(np.append(edge_values(dtype), random_values(dtype, (100,))), dtype)


@pytest.mark.parametrize("rounding", ["single", "double"])
@pytest.mark.parametrize(("source", "target"), NARROW_TYPES, ids=label)
def test_32_bit_multiplier(check, source, target, rounding):
    check(tosa.rescale(wide_ranging(source), target, **scale(source, target), rounding=rounding))


@pytest.mark.parametrize(("source", "target"), tosa.rescale.types, ids=label)
def test_16_bit_multiplier(check, source, target):
    check(tosa.rescale(wide_ranging(source), target, **scale(source, target, scale32=False)))


@pytest.mark.parametrize("rounding", ["single", "double"])
@pytest.mark.parametrize("shift", [31, 32, 33])
@pytest.mark.axes
def test_ties(check, shift, rounding):
    check(tosa.rescale(argument(np.arange(-20, 21), I32), I32, 2**30, shift, rounding=rounding))


@pytest.mark.parametrize(
    ("multiplier", "shift"), [(0, 2), (1, 2), (I32.max, 2), (I32.max, 31), (I32.max, 62), (1, 62)]
)
def test_extreme_scales(check, multiplier, shift):
    numbers = np.append(edge_values(I32), -2)
    limit = min(2 ** (shift - 1), 2**31)
    x = argument(numbers[(numbers >= -limit) & (numbers < limit)], I32)
    check(tosa.rescale(x, I32, multiplier, shift))


@pytest.mark.parametrize(
    ("source", "target", "input_zp", "output_zp"),
    [
        (I8, I8, -128, 127),
        (I8, I8, 127, -128),
        (I8, I8, 17, -5),
        (I8, I16, -128, 0),
        (I8, I32, 127, 0),
        (I16, I8, 0, -128),
        (I32, I8, 0, 127),
    ],
    ids=label,
)
def test_zero_points(check, source, target, input_zp, output_zp):
    zero_points = {"input_zp": input_zp, "output_zp": output_zp}
    check(tosa.rescale(wide_ranging(source), target, **scale(source, target), **zero_points))


@pytest.mark.parametrize("other", [I8, I16], ids=label)
@pytest.mark.parametrize(
    ("unsigned", "zero_point"), [(I8, 0), (I8, 128), (I8, 255), (I16, 0), (I16, 32768)], ids=label
)
@pytest.mark.parametrize("side", ["input", "output"])
def test_unsigned(check, side, unsigned, zero_point, other):
    source, target = (unsigned, other) if side == "input" else (other, unsigned)
    options = {f"{side}_unsigned": True, f"{side}_zp": zero_point}
    check(tosa.rescale(wide_ranging(source), target, **scale(source, target), **options))


@pytest.mark.parametrize("rounding", ["single", "double"])
@pytest.mark.parametrize(
    ("source", "shape"), in_turn(INTEGERS, [(5,), (9, 1), (2, 4, 4), (2, 3, 2, 5)]), ids=label
)
def test_per_channel(check, source, shape, rounding):
    channels = np.arange(shape[-1])
    multipliers = (2**30 + 123_456_789 * channels).tolist()
    shifts = (source.bits + 22 + channels).tolist()
    x = argument(random_values(source, shape), source)
    check(tosa.rescale(x, I8, multipliers, shifts, rounding=rounding, per_channel=True))


def test_per_channel_16_bit_multiplier(check):
    x = argument(random_values(I48, (10, 3)), I48)
    check(tosa.rescale(x, I16, [32767, 1, 20000], [46, 31, 50], scale32=False, per_channel=True))


@pytest.mark.parametrize(("source", "rank"), in_turn(INTEGERS, RANKS), ids=label)
def test_rank(check, source, rank):
    x = argument(random_values(source, SHAPE_OF_RANK[rank]), source)
    check(tosa.rescale(x, I8, **scale(source, I8), output_zp=-3))


@pytest.mark.parametrize("source", INTEGERS, ids=label)
def test_splats(check, source):
    splats = [constant(np.full((2, 3), n), source) for n in (0, -1, source.min, source.max // 3)]
    check([tosa.rescale(x, I8, **scale(source, I8), output_zp=9) for x in splats])


@pytest.mark.parametrize("rounding", ["single", "double"])
@pytest.mark.parametrize(("source", "target"), NARROW_TYPES, ids=label)
def test_one_either_side_of_a_rounding(check, source, target, rounding):
    """Each channel's product with ±1 is at a step of the rounding, or next to one."""
    scales = [(2**30 + nudge, shift) for shift in (31, 32) for nudge in (-1, 0, 1)]
    multipliers, shifts = zip(*scales, (2**31 - 1, 32), (1, 31), strict=True)
    x = argument(np.tile([[-2], [-1], [0], [1], [2]], len(shifts)), source)
    check(tosa.rescale(x, target, multipliers, shifts, rounding=rounding, per_channel=True))
