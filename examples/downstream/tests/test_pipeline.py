"""These go through the passes in pyproject.toml."""

import numpy as np
import pytest

from mlir_harness import F32, argument, constant, tosa


@pytest.mark.parametrize("dynamic", [(), (0,)], ids=["static", "dynamic_batch"])
def test_dense_layer(check, dynamic):
    x = argument(np.linspace(-2, 2, 24).reshape(2, 3, 4), F32, dynamic=dynamic)
    product = tosa.matmul(x, argument(np.ones((2, 4, 5)), F32, dynamic=dynamic))
    bias = constant(np.arange(5).reshape(1, 1, 5), F32)
    check(tosa.clamp(tosa.add(product.declared(dynamic=dynamic), bias), 0, 6))


def test_the_pipeline_lowers_a_gate(check):
    x = argument(np.linspace(-4, 4, 9), F32)
    check(tosa.mul(x, tosa.sigmoid(x)), folds=["tosa.mul", "tosa.sigmoid"])
