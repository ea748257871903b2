"""Folds of tensor.pad."""

from collections.abc import Sequence

from mlir_cases.folds.compositions import and_its_operand, composed, hidden, matrix, number
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import data, index, scalar
from mlir_harness import I32, Value, tensor


def taller(x: Value, rows: int | Value = 1) -> Value:
    return tensor.pad(x, (rows, 0), (0, 0), number(9)).declared([0])


def padded_twice_with(first: Value, second: Value) -> Value:
    once = tensor.pad(matrix(), (index(1), 0), (0, 2), first)
    return tensor.pad(once, (2, 1), (index(3), 0), second)


def slices_and_pads(
    offsets: Sequence[int] = (0, 1), rows: int = 4, stride: int = 1, low: int = 0, high: int = 0
) -> Value:
    """With the defaults, rows and then columns are cut and padded at their ends."""
    top = tensor.extract_slice(data(I32, (5, 6)), (1, 0), (index(2), 6), (stride, 1))
    tall = tensor.pad(top, (low, 0), (index(2 - low), 0), number(9))
    left = tensor.extract_slice(tall, offsets, (rows, index(3)))
    return tensor.pad(left, (0, 0), (high, index(1)), number(9))


PATTERNS = [
    Pattern(
        "tensor::PadOp::fold",
        fires=composed("tensor_pad_by_nothing"),
        misses={"pad_within_one_open_type": lambda: taller(matrix(dynamic=[0]))},
    ),
    Pattern(
        "FoldStaticZeroPadding",
        fires=composed("pad_an_open_size_by_nothing"),
        misses={"pad_perhaps_by_nothing": lambda: taller(matrix(dynamic=[0]), index(0))},
    ),
    Pattern(
        "FoldSourceTensorCast",
        fires={
            **composed("pad_a_cast"),
            "pad_a_cast_at_run_time": lambda: taller(hidden(matrix(), 0), index(2)),
        },
        misses={"pad_a_refining_cast": lambda: taller(hidden(matrix(dynamic=[0, 1]), 0))},
    ),
    Pattern(
        "FoldTargetTensorCast",
        fires=composed("cast_of_pad"),
        misses={
            "hiding_cast_of_pad": lambda: hidden(taller(matrix(dynamic=[0])), 0, 1),
            "cast_of_a_shared_pad": lambda: and_its_operand(hidden(taller(matrix(dynamic=[0])))),
        },
    ),
    Pattern(
        "FoldStaticPadding",
        fires={**composed("pad_by_constants"), "pad_to_an_open_size": lambda: taller(matrix())},
        misses={"pad_by_an_argument": lambda: taller(matrix(), index(2))},
    ),
    Pattern(
        "FoldConsecutiveConstantPadding",
        fires={
            **composed("pad_twice"),
            "pad_twice_at_run_time": lambda: padded_twice_with(*[scalar(I32)] * 2),
        },
        misses={
            **composed("pad_twice_with_other_values"),
            "pad_twice_with_two_arguments": lambda: padded_twice_with(scalar(I32), scalar(I32, 7)),
        },
    ),
    Pattern(
        "FoldOrthogonalPaddings",
        fires={**composed("pad_each_axis"), "pad_rows_and_then_columns": slices_and_pads},
        misses={
            **composed("pad_each_axis_with_other_values", "pad_each_axis_at_two_offsets"),
            "pad_each_axis_in_strides": lambda: slices_and_pads(stride=2),
            "pad_each_axis_in_front": lambda: slices_and_pads(low=1),
            "pad_each_axis_and_one_again": lambda: slices_and_pads(high=1),
            "pad_each_axis_and_cut_the_padding": lambda: slices_and_pads(rows=3),
            "pad_each_axis_and_skip_a_row": lambda: slices_and_pads((1, 1), rows=3),
        },
    ),
]
