"""Ops of MLIR's tensor dialect. A scalar is a tensor of rank 0 here."""

import math
from collections.abc import Sequence

import numpy as np

from mlir_reference.errors import defined, legal
from mlir_reference.rules import same_type
from mlir_reference.tensor import Tensor, move

Groups = Sequence[Sequence[int]]


def extract(x: Tensor, indices: Sequence[int]) -> Tensor:
    index = tuple(indices)
    legal(len(index) == len(x.shape), f"extract needs an index per axis of {x.shape}, got {index}")
    defined(
        all(0 <= i < size for i, size in zip(index, x.shape, strict=True)),
        f"extract's indices must lie inside {x.shape}, got {index}",
    )
    return move(lambda array: np.asarray(array[index]), x)


def from_elements(elements: Sequence[Tensor], shape: Sequence[int]) -> Tensor:
    legal(
        len(elements) == math.prod(shape) and all(size > 0 for size in shape),
        f"from_elements must fill the non-empty shape {tuple(shape)}, got {len(elements)} elements",
    )
    same_type(*elements)
    for element in elements:
        legal(element.shape == (), f"from_elements takes scalars, got shape {element.shape}")
    return move(lambda *scalars: np.array(scalars).reshape(shape), *elements)


def collapse_shape(x: Tensor, groups: Groups) -> Tensor:
    shape = _collapsed(x.shape, groups)
    return move(lambda array: array.reshape(shape), x)


def expand_shape(x: Tensor, groups: Groups, shape: Sequence[int]) -> Tensor:
    expanded = tuple(shape)
    legal(all(size >= 0 for size in expanded), f"no size may be negative, got {expanded}")
    legal(
        _collapsed(expanded, groups) == x.shape,
        f"the groups {groups} of {expanded} must multiply to the input's shape {x.shape}",
    )
    return move(lambda array: array.reshape(expanded), x)


def _collapsed(shape: tuple[int, ...], groups: Groups) -> tuple[int, ...]:
    if not groups:
        legal(set(shape) <= {1}, f"only sizes of 1 collapse to rank 0, got shape {shape}")
        return ()
    legal(
        all(groups) and [axis for group in groups for axis in group] == list(range(len(shape))),
        f"groups must be non-empty and list each axis of {shape} in order, got {groups}",
    )
    return tuple(math.prod(shape[axis] for axis in group) for group in groups)
