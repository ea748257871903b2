"""TOSA's gather and scatter. The data is [N, K, C] and the indices are [N, W]."""

import numpy as np

from mlir_reference.dtypes import Array
from mlir_reference.errors import NotModelled, defined, legal
from mlir_reference.movement import overwritten, picked
from mlir_reference.rules import affordable, integer_type, not_empty
from mlir_reference.tensor import Tensor


def gather(x: Tensor, indices: Tensor) -> Tensor:
    """result[n, w, c] is values[n, indices[n, w], c]."""
    rows = _rows(x, indices)
    affordable([*indices.shape, x.shape[2]])
    result = picked(x, rows)
    return result if indices.is_exact else result.released(indices.inexact[..., None])


def scatter(x: Tensor, indices: Tensor, updates: Tensor) -> Tensor:
    """The result is the first operand, except that result[n, indices[n, w], c] is the last
    operand's element [n, w, c]. No index may repeat within a batch."""
    rows = _rows(x, indices)
    shape = (*indices.shape, x.shape[2])
    legal(updates.shape == shape, f"scatter's updates must have shape {shape}, got {updates.shape}")
    if not indices.is_exact:
        raise NotModelled("a scatter whose indices are computed inexactly")
    ordered = np.sort(indices.value)
    defined(np.diff(ordered) != 0, "no index may repeat within a batch", ordered[:, 1:])
    return overwritten(x, rows, updates)


def _rows(x: Tensor, indices: Tensor) -> tuple[Array, Array]:
    integer_type(indices)
    not_empty(x, indices)
    legal(
        (len(x.shape), len(indices.shape)) == (3, 2) and x.shape[0] == indices.shape[0],
        f"the data must be [N, K, C] and the indices [N, W], got {x.shape} and {indices.shape}",
    )
    batches, count, _ = x.shape
    for end in (indices.low, indices.high):
        defined((end >= 0) & (end < count), f"an index must be from 0 to {count - 1}", end)
    return np.arange(batches)[:, None], indices.value
