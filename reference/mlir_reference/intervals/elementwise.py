"""Broadcasting, and the points at which a formula is sampled over an interval."""

import math
from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np

from mlir_reference.dtypes import Array, DType
from mlir_reference.floats import quiet
from mlir_reference.rules import broadcast_shape
from mlir_reference.tensor import Tensor, move

BLOCK = 1 << 14
"""Large tensors are worked in blocks of this many elements, which keeps temporaries in cache."""


@quiet
def elementwise(kernel: Callable[..., Tensor], dtype: DType, *operands: Tensor) -> Tensor:
    """Apply `kernel`, which gives a tensor of `dtype`, to operands broadcast to one shape."""
    shape = broadcast_shape(*operands)
    stretched = [_stretched(operand, shape) for operand in operands]
    size = math.prod(shape)
    if size <= BLOCK:
        return kernel(*stretched)

    flat = [move(_flattened, operand) for operand in stretched]
    value = low = high = np.empty(size, dtype.wide)
    nan = np.empty(size, bool)
    for start in range(0, size, BLOCK):
        block = slice(start, start + BLOCK)
        part = kernel(*(move(itemgetter(block), operand) for operand in flat))
        if low is value and not (part.low is part.value is part.high):
            low, high = value.copy(), value.copy()
        value[block], nan[block] = part.value, part.may_be_nan
        if low is not value:
            low[block], high[block] = part.low, part.high
    return move(lambda array: array.reshape(shape), Tensor(dtype, value, low, high, nan))


def _stretched(x: Tensor, shape: tuple[int, ...]) -> Tensor:
    return x if x.shape == shape else move(lambda array: np.broadcast_to(array, shape), x)


def _flattened(array: Array) -> Array:
    if not any(array.strides):
        return np.broadcast_to(array.flat[0], array.size)
    return array.reshape(-1)


def combinations(samples: Sequence[Sequence[Array]]) -> list[Array]:
    """Every choice of one sample per operand: an array per operand, with choices on axis 0."""
    choices = np.indices([len(points) for points in samples]).reshape(len(samples), -1)
    return [np.array(points)[chosen] for points, chosen in zip(samples, choices, strict=True)]
