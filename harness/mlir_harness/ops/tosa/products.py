"""TOSA's pools, convolutions, matmul and FFTs."""

import functools

from mlir_harness.ops.legal_types import FLOATS, FP8, between, same
from mlir_harness.ops.tosa.forms import NAN_MODE, QuantizationInfo, flag
from mlir_harness.ops.tosa.product_forms import (
    ACC_TYPE,
    OutShape,
    RequiredQuantizationInfo,
    zero_points,
)
from mlir_harness.program.forms import Attribute, Form, Operand, ResultType
from mlir_harness.program.op import Op, first_dimension
from mlir_reference import fourier, pools
from mlir_reference import products as kernels
from mlir_reference.dtypes import BF16, F16, F32, I8, I16, I32, I48


def _arrays(*names: str) -> list[Form]:
    return [Attribute(name, "array<i64>") for name in names]


_X = Operand("x")
_LOCAL_BOUND = flag("local_bound")
_FP8_PRODUCTS = between(FP8, (F16,))

_POOL = [_X, *_arrays("kernel", "stride", "pad")]
_pool = functools.partial(
    Op, types=same(I8, I16, *FLOATS, *FP8), example={"x": (1, 2, 2, 1), "kernel": (2, 2)}
)

max_pool2d = _pool("tosa.max_pool2d", pools.max_pool2d, [*_POOL, NAN_MODE])
avg_pool2d = _pool(
    "tosa.avg_pool2d",
    pools.avg_pool2d,
    [*_POOL, zero_points(QuantizationInfo, "unary_quant", input_zp="x", output_zp="x"), ACC_TYPE],
    dynamic=first_dimension,
    rounds=True,
)

_CONVOLUTION: list[Form | list[Form]] = [
    _X,
    # Upstream lowers only static weights and biases, so the axes leave their types alone.
    Operand("weight", is_data=False),
    Operand("bias", is_data=False),
    zero_points(RequiredQuantizationInfo, "conv_quant", input_zp="x", weight_zp="weight"),
    ACC_TYPE,
    _LOCAL_BOUND,
    ResultType(),
]
_SLIDING = [*_CONVOLUTION, *_arrays("pad", "stride", "dilation")]
_convolution = functools.partial(
    Op,
    types=(*same(F32, F16, BF16), (I8, I32), (I16, I48), *_FP8_PRODUCTS),
    example={"x": (1, 2, 2, 1), "weight": (1, 1, 1, 1), "bias": (1,)},
    dynamic=first_dimension,
    rounds=True,
)

conv2d = _convolution("tosa.conv2d", kernels.conv2d, _SLIDING)
conv3d = _convolution(
    "tosa.conv3d",
    kernels.conv3d,
    _SLIDING,
    example={"x": (1, 2, 2, 2, 1), "weight": (1, 1, 1, 1, 1), "bias": (1,)},
)
depthwise_conv2d = _convolution("tosa.depthwise_conv2d", kernels.depthwise_conv2d, _SLIDING)
transpose_conv2d = _convolution(
    "tosa.transpose_conv2d",
    kernels.transpose_conv2d,
    [*_CONVOLUTION, *_arrays("out_pad", "stride"), [Form(), OutShape()]],
)

matmul = Op(
    "tosa.matmul",
    kernels.matmul,
    [
        _X,
        Operand("y"),
        zero_points(QuantizationInfo, "matmul_quant", a_zp="x", b_zp="y"),
        ResultType(),
    ],
    ((I8, I32), (I16, I48), (F16, F16), (F16, F32), (BF16, F32), (F32, F32), *_FP8_PRODUCTS),
    example={"x": (1, 2, 2), "y": (1, 2, 2)},
    rounds=True,
)

_fft = functools.partial(Op, types=same(F32), dynamic=first_dimension, rounds=True)

fft2d = _fft(
    "tosa.fft2d",
    fourier.fft2d,
    [_X, Operand("imaginary"), Attribute("inverse", "bool"), _LOCAL_BOUND],
    example={"x": (1, 2, 2), "imaginary": (1, 2, 2)},
)
rfft2d = _fft("tosa.rfft2d", fourier.rfft2d, [_X, _LOCAL_BOUND], example={"x": (1, 2, 2)})
