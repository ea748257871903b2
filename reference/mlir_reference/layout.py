"""TOSA's ops that move data. They are exact, for subnormals and signed zeros too."""

import builtins
import math
from collections.abc import Sequence

import numpy as np

from mlir_reference.errors import defined, legal
from mlir_reference.movement import joined, padded, picked, reshaped
from mlir_reference.rules import affordable, in_range, listed, not_empty, one_per_axis
from mlir_reference.tensor import Tensor, move


def concat(inputs: Sequence[Tensor], axis: int) -> Tensor:
    """The inputs follow one another along the axis, in the order given."""
    not_empty(*inputs)
    return joined(inputs, axis)


def identity(x: Tensor) -> Tensor:
    """The result has the shape and the elements of the input."""
    return x


def pad(x: Tensor, padding: Sequence[int], value: float = 0) -> Tensor:
    """Each axis in turn takes two numbers from the padding: how many copies of the pad value go
    before the input, and how many after."""
    not_empty(x)
    legal(x.shape, "pad needs an input of rank 1 or more, got rank 0")
    legal(
        len(padding) == 2 * len(x.shape),
        f"padding needs two numbers per axis of {x.shape}, got {padding}",
    )
    legal(min(padding) >= 0, f"padding must not be negative, got {padding}")
    legal(np.ndim(value) == 0, f"pad takes one pad value, got {value}")
    return padded(x, padding[::2], padding[1::2], Tensor.exactly(value, x.dtype))


def reshape(x: Tensor, shape: Sequence[int]) -> Tensor:
    """The elements keep their row-major order. One size may be -1, which stands for whatever
    keeps their number the same."""
    not_empty(x)
    given = [size for size in shape if size != -1]
    legal(
        len(shape) - len(given) <= 1 and all(size > 0 for size in given),
        f"sizes must be positive, except for one -1, got {shape}",
    )
    count = x.value.size
    sizes = [count // math.prod(given) if size == -1 else size for size in shape]
    legal(math.prod(sizes) == count, f"the shape {shape} must hold the {count} elements exactly")
    return reshaped(x, sizes)


def reverse(x: Tensor, axis: int) -> Tensor:
    """Along the axis, of size n, element i of the result is element n - 1 - i of the input."""
    not_empty(x)
    in_range("reverse's axis", axis, 0, len(x.shape) - 1)
    return move(lambda array: np.flip(array, axis), x)


def slice(x: Tensor, start: Sequence[int], size: Sequence[int]) -> Tensor:
    """The result is the block of the given size whose first element is at `start`. A size of -1
    reaches to the end of its axis."""
    one_per_axis(x, start=start, size=size)
    legal(all(n > 0 or n == -1 for n in size), f"sizes must be positive or -1, got {size}")
    block = []
    for first, count, length in zip(start, size, x.shape, strict=True):
        end = length if count == -1 else first + count
        defined(
            0 <= first < end <= length,
            f"the slice must lie inside {x.shape}, got start {start} and size {size}",
        )
        block.append(builtins.slice(first, end))
    return picked(x, tuple(block))


def tile(x: Tensor, multiples: Sequence[int]) -> Tensor:
    """The whole input is repeated along each axis, so the result's element i along an axis of
    size n is the input's element i mod n."""
    not_empty(x)
    one_per_axis(x, multiples=multiples)
    legal(all(count > 0 for count in multiples), f"multiples must be positive, got {multiples}")
    affordable([*x.shape, *multiples])
    return move(lambda array: np.tile(array, multiples), x)


def transpose(x: Tensor, perms: int | Sequence[int]) -> Tensor:
    """Axis i of the result is axis perms[i] of the input."""
    not_empty(x)
    order = listed(perms)
    legal(
        sorted(order) == list(range(len(x.shape))),
        f"perms must list each axis of {x.shape} once, got {order}",
    )
    return move(lambda array: array.transpose(order), x)
