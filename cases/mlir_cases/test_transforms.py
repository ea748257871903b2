"""One program of each kind through each transform. No tile size divides these sizes."""

import numpy as np
import pytest

from mlir_cases.inputs import contrasting_image, distinct_values, random_values
from mlir_cases.parameters import label
from mlir_harness import F16, F32, I8, I16, I32, argument, constant, half_pixel, tensor, tosa

pytestmark = pytest.mark.axes(transforms=True)


def data(dtype, *shape):
    return argument(distinct_values(dtype, shape, start=len(shape)), dtype)


def small(dtype, *shape, start=0):
    return argument(np.int64(distinct_values(F32, shape, start)) // 4, dtype)


def test_elementwise_chain(check):
    x, y = small(I32, 5, 7), small(I32, 5, 7, start=35)
    check(tosa.sub(tosa.mul(tosa.abs(x), y), tosa.maximum(x, y)))


def test_broadcasts_and_unit_dimensions(check):
    x, y = data(F32, 5, 1, 7, 1), data(F32, 1, 1, 7, 3)
    check(tosa.sub(tosa.mul(x, y), constant(np.full((1, 1, 1, 1), 2.5), F32)))


def test_value_with_two_uses(check):
    x = argument(random_values(F16, (3, 5)), F16)
    shared = tosa.tanh(x)
    check([tosa.sub(shared, x), shared])


def test_comparison_and_select(check):
    x, y = data(I32, 3, 5), data(I32, 1, 5)
    larger = tosa.greater(x, y)
    check([tosa.select(larger, y, x), larger])


def test_casts_of_narrow_integers(check):
    check(tosa.cast(tosa.cast(tosa.bitwise_not(data(I16, 3, 5, 3)), I8), F32))


def test_reciprocal_of_a_constant(check):
    check(tosa.mul(tosa.reciprocal(constant(random_values(F32, (3, 5)), F32)), data(F32, 3, 5)))


def test_rescale_and_table(check):
    scaled = tosa.rescale(small(I32, 5, 3), I8, 1 << 30, 29)
    check(tosa.table(scaled, constant(distinct_values(I8, (256,)), I8)))


def test_resize(check):
    image = argument(contrasting_image(F32, (1, 3, 4, 1)), F32)
    check(tosa.resize(image, "bilinear", **half_pixel((3, 4), (5, 7))))


def test_concat_between_elementwise_ops(check):
    x, y = data(F32, 3, 1, 5), data(F32, 2, 1, 5)
    check(tosa.negate(tosa.concat([tosa.abs(x), y], 0)))


def test_reshapes_between_elementwise_ops(check):
    flat = tensor.collapse_shape(tosa.abs(data(F32, 3, 5, 2)), [[0, 1], [2]])
    check(tosa.negate(tensor.expand_shape(tosa.add(flat, flat), [[0, 1], [2]], (5, 3, 2))))


def test_results_with_sizes_left_open(check):
    x = small(I32, 3, 5)
    check(tosa.bitwise_not(tosa.abs(x).declared(dynamic=[0])).declared(dynamic=[0]))


def test_pad_and_slice(check):
    padded = tosa.pad(tosa.abs(data(F32, 3, 1, 5)), [1, 1, 0, 0, 2, 0], 1.5)
    check(tosa.negate(tosa.slice(padded, [1, 0, 1], [3, 1, 5])))


def test_transposes_around_elementwise_ops(check):
    x, y = (tosa.transpose(small(I32, 3, 5, 7, start=start), [2, 0, 1]) for start in (0, 9))
    check(tosa.transpose(tosa.sub(tosa.abs(x), y), [1, 2, 0]))


def test_transpose_and_reduction_of_constants(check):
    weights = constant(np.int32(distinct_values(I8, (3, 5, 7))), I32)
    check(tosa.sub(tosa.reduce_sum(tosa.transpose(weights, [2, 0, 1]), 1), small(I32, 7, 1, 5)))


def test_reduction(check):
    check(tosa.reduce_max(tosa.reduce_sum(tosa.abs(small(I32, 5, 7, 3)), 1), 0))


def test_matmul(check):
    check(tosa.matmul(small(F32, 1, 5, 7), small(F32, 1, 7, 3, start=35)))


def test_conv2d(check):
    image, weight = small(F32, 1, 6, 8, 3), small(F32, 5, 2, 3, 3, start=7)
    check(tosa.conv2d(image, weight, small(F32, 5), pad=(0, 0, 1, 0)))


def test_depthwise_conv2d_of_one_pixel(check):
    image, weight = data(I8, 1, 5, 7, 3), data(I8, 1, 1, 3, 2)
    check(tosa.depthwise_conv2d(image, weight, small(I32, 6), input_zp=3, weight_zp=-2))


@pytest.mark.parametrize("stride", [(1, 1), (2, 3)], ids=label)
def test_transpose_conv2d(check, stride):
    image, weight = small(F32, 1, 3, 4, 2), small(F32, 3, 3, 2, 2, start=7)
    check(tosa.transpose_conv2d(image, weight, small(F32, 3), stride=stride))


def test_pools(check):
    image = data(F32, 1, 5, 7, 3)
    check([tosa.max_pool2d(image, (3, 2)), tosa.avg_pool2d(image, (2, 3), pad=(1, 0, 1, 1))])


@pytest.mark.parametrize("shape", [(5, 7), (5, 1, 3)], ids=label)
def test_linalg_that_is_encoded_throughout(check, shape):
    """tosa-to-linalg loses encodings, so the transforms would otherwise see few."""
    from mlir_cases.modules import differences

    x, y = (np.int32(distinct_values(I8, shape, start)) for start in (0, 40))
    check(differences(shape, "tag"), [x, y], -y)
