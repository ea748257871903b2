import copy
import pickle

import numpy as np
import pytest

from mlir_reference.dtypes import BF16, DTYPES, F8E4M3, F16, F32, I1, I4, I8, I48, I64, dtype_of
from mlir_reference.errors import InvalidInput
from mlir_reference.floats import round_to
from mlir_reference.tensor import Tensor


@pytest.mark.parametrize("dtype", DTYPES.values(), ids=str)
def test_limits_survive_a_round_trip(dtype):
    array = Tensor.exactly([dtype.min, dtype.max], dtype).to_array()
    assert array.dtype == dtype.storage
    assert array.astype(dtype.wide).tolist() == [dtype.min, dtype.max]
    assert Tensor.anything((2,), dtype).admits(array).all()


def test_types_stay_singletons():
    assert pickle.loads(pickle.dumps(I48)) is I48
    assert copy.deepcopy(BF16) is BF16


def test_storage_names_the_type_that_fills_it():
    assert dtype_of(np.zeros(1, np.int8)) is I8
    assert dtype_of(np.zeros(1, np.int64)) is I64
    with pytest.raises(InvalidInput, match="complex64"):
        dtype_of(np.zeros(1, np.complex64))


@pytest.mark.parametrize(
    ("number", "dtype"),
    [(128, I8), (np.int8(8), I4), (2, I1), (2**47, I48), (2**64, I64), (2.0**63, I64), (0.5, I8)],
)
def test_an_integer_must_fit(number, dtype):
    with pytest.raises(InvalidInput, match=f"{dtype} holds"):
        Tensor.exactly([number], dtype)


@pytest.mark.parametrize("dtype", [F16, BF16], ids=str)
def test_rounding_agrees_with_the_storage_type(dtype):
    singles = np.random.default_rng(0).integers(0, 2**32, 50_000, np.uint32).view(np.float32)
    singles = singles[np.isfinite(singles)]
    with np.errstate(over="ignore"):
        expected = singles.astype(dtype.storage).astype(np.float64)
    np.testing.assert_array_equal(round_to(singles.astype(np.float64), dtype), expected)


def test_a_double_is_rounded_only_once():
    assert Tensor.exactly(1 + 2.0**-8 + 2.0**-40, BF16).item() == 1 + 2.0**-7


def test_a_type_without_infinity_overflows_to_nan():
    assert np.isnan(Tensor.exactly(1000.0, F8E4M3).item())


def test_data_admits_only_itself():
    data = np.array([-0.0, 0.0, 1e-45, np.inf, np.nan], np.float32)
    admitted = [Tensor.exactly(number).admits(data) for number in data]
    np.testing.assert_array_equal(admitted, np.eye(5, dtype=bool))


def test_data_is_copied():
    data = np.zeros(2)
    x = Tensor.exactly(data)
    data[0] = 1
    assert x.value[0] == 0


def test_releasing_one_element_leaves_the_others():
    x = Tensor.exactly([1, np.nan, 3], F32).released([False, True, False])
    assert not x.is_exact
    for number in (np.nan, -np.inf, 7):
        assert x.admits([number] * 3).tolist() == [False, True, False]
