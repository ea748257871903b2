"""Folds that move sizes between types and values: tensor.cast, dim, empty and concat."""

from mlir_cases.folds.compositions import composed, hidden, matrix, patch, sizes_of
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import data, fixed, index, scalar
from mlir_harness import I32, Value, tensor


def written(blank: Value) -> Value:
    return tensor.insert_slice(patch(), blank, (1, 2), (2, 2))


def blank(rows: Value) -> Value:
    return tensor.empty((rows, 4), I32)


def top_rows() -> Value:
    return tensor.extract_slice(matrix(), (1, 0), (index(2), 3))


PATTERNS = [
    Pattern(
        "ChainedTensorCast",
        fires={
            "cast_one_size_and_then_another": lambda: hidden(hidden(matrix(dynamic=[0, 1]), 0)),
        },
        misses={
            "cast_through_a_static_type": lambda: hidden(hidden(matrix(dynamic=[0])), 0, 1),
        },
    ),
    Pattern(
        "TensorCastExtractSlice",
        fires={
            **composed("cast_of_slice"),
            "cast_of_smaller_rank_slice": lambda: hidden(
                tensor.extract_slice(matrix(), (1, 1), (1, index(3)), None, [0])
            ),
        },
        misses={"hiding_cast_of_slice": lambda: hidden(top_rows(), 0, 1)},
    ),
    Pattern(
        "tensor::DimOp::fold",
        fires={
            **composed("dim_of_cast", "dim_of_slice"),
            "dim_that_is_static": lambda: tensor.dim(matrix(dynamic=[0]), 1),
        },
        misses={
            "dim_that_is_open": lambda: tensor.dim(matrix(dynamic=[0]), 0),
            "dim_of_any_axis": lambda: tensor.dim(matrix(), index(1)),
        },
    ),
    Pattern(
        "DimOfCastOp",
        fires={"any_dim_of_cast": lambda: tensor.dim(hidden(matrix(dynamic=[0])), index(1))},
        misses={"any_dim_of_slice": lambda: tensor.dim(top_rows(), index(0))},
    ),
    Pattern(
        "DimOfDestStyleOp",
        fires={
            **composed("dim_of_insert_slice"),
            "dim_of_insert": lambda: sizes_of(
                tensor.insert(scalar(I32), matrix(dynamic=[1]), (0, 0))
            ),
        },
        misses={
            "dim_of_pad": lambda: sizes_of(
                tensor.pad(matrix(dynamic=[0]), (1, 0), (0, 2), scalar(I32)).declared([0])
            )
        },
    ),
    Pattern(
        "DimOfReshapeOp",
        fires={
            **composed("dim_of_reshape"),
            "any_dim_of_reshape": lambda: tensor.dim(tensor.reshape(matrix(), (2, 6)), index(1)),
        },
        misses={
            "any_dim_of_collapse": lambda: tensor.dim(
                tensor.collapse_shape(matrix(), [[0, 1]]), index(0)
            )
        },
    ),
    Pattern(
        "FoldEmptyTensorWithDimOp",
        fires=composed("dim_of_empty"),
        misses={"any_dim_of_empty": lambda: tensor.dim(blank(index(3)), index(0))},
    ),
    Pattern(
        "ReplaceEmptyTensorStaticShapeDims",
        fires={"empty_of_a_constant_size": lambda: written(blank(fixed(3)))},
        misses={"empty_of_a_run_time_size": lambda: written(blank(index(3)))},
    ),
    Pattern(
        "FoldEmptyTensorWithCastOp",
        fires={"refining_cast_of_empty": lambda: written(hidden(blank(index(3))))},
        misses={"hiding_cast_of_empty": lambda: written(hidden(blank(index(3)), 0, 1))},
    ),
    Pattern(
        "tensor::ConcatOp::fold",
        fires=composed("concat_one"),
        misses={"concat_one_twice": lambda: tensor.concat([matrix()] * 2, 1)},
    ),
    Pattern(
        "SingleInputConcatOp",
        fires={"concat_one_to_an_open_size": lambda: tensor.concat([matrix()], 0).declared([1])},
        misses={"concat_one_and_nothing": lambda: tensor.concat([matrix(), data(I32, (0, 4))], 0)},
    ),
    Pattern(
        "InferConcatOperandTypes",
        fires=composed("concat_static_and_open"),
        misses={
            "concat_along_an_open_size": lambda: tensor.concat(
                [matrix(), matrix(100, [0])], 0
            ).declared([0]),
        },
    ),
    Pattern(
        "InferConcatResultType",
        fires=composed("concat_to_an_open_result"),
        misses={
            "concat_beside_an_open_size": lambda: tensor.concat(
                [matrix(0, [1]), matrix(100, [1])], 0
            ).declared([1]),
        },
    ),
]
