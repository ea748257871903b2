"""TOSA's ops that move data. They are exact, for subnormals and signed zeros too."""

from collections.abc import Sequence

import numpy as np

from mlir_reference.errors import legal
from mlir_reference.rules import in_range, same_type
from mlir_reference.tensor import Tensor, move


def concat(inputs: Sequence[Tensor], axis: int) -> Tensor:
    legal(len(inputs) > 0, "concat needs at least one input, got none")
    same_type(*inputs)
    shapes = [x.shape for x in inputs]
    legal(all(shapes), f"concat needs inputs of rank 1 or more, got shapes {shapes}")
    legal(all(map(all, shapes)), f"no dimension may be 0, got shapes {shapes}")
    in_range("concat's axis", axis, 0, len(shapes[0]) - 1)
    legal(
        len({(len(shape), shape[:axis], shape[axis + 1 :]) for shape in shapes}) == 1,
        f"concat's inputs may differ only along axis {axis}, got shapes {shapes}",
    )
    return move(lambda *arrays: np.concatenate(arrays, axis), *inputs)


def identity(x: Tensor) -> Tensor:
    return x
