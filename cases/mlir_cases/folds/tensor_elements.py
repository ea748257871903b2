"""Folds of the tensor ops that read or write single elements."""

from mlir_cases.folds.compositions import composed, hidden, matrix, number
from mlir_cases.folds.pattern import Pattern
from mlir_cases.values import index, listed, scalar, splat
from mlir_harness import I8, I32, INDEX, Value, arith, tensor, tosa


def assembled() -> Value:
    return tensor.from_elements([scalar(I32, start) for start in range(6)], (2, 3))


def read_back(written: tuple[int | Value, ...], read: tuple[int | Value, ...]) -> Value:
    return tensor.extract(tensor.insert(scalar(I32), matrix(), written), read)


PATTERNS = [
    Pattern(
        "tensor::ExtractOp::fold",
        fires={
            "any_element_of_a_splat": lambda: tensor.extract(splat(I32, (3,)), [index(2)]),
            "element_of_a_constant": lambda: tensor.extract(listed(I32, (3, 4)), (2, 1)),
            "element_of_elements": lambda: tensor.extract(assembled(), (1, 0)),
            "element_just_inserted": lambda: read_back((1, 2), (1, 2)),
        },
        misses={
            "any_element_of_a_constant": lambda: tensor.extract(listed(I32, (3,)), [index(2)]),
            "any_element_of_elements": lambda: tensor.extract(assembled(), (index(1), 0)),
            "element_beside_the_inserted": lambda: read_back((1, 2), (2, 1)),
            "element_perhaps_inserted": lambda: read_back((index(1), 2), (1, 2)),
        },
    ),
    Pattern(
        "ExtractFromTensorCast",
        fires=composed("element_of_cast"),
        misses={
            "element_of_a_slice": lambda: tensor.extract(
                tensor.extract_slice(matrix(), (1, 1), (2, 3)), (1, 2)
            )
        },
    ),
    Pattern(
        "ExtractElementFromIndexCast",
        fires={
            "element_of_index_cast": lambda: tensor.extract(
                arith.index_cast(matrix(), INDEX), (2, 1)
            ),
        },
        misses={"element_of_a_tosa_cast": lambda: tensor.extract(tosa.cast(matrix(), I8), (2, 1))},
    ),
    Pattern(
        "tensor::FromElementsOp::fold",
        fires={"constant_elements": lambda: tensor.from_elements([*map(number, range(6))], (3, 2))},
        misses={
            "one_unknown_element": lambda: tensor.from_elements([number(1), scalar(I32)], (2,)),
        },
    ),
    Pattern(
        "tensor::InsertOp::fold",
        fires=composed("insert_into_its_splat"),
        misses=composed("insert_into_another_splat"),
    ),
    Pattern(
        "tensor::SplatOp::fold",
        fires=composed("splat_a_constant"),
        misses={"splat_an_argument": lambda: tensor.splat(scalar(I32), (2, 3))},
    ),
    Pattern(
        "FoldTensorCastProducerOp",
        fires={
            "insert_into_a_cast": lambda: tensor.insert(scalar(I32), hidden(matrix(), 0), (2, 1)),
        },
        misses={
            "insert_into_a_refining_cast": lambda: tensor.insert(
                scalar(I32), hidden(matrix(dynamic=[0])), (2, 1)
            ),
        },
    ),
]
