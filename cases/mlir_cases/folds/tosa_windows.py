"""Folds of TOSA's pools, convolutions, reductions and resize."""

from collections.abc import Sequence
from typing import Any

from mlir_cases.folds.pattern import Pattern
from mlir_cases.inputs import Shape
from mlir_cases.terms import terms
from mlir_harness import F32, I1, I8, I32, DType, Value, tosa

ROWS_AND_COLUMNS = (0, 0, 1, 0, 0, 2, 0, 0)


def image(dtype: DType = F32, size: Shape = (3, 3)) -> Value:
    return terms(dtype, (1, *size, 2))


def padded(dtype: DType, value: float, padding: Sequence[int] = ROWS_AND_COLUMNS) -> Value:
    return tosa.pad(image(dtype), padding, value)


def convolved(op: str, x: Value, **attributes: Any) -> Value:
    channels = x.shape[3]
    shape = (2, 3, channels, 1) if op == "depthwise_conv2d" else (channels, 2, 3, channels)
    weight, bias = terms(x.dtype, shape), terms(F32 if x.dtype is F32 else I32, (channels,))
    result: Value = getattr(tosa, op)(x, weight, bias, pad=(1, 0, 1, 0), **attributes)
    return result


def pad_into(op: str, name: str) -> Pattern:
    return Pattern(
        f"FoldPadToTensorOp<{name}>",
        fires={
            f"{op}_of_zeros": lambda: convolved(op, padded(F32, 0)),
            f"{op}_of_its_zero_point": lambda: convolved(op, padded(I8, -9), input_zp=-9),
            f"{op}_of_zeros_with_gaps": lambda: convolved(
                op, padded(F32, -0.0), stride=(3, 1), dilation=(1, 2)
            ),
        },
        misses={
            f"{op}_of_ones": lambda: convolved(op, padded(F32, 1)),
            f"{op}_of_zeros_off_its_zero_point": lambda: convolved(op, padded(I8, 0), input_zp=-9),
            f"{op}_of_the_zero_point_of_its_weights": lambda: convolved(
                op, padded(I8, 5), weight_zp=5
            ),
            f"{op}_of_another_batch": lambda: convolved(op, padded(F32, 0, (1, 0, 1, *[0] * 5))),
            f"{op}_of_another_channel": lambda: convolved(op, padded(F32, 0, (*[0] * 5, 1, 0, 1))),
        },
    )


def reduction(op: str, name: str, dtype: DType) -> Pattern:
    reduce = getattr(tosa, op)
    return Pattern(
        f"tosa::{name}::fold",
        fires={f"{op}_of_one": lambda: reduce(terms(dtype, (3, 1)), 1)},
        misses={f"{op}_beside_one": lambda: reduce(terms(dtype, (3, 1)), 0)},
    )


PATTERNS = [
    pad_into("conv2d", "Conv2DOp"),
    pad_into("depthwise_conv2d", "DepthwiseConv2DOp"),
    Pattern(
        "FoldPadToTensorOp<MaxPool2dOp>",
        fires={
            "max_pool_of_the_least_integer": lambda: tosa.max_pool2d(padded(I8, -128), (2, 3)),
            "max_pool_of_the_least_float": lambda: tosa.max_pool2d(
                padded(F32, F32.min), (2, 3), (2, 1), (0, 0, 1, 0)
            ),
        },
        misses={
            "max_pool_of_zeros": lambda: tosa.max_pool2d(padded(I8, 0), (2, 3)),
            "max_pool_of_padding_alone": lambda: tosa.max_pool2d(padded(I8, -128), (2, 2)),
            "max_pool_of_two_paddings_alone": lambda: tosa.max_pool2d(
                padded(I8, -128), (2, 3), pad=(1, 0, 0, 0)
            ),
        },
    ),
    Pattern(
        "MaxPool2dIsNoOp",
        fires={
            "max_pool_one_pixel": lambda: tosa.max_pool2d(image(size=(1, 1)), (1, 1)),
            "max_pool_one_tap": lambda: tosa.max_pool2d(image(I8), (1, 1)),
        },
        misses={
            "max_pool_one_tap_in_strides": lambda: tosa.max_pool2d(image(), (1, 1), (2, 1)),
            "max_pool_to_the_same_size": lambda: tosa.max_pool2d(image(), (1, 2), pad=(0, 0, 1, 0)),
        },
    ),
    Pattern(
        "AvgPool2dIsNoOp",
        fires={"avg_pool_one_tap": lambda: tosa.avg_pool2d(image(), (1, 1))},
        misses={
            "avg_pool_one_tap_in_strides": lambda: tosa.avg_pool2d(image(), (1, 1), (1, 2)),
            "avg_pool_to_the_same_size": lambda: tosa.avg_pool2d(image(), (2, 1), pad=(0, 1, 0, 0)),
            "avg_pool_to_a_zero_point": lambda: tosa.avg_pool2d(image(I8), (1, 1), output_zp=5),
        },
    ),
    Pattern(
        "tosa::ResizeOp::fold",
        fires={
            "resize_by_one": lambda: tosa.resize(image(I8), "nearest", (1, 1, 1, 1)),
            "resize_by_two_halves": lambda: tosa.resize(image(), "bilinear", (2, 2, 3, 3)),
        },
        misses={
            "resize_by_one_and_widen": lambda: tosa.resize(image(I8), "bilinear", (2, 2, 2, 2)),
            "resize_by_one_at_an_offset": lambda: tosa.resize(
                image(), "bilinear", (2, 2, 2, 2), (1, 0), (1, 0)
            ),
            "resize_by_one_and_crop": lambda: tosa.resize(
                image(), "nearest", (1, 1, 1, 1), (0, 0), (0, -1)
            ),
            "resize_and_crop_to_the_same_size": lambda: tosa.resize(
                image(), "nearest", (2, 1, 1, 1), (0, 0), (-2, 0)
            ),
        },
    ),
    reduction("reduce_all", "ReduceAllOp", I1),
    reduction("reduce_any", "ReduceAnyOp", I1),
    reduction("reduce_max", "ReduceMaxOp", I8),
    reduction("reduce_min", "ReduceMinOp", F32),
    reduction("reduce_product", "ReduceProductOp", F32),
    reduction("reduce_sum", "ReduceSumOp", I32),
    reduction("argmax", "ArgMaxOp", F32),
]
