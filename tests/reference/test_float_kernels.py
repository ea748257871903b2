import math
from functools import partial

import numpy as np
import pytest

from mlir_reference import activation, binary, comparison, conversion, unary
from mlir_reference.dtypes import BF16, F8E4M3, F16, F32, F64, I1, I8, I32
from mlir_reference.error_function import error_function
from mlir_reference.errors import UndefinedInput
from mlir_reference.tensor import Tensor

pytestmark = pytest.mark.filterwarnings("error")

INF, NAN = math.inf, math.nan
EPS = 2.0**-10  # Of f16, in which the examples are worked.
SUBNORMAL = 2.0**-20


def half(number):
    return Tensor.exactly(number, F16)


def ends(x):
    """As text, which tells the zeros apart and makes NaN equal itself."""
    return repr((float(x.low), float(x.high)))


@pytest.mark.parametrize(
    ("kernel", "operands", "low", "high"),
    [
        (binary.add, (1.5, 1.5), 3, 3),
        (binary.add, (2050, 1), 2050, 2052),
        (binary.add, (2050, 0.75), 2050, 2050),
        (binary.add, (65504, 64), INF, INF),
        (binary.add, (65504, 16), 65504, INF),
        (binary.sub, (3, 3), -0.0, 0.0),
        (binary.sub, (INF, INF), NAN, NAN),
        (binary.mul, (3 * 2.0**-10, 2.0**-10), -0.0, 3 * SUBNORMAL),
        (binary.pow, (0, 2), -0.0, 0.0),
        (binary.pow, (7, 0), 1, 1),
        # The exponent's error is 5.5 ln 9 = 12.1 eps and exp adds 5.4: 19.7 steps of 8 eps at 9.
        (binary.pow, (3, 2), 9 - 19 * 8 * EPS, 9 + 19 * 8 * EPS),
        (binary.maximum, (NAN, 1), NAN, NAN),
        (binary.maximum, (-0.0, -1), -0.0, 0.0),
        (partial(binary.minimum, nan_mode="ignore"), (NAN, 1), 1, 1),
        (partial(binary.minimum, nan_mode="ignore"), (NAN, NAN), NAN, NAN),
        (partial(activation.clamp, low=-1, high=2), (NAN,), NAN, NAN),
        (partial(activation.clamp, low=-1, high=2, nan_mode="ignore"), (NAN,), -1, -1),
        (unary.ceil, (2.5,), 3, 3),
        (unary.floor, (-2.5,), -3, -3),
        (unary.reciprocal, (2,), 0.5 - EPS / 2, 0.5 + EPS / 2),
        (unary.rsqrt, (0.25,), 2 - 4 * EPS, 2 + 4 * EPS),
        (unary.rsqrt, (-1,), NAN, NAN),
        # e is 1391.76 steps of 2 eps, and may be off by 4.08 of them.
        (unary.exp, (1,), 1388 * 2 * EPS, 1395 * 2 * EPS),
        (unary.log, (1,), -EPS / 2, EPS / 2),
        (activation.erf, (INF,), 1 - 5 * EPS, 1 + 5 * EPS),
        # 1497.2 steps of eps / 2, give or take 5.8.
        (activation.sigmoid, (1,), 1492 * EPS / 2, 1503 * EPS / 2),
        # 1559.7 steps of eps / 2, give or take 18.3.
        (activation.tanh, (1,), 1542 * EPS / 2, 1578 * EPS / 2),
        # 1723.3 and 1106.5 steps of eps / 2, give or take 128.
        (unary.sin, (1,), 1596 * EPS / 2, 1851 * EPS / 2),
        (unary.cos, (1,), 979 * EPS / 2, 1234 * EPS / 2),
        (comparison.equal, (-0.0, 0.0), 1, 1),
        (comparison.greater_equal, (NAN, NAN), 0, 0),
        (comparison.greater, (SUBNORMAL, 0), 0, 1),
        (comparison.equal, (SUBNORMAL, SUBNORMAL), 1, 1),
        (partial(conversion.cast, to=BF16), (1 + 7 * EPS,), 1, 1 + 8 * EPS),
        (partial(conversion.cast, to=BF16), (1 + 3 * EPS,), 1, 1),
        (partial(conversion.cast, to=F32), (SUBNORMAL,), -0.0, SUBNORMAL),
        (partial(conversion.cast, to=F8E4M3), (1000,), NAN, NAN),
    ],
)
def test_worked_example(kernel, operands, low, high):
    result = kernel(*map(half, operands))
    assert ends(result) == repr((float(low), float(high)))
    assert result.may_be_nan == math.isnan(low)


@pytest.mark.parametrize("dtype", [F16, BF16, F32, F64], ids=str)
@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (unary.abs, [INF, INF, 0.0, 0.0]),
        (unary.negate, [INF, -INF, 0.0, -0.0]),
        (unary.ceil, [-INF, INF, -0.0, 0.0]),
        (unary.floor, [-INF, INF, -0.0, 0.0]),
        (unary.exp, [0.0, INF, 1, 1]),
        (unary.log, [NAN, INF, -INF, -INF]),
        (unary.reciprocal, [-0.0, 0.0, -INF, INF]),
        (unary.rsqrt, [NAN, 0.0, -INF, INF]),
        (unary.sin, [NAN, NAN, -0.0, 0.0]),
        (unary.cos, [NAN, NAN, 1, 1]),
        (activation.tanh, [-1, 1, -0.0, 0.0]),
    ],
)
def test_zeros_and_infinities_have_one_answer(kernel, expected, dtype):
    result = kernel(Tensor.exactly([-INF, INF, -0.0, 0.0], dtype))
    assert result.is_exact
    assert result.admits(expected).all()


@pytest.mark.parametrize("operands", [(-1, 2), (0, 0), (SUBNORMAL, -1), (INF, 1), (1, NAN)])
def test_undefined_pow(operands):
    with pytest.raises(UndefinedInput, match="pow"):
        binary.pow(*map(half, operands))


def test_nan_has_no_integer():
    with pytest.raises(UndefinedInput, match="NaN"):
        conversion.cast(half(NAN), I32)


def test_an_integer_tie_may_round_either_way():
    result = conversion.cast(Tensor.exactly(2**24 + 3, I32), F32)
    assert (result.low, result.value, result.high) == (2**24 + 2, 2**24 + 4, 2**24 + 4)


def test_a_straddling_chain_accepts_either_side_and_only_there():
    tied = binary.add(half([2050, 3]), half([1, 2]))
    above = comparison.greater(tied, half([2050]))
    assert above.dtype is I1
    chosen = conversion.cast(comparison.select(above, half([7]), half([6])), I8)
    assert (chosen.low.tolist(), chosen.high.tolist()) == ([6, 6], [7, 6])


def test_erf_agrees_with_the_standard_library():
    points = np.concatenate([np.linspace(-7, 7, 5001), np.geomspace(1e-300, 1, 500)])
    np.testing.assert_allclose(error_function(points), [*map(math.erf, points)], rtol=1e-15)


@pytest.mark.parametrize(
    ("kernel", "native"),
    [
        (unary.exp, np.exp),
        (unary.log, np.log),
        (unary.sin, np.sin),
        (unary.cos, np.cos),
        (unary.ceil, np.ceil),
        (unary.reciprocal, np.reciprocal),
        (activation.tanh, np.tanh),
    ],
)
def test_numpy_is_a_legal_implementation_for_every_f16(kernel, native):
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        answers = native(every.astype(np.float32)).astype(np.float16)
    assert kernel(Tensor.exactly(every)).admits(answers).all()
