"""tosa.conv2d, tosa.conv3d, tosa.depthwise_conv2d and tosa.transpose_conv2d."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values
from mlir_cases.parameters import label, type_pairs
from mlir_cases.terms import terms
from mlir_harness import BF16, F16, F32, I4, I8, I32, TOSA_TO_LINALG, argument, tosa

pytestmark = pytest.mark.axes(light=True)

OPS = ("conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d")
every_op = pytest.mark.parametrize("op", OPS)
RESULT_TYPE = dict(type_pairs("conv2d"))

UNEVEN = {
    "conv2d": {"pad": (2, 1, 0, 3), "stride": (2, 1), "dilation": (1, 2)},
    "conv3d": {"pad": (0, 1, 2, 1, 0, 3), "stride": (1, 2, 1), "dilation": (1, 1, 2)},
    "depthwise_conv2d": {"pad": (2, 1, 0, 3), "stride": (2, 1), "dilation": (1, 2)},
    "transpose_conv2d": {"out_pad": (-1, 0, 1, -1), "stride": (2, 3)},
}


def weight_shape(op, kernel, inputs, outputs):
    if op == "depthwise_conv2d":
        return (*kernel, inputs, outputs // inputs)
    return (outputs, *kernel, inputs)


def convolved(op, dtype, *, kernel=(3, 2), biases=4, weights=None, dynamic=(), **attributes):
    """From 2 channels to 4, on an image of 4x5 that conv3d gets 3 deep."""
    image = (4, 5)
    if op == "conv3d":
        image, kernel = (3, *image), (2, *kernel)
    x = terms(dtype, (2, *image, 2), dynamic=dynamic)
    weights = weights or (dtype if dtype.is_float else I8)
    weight = terms(weights, weight_shape(op, kernel, 2, 4), "weight")
    result = getattr(tosa, op)(x, weight, terms(RESULT_TYPE[dtype], (biases,)), **attributes)
    return result.declared(dynamic=dynamic)


def along_a_row(op, dtype, pixels, taps, bias=0, **attributes):
    ones = (1,) * (2 if op == "conv3d" else 1)
    x = argument(np.reshape(pixels, (1, *ones, -1, 1)), dtype)
    weight = argument(np.reshape(taps, weight_shape(op, (*ones, -1), 1, 1)), dtype)
    return getattr(tosa, op)(x, weight, argument([bias], RESULT_TYPE[dtype]), **attributes)


@every_op
@pytest.mark.parametrize("dtype", RESULT_TYPE, ids=label)
def test_every_type(check, op, dtype):
    check(convolved(op, dtype, **UNEVEN[op]))


@every_op
@pytest.mark.axes
def test_small(check, op):
    check(along_a_row(op, F32, [1, 10, 100], [2, -3], bias=0.5))


@every_op
def test_zero_points(check, op):
    check(convolved(op, I8, **UNEVEN[op], input_zp=-128, weight_zp=37))


@pytest.mark.parametrize("op", ["conv2d", "depthwise_conv2d"])
@pytest.mark.parametrize("name", ["input_zp", "weight_zp"])
def test_one_zero_point(check, op, name):
    check(convolved(op, I8, **UNEVEN[op], **{name: 127}))


@every_op
def test_weights_of_4_bits(check, op):
    check(convolved(op, I8, weights=I4, **UNEVEN[op]))


@every_op
def test_one_bias_for_all_channels(check, op):
    check(convolved(op, F32, biases=1, **UNEVEN[op]))


@every_op
def test_dynamic_height_and_width(check, op):
    check(convolved(op, F32, dynamic=(-3, -2), **UNEVEN[op]))


@pytest.mark.parametrize("op", ["conv2d", "depthwise_conv2d"])
@pytest.mark.parametrize(
    "window",
    [
        {"kernel": (4, 5)},
        {"kernel": (1, 1), "stride": (3, 2)},
        {"kernel": (2, 2), "dilation": (3, 2), "stride": (1, 3), "pad": (4, 0, 1, 3)},
    ],
    ids=["whole", "gaps", "only_padding"],
)
def test_window(check, op, window):
    check(convolved(op, I8, **window))


@pytest.mark.parametrize("stride", [(1, 1), (1, 2), (4, 3)], ids=label)
@pytest.mark.parametrize("out_pad", [(0, 0, 0, 0), (2, 0, 1, 3), (-2, -1, 0, -1)], ids=label)
def test_transposed_window(check, stride, out_pad):
    check(convolved("transpose_conv2d", I8, stride=stride, out_pad=out_pad, input_zp=3))


@every_op
@pytest.mark.parametrize("dtype", [F16, BF16], ids=label)
def test_wide_accumulator(check, op, dtype):
    """In the data's own type, each 1 would be rounded away."""
    taps = [2 / dtype.epsilon, *[1] * 62, 2 / dtype.epsilon]
    check(along_a_row(op, dtype, [1] * 64, taps, acc_type=F32))


@every_op
def test_edge_values(check, op):
    check(along_a_row(op, F32, edge_values(F32), [0.5, -1], local_bound=True))


@pytest.mark.parametrize("op", ["conv2d", "depthwise_conv2d"])
def test_sum_reaches_the_limit(check, op):
    bias = I32.max - 2 * 255**2
    check(along_a_row(op, I8, [127, 127, -128], [127, 127], bias, input_zp=-128, weight_zp=-128))


@pytest.mark.parametrize("dtype", [I8, F32], ids=label)
@pytest.mark.parametrize(
    "window", [{}, {"pad": (1, 0, 2, 1)}, {"stride": (3, 2)}], ids=["plain", "pad", "stride"]
)
def test_depthwise_of_one_tap_as_a_multiplication(check, dtype, window):
    points = {"input_zp": -7, "weight_zp": 11} if dtype is I8 else {}
    result = convolved("depthwise_conv2d", dtype, kernel=(1, 1), **window, **points)
    decompose = "func.func(tosa-optional-decompositions,tosa-make-broadcastable)"
    check(result, passes=f"{decompose},{TOSA_TO_LINALG}")


def test_quantized_layer(check):
    sums = convolved("conv2d", I8, pad=(1, 1, 0, 1), input_zp=-5)
    scaled = tosa.clamp(tosa.rescale(sums, I8, 1 << 30, 38, output_zp=-20), -20, 127)
    check(tosa.max_pool2d(scaled, (2, 3), stride=(2, 2)))
