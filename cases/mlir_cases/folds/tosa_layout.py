"""Folds of TOSA's ops that move data."""

from mlir_cases.folds.compositions import composed, matrix
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import data, listed
from mlir_harness import I32, Value, tosa


def three_joined(axis: int) -> Value:
    return tosa.concat([matrix(), matrix(50), matrix(100)], axis)


def nested(inner_axis: int) -> Value:
    inner = tosa.concat([matrix(), matrix(50)], inner_axis)
    return tosa.concat([inner, data(I32, inner.shape, 100), inner], 0)


def open_frame() -> Value:
    return tosa.pad(matrix(dynamic=[0]), (1, 0, 2, 2), 9).declared([0])


PATTERNS = [
    Pattern("tosa::PadOp::fold", composed("pad_by_nothing"), composed("pad_one_side")),
    Pattern(
        "tosa::TileOp::fold",
        fires=composed("tile_once"),
        misses={
            **composed("tile_one_axis"),
            "tile_an_open_axis": lambda: tosa.tile(matrix(dynamic=[0]), (2, 1)).declared([0]),
        },
    ),
    Pattern(
        "tosa::ReverseOp::fold",
        fires=composed("reverse_a_unit_axis", "reverse_a_splat"),
        misses={
            **composed("reverse_twice", "reverse_both_axes"),
            "reverse_beside_a_unit_axis": lambda: tosa.reverse(data(I32, (3, 1)), 0),
            "reverse_a_constant": lambda: tosa.reverse(listed(I32, (3, 2)), 0),
        },
    ),
    Pattern(
        "tosa::ReshapeOp::fold",
        fires=composed(
            *("reshape_to_the_same", "reshape_and_back", "reshape_twice"),
            *("reshape_a_splat", "reshape_a_constant"),
        ),
        misses={
            **composed("reshape_a_shared_constant"),
            "reshape_two_open_sizes": lambda: tosa.reshape(matrix(dynamic=[0, 1]), (4, 3)),
        },
    ),
    Pattern(
        "tosa::TransposeOp::fold",
        fires=composed("transpose_in_order", "transpose_a_splat"),
        misses={"transpose_a_square": lambda: tosa.transpose(data(I32, (3, 3)), (1, 0))},
    ),
    Pattern(
        "ConsolidateTransposeOptimization",
        fires=composed("transpose_and_back", "transpose_twice"),
        misses={
            "transposes_around_a_reverse": lambda: tosa.transpose(
                tosa.reverse(tosa.transpose(matrix(), (1, 0)), 0), (1, 0)
            ),
        },
    ),
    Pattern(
        "TransposeIsReshape",
        fires={
            **composed("transpose_unit_axes"),
            "transpose_an_open_row": lambda: tosa.transpose(
                data(I32, (1, 4), dynamic=[1]), (1, 0)
            ).declared([0]),
        },
        misses={
            **composed("transpose_around_a_unit_axis"),
            "transpose_an_open_unit_axis": lambda: tosa.transpose(
                data(I32, (1, 4), dynamic=[0]), (1, 0)
            ).declared([1]),
        },
    ),
    Pattern(
        "ConcatOptimization",
        fires={
            "concat_alone": lambda: tosa.concat([matrix()], 0),
            "concat_alone_to_an_open_size": lambda: tosa.concat([matrix()], 0).declared([0]),
        },
        misses={"concat_with_itself": lambda: tosa.concat([matrix()] * 2, 0)},
    ),
    Pattern(
        "ConsecutiveConcatOptimization",
        fires={"concat_of_concats": lambda: nested(0)},
        misses={"concat_of_concats_across": lambda: nested(1)},
    ),
    Pattern(
        "tosa::SliceOp::fold",
        fires={
            **composed("slice_everything", "slice_a_splat", "slice_one_constant"),
            "slice_all_of_an_open_size": lambda: tosa.slice(
                matrix(dynamic=[0]), (0, 0), (-1, 4)
            ).declared([0]),
        },
        misses={
            "slice_two_constants": lambda: tosa.slice(listed(I32, (3, 4)), (2, 1), (1, 2)),
            "slice_the_end_of_an_open_size": lambda: tosa.slice(
                matrix(dynamic=[0]), (1, 0), (-1, 4)
            ).declared([0]),
            "slice_the_start_of_an_open_size": lambda: tosa.slice(
                matrix(dynamic=[0]), (0, 0), (2, 4)
            ),
        },
    ),
    Pattern(
        "ConcatSliceOptimization",
        fires={
            **composed("slice_first_of_concat", "slice_second_of_concat"),
            "slice_the_middle_input": lambda: tosa.slice(three_joined(1), (1, 4), (2, 4)),
            "slice_the_last_column": lambda: tosa.slice(three_joined(1), (0, 11), (3, 1)),
        },
        misses={
            **composed("slice_across_concat"),
            "slice_one_past_an_input": lambda: tosa.slice(three_joined(1), (0, 4), (3, 5)),
            "slice_one_before_an_input": lambda: tosa.slice(three_joined(0), (5, 0), (2, 4)),
        },
    ),
    Pattern(
        "PadSliceOptimization",
        fires={
            **composed("slice_inside_pad", "slice_across_pad"),
            **composed("slice_leading_padding", "slice_trailing_padding"),
            "slice_pad_beside_an_open_size": lambda: tosa.slice(
                open_frame(), (0, 1), (-1, 6)
            ).declared([0]),
        },
        misses={
            **composed("slice_shared_pad"),
            "slice_pad_along_an_open_size": lambda: tosa.slice(open_frame(), (1, 1), (2, 6)),
        },
    ),
    Pattern(
        "SliceDynamicSizeCanonicalization",
        fires={"slice_to_a_static_end": lambda: tosa.slice(matrix(), (1, 1), (-1, 2))},
        misses={
            "slice_to_an_open_end": lambda: tosa.slice(matrix(), (1, 1), (-1, 2)).declared([0]),
        },
    ),
]
