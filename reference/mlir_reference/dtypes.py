"""Element types, under their MLIR names."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray

from mlir_reference.errors import IllegalProgram

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False, repr=False)
class DType:
    """There is one instance per type, also after pickling or copying."""

    name: str
    bits: int
    storage: np.dtype[Any]
    min: int | float
    max: int | float
    is_float: bool = False
    fraction_bits: int = 0
    tiny: float = 0.0
    """The smallest normal number of a float type."""
    has_infinity: bool = False

    @property
    def epsilon(self) -> float:
        """The gap between 1 and the next number of a float type."""
        return 2.0**-self.fraction_bits

    @property
    def wide(self) -> type[np.float64] | type[np.int64]:
        """The numpy type in which the reference holds these values."""
        return np.float64 if self.is_float else np.int64

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)


def _named(name: str) -> DType:
    return DTYPES[name]


def _signed(name: str, bits: int, storage: DTypeLike) -> DType:
    return DType(name, bits, np.dtype(storage), -(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def _unsigned(name: str, bits: int, storage: DTypeLike) -> DType:
    return DType(name, bits, np.dtype(storage), 0, 2**bits - 1)


def _float(name: str, storage: DTypeLike, has_infinity: bool = True) -> DType:
    info = ml_dtypes.finfo(storage)  # type: ignore[no-untyped-call]
    return DType(
        name,
        info.bits,
        np.dtype(storage),
        float(info.min),
        float(info.max),
        is_float=True,
        fraction_bits=info.nmant,
        tiny=float(info.smallest_normal),
        has_infinity=has_infinity,
    )


I1 = _unsigned("i1", 1, np.bool_)
I4 = _signed("i4", 4, np.int8)
I8 = _signed("i8", 8, np.int8)
I16 = _signed("i16", 16, np.int16)
I32 = _signed("i32", 32, np.int32)
I48 = _signed("i48", 48, np.int64)
I64 = _signed("i64", 64, np.int64)
INDEX = _signed("index", 64, np.int64)
UI8 = _unsigned("ui8", 8, np.uint8)
UI16 = _unsigned("ui16", 16, np.uint16)
UI32 = _unsigned("ui32", 32, np.uint32)
F16 = _float("f16", np.float16)
BF16 = _float("bf16", ml_dtypes.bfloat16)
F32 = _float("f32", np.float32)
F64 = _float("f64", np.float64)
F8E4M3 = _float("f8E4M3FN", ml_dtypes.float8_e4m3fn, has_infinity=False)
F8E5M2 = _float("f8E5M2", ml_dtypes.float8_e5m2)

_NATIVE = (I1, I8, I16, I32, I64, UI8, UI16, UI32, F16, BF16, F32, F64, F8E4M3, F8E5M2)
_BY_STORAGE = {dtype.storage: dtype for dtype in _NATIVE}
DTYPES: dict[str, DType] = {dtype.name: dtype for dtype in (*_NATIVE, I4, I48, INDEX)}


def dtype_of(array: Array) -> DType:
    """The type that fills the array's storage: never i4, i48 or index."""
    try:
        return _BY_STORAGE[array.dtype]
    except KeyError:
        raise IllegalProgram(
            f"the element type must be one of {', '.join(DTYPES)}, got numpy's {array.dtype}"
        ) from None
