"""Ops of MLIR's tensor dialect, other than its slices. A scalar is a tensor of rank 0 here."""

import math
from collections.abc import Sequence

import numpy as np

from mlir_reference.dtypes import INDEX, DType
from mlir_reference.errors import defined, legal
from mlir_reference.movement import filled, joined, overwritten, padded, picked, reshaped
from mlir_reference.rules import affordable, listed, not_negative, one_per_axis, same_type
from mlir_reference.tensor import Tensor, move

Groups = Sequence[Sequence[int]]


def extract(x: Tensor, indices: Sequence[int]) -> Tensor:
    """The result is the element at the indices."""
    return picked(x, _position(x, indices))


def insert(element: Tensor, destination: Tensor, indices: Sequence[int]) -> Tensor:
    """The result is the destination, with the scalar in place of the element at the indices."""
    _scalars(element)
    return overwritten(destination, _position(destination, indices), element)


def _position(x: Tensor, indices: Sequence[int]) -> tuple[int, ...]:
    index = tuple(indices)
    legal(len(index) == len(x.shape), f"there must be an index per axis of {x.shape}, got {index}")
    defined(
        all(0 <= i < size for i, size in zip(index, x.shape, strict=True)),
        f"the indices must lie inside {x.shape}, got {index}",
    )
    return index


def _scalars(*elements: Tensor) -> None:
    for element in elements:
        legal(element.shape == (), f"elements must be scalars, got shape {element.shape}")


def dim(x: Tensor, axis: int) -> Tensor:
    """The result is the size of the axis."""
    defined(0 <= axis < len(x.shape), f"the axis must be one of those of {x.shape}", axis)
    return Tensor.exactly(x.shape[axis], INDEX)


def empty(shape: Sequence[int], to: DType) -> Tensor:
    """The result has the given sizes, and any contents."""
    not_negative(sizes=shape)
    affordable(shape)
    return Tensor.anything(shape, to)


def splat(element: Tensor, shape: Sequence[int]) -> Tensor:
    """Every element of the result is the scalar."""
    _scalars(element)
    not_negative(sizes=shape)
    return filled(element, shape)


def from_elements(elements: Sequence[Tensor], shape: Sequence[int]) -> Tensor:
    """The scalars fill the result in row-major order."""
    legal(
        len(elements) == math.prod(shape) and all(size > 0 for size in shape),
        f"from_elements must fill the non-empty shape {tuple(shape)}, got {len(elements)} elements",
    )
    same_type(*elements)
    _scalars(*elements)
    return move(lambda *scalars: np.array(scalars).reshape(shape), *elements)


def concat(inputs: Sequence[Tensor], axis: int) -> Tensor:
    """The inputs follow one another along the axis, in the order given. Some may be empty."""
    return joined(inputs, axis)


def pad(x: Tensor, low: Sequence[int], high: Sequence[int], value: Tensor) -> Tensor:
    """Along each axis, `low` copies of the padding value go before the source and `high` after."""
    one_per_axis(x, low=low, high=high)
    not_negative(low=low, high=high)
    _scalars(value)
    return padded(x, low, high, value)


def reshape(x: Tensor, shape: int | Sequence[int]) -> Tensor:
    """The elements keep their row-major order, and their number."""
    sizes = listed(shape)
    not_negative(sizes=sizes)
    defined(
        math.prod(sizes) == x.value.size,
        f"the shape {sizes} must hold the {x.value.size} elements exactly",
    )
    affordable(sizes)
    return reshaped(x, sizes)


def collapse_shape(x: Tensor, groups: Groups) -> Tensor:
    """Each group of axes becomes one, and the elements keep their row-major order."""
    return reshaped(x, _collapsed(x.shape, groups))


def expand_shape(x: Tensor, groups: Groups, shape: Sequence[int]) -> Tensor:
    """Each axis becomes a group with the given sizes. The elements keep their row-major order."""
    expanded = tuple(shape)
    legal(all(size >= 0 for size in expanded), f"no size may be negative, got {expanded}")
    legal(
        _collapsed(expanded, groups) == x.shape,
        f"the groups {groups} of {expanded} must multiply to the input's shape {x.shape}",
    )
    affordable(expanded)
    return reshaped(x, expanded)


def _collapsed(shape: tuple[int, ...], groups: Groups) -> tuple[int, ...]:
    if not groups:
        legal(set(shape) <= {1}, f"only sizes of 1 collapse to rank 0, got shape {shape}")
        return ()
    legal(
        all(groups) and [axis for group in groups for axis in group] == list(range(len(shape))),
        f"groups must be non-empty and list each axis of {shape} in order, got {groups}",
    )
    return tuple(math.prod(shape[axis] for axis in group) for group in groups)
