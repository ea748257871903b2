"""Arrays from users, fitted to a function's signature."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import BF16, F8E4M3, F8E5M2, Array, DType
from mlir_reference.errors import InvalidInput
from mlir_reference.tensor import Tensor


def stored_as(dtype: DType) -> np.dtype[np.generic]:
    """An .npz file keeps only numpy's own types."""
    return np.dtype(np.float32) if dtype in (BF16, F8E4M3, F8E5M2) else dtype.storage


def fitted(given: Sequence[ArrayLike], types: Sequence[ValueType], role: str) -> tuple[Array, ...]:
    """`role` names the arrays in an error. Lists of Python numbers take the signature's type."""
    arrays = [_typed(item, declared) for item, declared in zip(given, types, strict=False)]
    arrays += [np.asarray(item) for item in given[len(arrays) :]]
    if len(arrays) != len(types) or not all(map(_fits, arrays, types)):
        theirs = ", ".join(f"{array.dtype}{list(array.shape)}" for array in arrays)
        ours = ", ".join(map(str, types))
        raise InvalidInput(f"the {role} are ({theirs}), but the signature has ({ours})")
    try:
        return tuple(map(_converted, arrays, types))
    except InvalidInput as error:
        raise InvalidInput(f"the {role} do not fit the signature: {error}") from None


def _typed(item: ArrayLike, declared: ValueType) -> Array:
    if isinstance(item, np.ndarray | np.generic):
        return np.asarray(item)
    try:
        return Tensor.exactly(item, declared.dtype).to_array()
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"{item!r:.60} is no array of {declared.dtype}: {error}") from None


def _fits(array: Array, declared: ValueType) -> bool:
    dtype, native = declared.dtype, array.dtype.newbyteorder("=")
    # A signless integer may be given as the unsigned one of its width.
    unsigned = (
        native.kind == "u" and dtype.storage.kind == "i" and 8 * native.itemsize == dtype.bits
    )
    return (native in (dtype.storage, stored_as(dtype)) or unsigned) and declared.fits(array.shape)


def _converted(array: Array, declared: ValueType) -> Array:
    dtype = declared.dtype
    if 8 * array.itemsize == dtype.bits:
        return array.astype(dtype.storage, order="C", copy=False)
    return Tensor.exactly(array, dtype).to_array()
