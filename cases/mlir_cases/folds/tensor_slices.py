"""Folds of tensor.extract_slice and tensor.insert_slice."""

from mlir_cases.folds.compositions import composed, hidden, matrix, patch, patched
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import data, fixed, index, listed
from mlir_harness import I32, Value, tensor


def put_back_in_strides() -> Value:
    x = matrix()
    return tensor.insert_slice(tensor.extract_slice(x, (0, 0), (2, 2)), x, (0, 0), (2, 2), (2, 1))


def inserted(x: Value, rows: int | Value = 2) -> Value:
    return tensor.insert_slice(x, matrix(), (1, 1), (rows, 2))


PATTERNS = [
    Pattern(
        "tensor::ExtractSliceOp::fold",
        fires=composed("extract_everything", "extract_from_a_splat", "extract_what_was_inserted"),
        misses={
            **composed("extract_everything_backwards", "extract_beside_the_inserted"),
            "extract_from_a_constant": lambda: tensor.extract_slice(listed(I32, (4,)), (1,), (2,)),
            "extract_the_inserted_in_strides": lambda: tensor.extract_slice(
                patched(), (1, 1), (2, 2), (1, 2)
            ),
            "extract_within_one_open_type": lambda: tensor.extract_slice(
                matrix(dynamic=[0]), (0, 0), (index(2), 4)
            ),
        },
    ),
    Pattern(
        "OpWithOffsetSizesAndStridesConstantArgumentFolder",
        fires=composed("extract_by_constants"),
        misses={
            "extract_by_arguments": lambda: tensor.extract_slice(
                matrix(), (index(1), 0), (index(2), 2), (1, index(2))
            ),
        },
    ),
    Pattern(
        "ExtractSliceOpCastFolder",
        fires=composed("extract_from_a_cast"),
        misses={
            "extract_from_a_refining_cast": lambda: tensor.extract_slice(
                hidden(matrix(dynamic=[0])), (1, 1), (2, 2)
            ),
        },
    ),
    Pattern(
        "tensor::InsertSliceOp::fold",
        fires={
            **composed("insert_everything", "insert_what_was_extracted"),
            **composed("insert_over_the_inserted"),
            "insert_nothing": lambda: inserted(data(I32, (0, 2)), 0),
        },
        misses={
            **composed("insert_beside_the_inserted", "insert_the_extracted_elsewhere"),
            "insert_the_extracted_in_strides": put_back_in_strides,
            "insert_what_another_held": lambda: inserted(
                tensor.extract_slice(matrix(100), (1, 1), (2, 2))
            ),
            "insert_over_the_inserted_in_strides": lambda: tensor.insert_slice(
                data(I32, (2, 2), 150), patched(), (1, 1), (2, 2), (1, 2)
            ),
            "insert_everything_backwards": lambda: tensor.insert_slice(
                matrix(100), matrix(), (2, 0), (3, 4), (-1, 1)
            ),
            "insert_within_one_open_type": lambda: tensor.insert_slice(
                data(I32, (2, 4), 100, [0]), matrix(dynamic=[0]), (0, 0), (index(2), 4)
            ),
        },
    ),
    Pattern(
        "InsertSliceOpConstantArgumentFolder<InsertSliceOp>",
        fires=composed("insert_by_constants"),
        misses={"insert_by_arguments": lambda: inserted(patch([0]), index(2))},
    ),
    Pattern(
        "InsertSliceOpCastFolder<InsertSliceOp>",
        fires={
            "insert_a_cast": lambda: inserted(hidden(patch(), 0), index(2)),
            "insert_slice_into_a_cast": lambda: tensor.insert_slice(
                patch(), hidden(matrix(), 1), (1, 1), (2, 2)
            ),
            "insert_a_cast_of_smaller_rank": lambda: tensor.insert_slice(
                hidden(data(I32, (3,), 100), 0), matrix(), (1, 1), (1, index(3))
            ),
        },
        misses={"insert_a_refining_cast": lambda: inserted(hidden(patch([0])))},
    ),
    Pattern(
        "InsertSliceOpSourceCastInserter<InsertSliceOp>",
        fires=composed("insert_by_constants"),
        misses={
            "insert_a_smaller_rank_by_constants": lambda: tensor.insert_slice(
                data(I32, (3,), 100, [0]), matrix(), (1, 1), (1, fixed(3))
            )
        },
    ),
]
