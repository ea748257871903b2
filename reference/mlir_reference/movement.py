"""Data movement that TOSA and the tensor dialect share. Their rules about sizes differ."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlir_reference.dtypes import Array
from mlir_reference.errors import legal
from mlir_reference.rules import affordable, in_range, same_type
from mlir_reference.tensor import Tensor, move


def joined(inputs: Sequence[Tensor], axis: int) -> Tensor:
    legal(len(inputs) > 0, "concat needs at least one input, got none")
    same_type(*inputs)
    shapes = [x.shape for x in inputs]
    legal(all(shapes), f"concat needs inputs of rank 1 or more, got shapes {shapes}")
    in_range("concat's axis", axis, 0, len(shapes[0]) - 1)
    legal(
        len({(len(shape), shape[:axis], shape[axis + 1 :]) for shape in shapes}) == 1,
        f"concat's inputs may differ only along axis {axis}, got shapes {shapes}",
    )
    affordable([sum(x.value.size for x in inputs)])
    return move(lambda *arrays: np.concatenate(arrays, axis), *inputs)


def reshaped(x: Tensor, shape: Sequence[int]) -> Tensor:
    return move(lambda array: array.reshape(shape), x)


def filled(scalar: Tensor, shape: Sequence[int]) -> Tensor:
    affordable(shape)
    return move(lambda array: np.full(shape, array), scalar)


def picked(x: Tensor, index: Any) -> Tensor:
    """`index` is anything that numpy can index with."""
    return move(lambda array: np.array(array[index]), x)


def overwritten(destination: Tensor, index: Any, source: Tensor) -> Tensor:
    same_type(destination, source)

    def write(old: Array, new: Array) -> Array:
        result = old.copy()
        result[index] = new
        return result

    return move(write, destination, source)


def padded(x: Tensor, low: Sequence[int], high: Sequence[int], scalar: Tensor) -> Tensor:
    shape = [sum(parts) for parts in zip(low, x.shape, high, strict=True)]
    inside = tuple(slice(start, start + size) for start, size in zip(low, x.shape, strict=True))
    return overwritten(filled(scalar, shape), inside, x)
