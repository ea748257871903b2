"""The set of legal answers for one value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from mlir_reference.dtypes import Array, DType, dtype_of
from mlir_reference.errors import InvalidInput
from mlir_reference.floats import from_order, order, quiet, round_to


@dataclass(frozen=True, eq=False)
class Tensor:
    """Each element may be any number from `low` to `high`, or NaN where `may_be_nan`.

    `value` is the best rounded of those answers. It and the ends are float64 or int64 arrays
    that hold numbers of `dtype`. -0 counts as less than +0. Where NaN is the only answer, both
    ends are NaN. The arrays are shared between tensors, so never write to them.
    """

    dtype: DType
    value: Array
    low: Array
    high: Array
    may_be_nan: Array

    def __post_init__(self) -> None:
        # Arithmetic on arrays of rank 0 gives numpy scalars.
        if self.value.ndim == 0:
            for name in ("value", "low", "high", "may_be_nan"):
                object.__setattr__(self, name, np.asarray(getattr(self, name)))

    @staticmethod
    def exactly(array: ArrayLike, dtype: DType | None = None) -> "Tensor":
        """A copy of the data. Floats are rounded to `dtype`; integers must fit it."""
        data = np.asarray(array)
        dtype = dtype or dtype_of(data)
        convert = _as_floats if dtype.is_float else _as_integers
        return Tensor.point(dtype, convert(data, dtype))

    @staticmethod
    def point(dtype: DType, value: Array) -> "Tensor":
        """Like `exactly`, for an array that is already wide and holds numbers of `dtype`."""
        nan = np.isnan(value) if dtype.is_float else np.zeros(value.shape, bool)
        return Tensor(dtype, value, value, value, nan)

    @staticmethod
    def between(dtype: DType, value: Array, low: Array, high: Array) -> "Tensor":
        """A range of integers."""
        value, low, high = (np.asarray(array, np.int64) for array in (value, low, high))
        return Tensor(dtype, value, low, high, np.zeros(value.shape, bool))

    @staticmethod
    def anything(shape: Sequence[int], dtype: DType) -> "Tensor":
        return Tensor.point(dtype, np.zeros(tuple(shape), dtype.wide)).released(True)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    @property
    def inexact(self) -> Array:
        """Marks the elements that have more than one legal answer."""
        mask: Array = self.low.view(np.int64) != self.high.view(np.int64)
        if self.dtype.is_float:
            mask = (mask | self.may_be_nan) & ~np.isnan(self.low)
        return mask

    @cached_property
    def is_exact(self) -> bool:
        if self.low is self.high and not self.may_be_nan.any():
            return True
        return not self.inexact.any()

    @quiet
    def admits(self, array: ArrayLike) -> Array:
        """Marks the elements of `array` that are legal answers."""
        got = np.asarray(array).astype(self.dtype.wide)
        if not self.dtype.is_float:
            return np.asarray((self.low <= got) & (got <= self.high))
        keys = order(got)
        inside = (order(self.low) <= keys) & (keys <= order(self.high)) & ~np.isnan(self.low)
        return np.where(np.isnan(got), self.may_be_nan, inside)

    @quiet
    def to_array(self) -> Array:
        return self.value.astype(self.dtype.storage, order="C")

    def item(self) -> int | float:
        number: int | float = self.value.item()
        return number

    def released(self, mask: ArrayLike) -> "Tensor":
        """The marked elements may be anything, NaN included."""
        dtype, marked = self.dtype, np.asarray(mask, bool)
        least, most = (-np.inf, np.inf) if dtype.has_infinity else (dtype.min, dtype.max)
        return Tensor(
            dtype,
            self.value,
            np.where(marked, least, self.low),
            np.where(marked, most, self.high),
            self.may_be_nan | (marked & dtype.is_float),
        )

    def union(self, other: "Tensor") -> "Tensor":
        """The smallest intervals that admit the answers of both. The value stays this one's."""
        if self.dtype.is_float:
            low = _outer(np.minimum, self.low, other.low)
            high = _outer(np.maximum, self.high, other.high)
        else:
            low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return Tensor(self.dtype, self.value, low, high, self.may_be_nan | other.may_be_nan)

    def where(self, mask: Array, otherwise: "Tensor") -> "Tensor":
        """This tensor's elements where `mask` holds, and the other's elsewhere."""
        return move(lambda mine, theirs: np.asarray(np.where(mask, mine, theirs)), self, otherwise)


def move(rearrange: Callable[..., Array], *sources: Tensor) -> Tensor:
    """Data movement: `rearrange` takes an array per source and only copies elements about."""
    value = low = high = rearrange(*(source.value for source in sources))
    if not all(source.low is source.value is source.high for source in sources):
        low = rearrange(*(source.low for source in sources))
        high = rearrange(*(source.high for source in sources))
    nan = rearrange(*(source.may_be_nan for source in sources))
    return Tensor(sources[0].dtype, value, low, high, nan)


def _outer(pick: Callable[[Array, Array], Array], a: Array, b: Array) -> Array:
    picked = from_order(pick(order(a), order(b)))
    return np.where(np.isnan(a), b, np.where(np.isnan(b), a, picked))


@quiet
def _as_floats(data: Array, dtype: DType) -> Array:
    wide = data.astype(np.float64)
    if data.dtype == dtype.storage:
        return wide
    rounded = round_to(wide, dtype)
    return rounded if dtype.has_infinity else np.where(np.isinf(rounded), np.nan, rounded)


@quiet
def _as_integers(data: Array, dtype: DType) -> Array:
    if data.dtype == dtype.storage and data.dtype.itemsize * 8 == dtype.bits:
        return data.astype(np.int64)
    if data.dtype.kind not in "iuO":
        data = data.astype(np.float64)
    # The limit plus one is a power of two, which floats hold exactly.
    fits = np.asarray((data >= dtype.min) & (data < dtype.max + 1) & (data % 1 == 0))
    if not fits.all():
        raise InvalidInput(
            f"{dtype} holds the integers from {dtype.min} to {dtype.max}, "
            f"got {data.flat[int(fits.argmin())]}"
        )
    return data.astype(np.int64)
