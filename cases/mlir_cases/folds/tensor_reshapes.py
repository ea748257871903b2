"""Folds of tensor.collapse_shape, tensor.expand_shape and tensor.reshape."""

import math
from collections.abc import Sequence

from mlir_cases.folds.compositions import composed, hidden, matrix
from mlir_cases.folds.pattern import Pattern
from mlir_cases.inputs import Shape
from mlir_cases.values import data, fixed, index, listed, scalar, splat
from mlir_harness import I32, Value, tensor

TAG = '"tag"'


def consecutive(*counts: int) -> list[list[int]]:
    return [[sum(counts[:place]) + n for n in range(count)] for place, count in enumerate(counts)]


def collapse(x: Value, *counts: int) -> Value:
    """Each count is the number of axes in a group."""
    groups, declared = consecutive(*counts), x.type.shape or ()
    hides = [place for place, group in enumerate(groups) if None in (declared[n] for n in group)]
    return tensor.collapse_shape(x, groups).declared(hides)


def expand(x: Value, *groups: Sequence[int | Value]) -> Value:
    """Each group holds the sizes that one axis is split into."""
    sizes = [size for group in groups for size in group]
    return tensor.expand_shape(x, consecutive(*map(len, groups)), sizes)


def block(shape: Shape, *dynamic: int) -> Value:
    return data(I32, shape, dynamic=dynamic)


def elements(*shape: int) -> Value:
    return tensor.from_elements([scalar(I32, start) for start in range(math.prod(shape))], shape)


def changed(x: Value) -> Value:
    return tensor.insert(scalar(I32), x, [index(1)] * len(x.shape))


def collapse_an_encoded_cast() -> Value:
    cast = tensor.cast(matrix().declared([], TAG)).declared([0], TAG)
    return collapse(cast, 2).declared([0], TAG)


PATTERNS = [
    Pattern(
        "tensor::CollapseShapeOp::fold",
        fires={
            "collapse_a_constant": lambda: collapse(listed(I32, (2, 3, 2)), 1, 2),
            "collapse_a_constant_splat": lambda: collapse(splat(I32, (2, 3)), 2),
            "collapse_back": lambda: collapse(expand(block((6,)), [2, 3]), 2),
            "collapse_back_to_two_open_sizes": lambda: collapse(
                expand(block((6, 4), 0, 1), [index(2), 3], [index(4)]), 2, 1
            ),
        },
        misses={
            "collapse_to_two_other_open_sizes": lambda: collapse(
                expand(block((6, 4), 0, 1), [index(2), 3], [index(4)]), 1, 2
            ),
        },
    ),
    Pattern(
        "tensor::ExpandShapeOp::fold",
        fires={
            "expand_a_constant": lambda: expand(listed(I32, (6, 2)), [2, 3], [2]),
            "expand_back": lambda: expand(collapse(block((2, 3)), 2), [2, 3]),
            "expand_back_to_an_open_size": lambda: expand(
                collapse(block((2, 3), 0), 2), [index(2), 3]
            ),
        },
        misses={
            "expand_to_swapped_sizes": lambda: expand(collapse(block((2, 3)), 2), [3, 2]),
            "expand_to_swapped_open_sizes": lambda: expand(
                collapse(block((2, 3), 0, 1), 2), [index(3), index(2)]
            ),
        },
    ),
    Pattern(
        "ComposeReassociativeReshapeOps<CollapseShapeOp>",
        fires={
            "collapse_in_two_steps": lambda: collapse(collapse(block((2, 3, 2, 2)), 1, 2, 1), 1, 2),
            "collapse_open_sizes_twice": lambda: collapse(collapse(block((2, 3, 2), 1), 2, 1), 2),
            "collapse_twice_to_rank_0": lambda: collapse(collapse(block((1, 1)), 2)),
        },
        misses={
            "collapses_around_a_slice": lambda: collapse(
                tensor.extract_slice(collapse(block((2, 3, 2)), 2, 1), (1, 0), (4, 2)), 2
            )
        },
    ),
    Pattern(
        "ComposeReassociativeReshapeOps<ExpandShapeOp>",
        fires={
            "expand_in_two_steps": lambda: expand(expand(block((12,)), [6, 2]), [2, 3], [2]),
            "expand_an_open_size_twice": lambda: expand(
                expand(block((12,), 0), [2, index(6)]), [2], [index(2), 3]
            ),
        },
        misses={
            "expands_around_a_slice": lambda: expand(
                tensor.extract_slice(expand(block((12,)), [6, 2]), (1, 0), (4, 2)), [2, 2], [2]
            )
        },
    ),
    Pattern(
        "ComposeCollapseOfExpandOp",
        fires={
            "collapse_more": lambda: collapse(expand(block((6, 2, 2)), [2, 3], [2], [2]), 3, 1),
            "collapse_less": lambda: collapse(expand(block((12,)), [2, 3, 2]), 1, 2),
            "collapse_less_of_a_constant_size": lambda: collapse(
                expand(block((12,), 0), [fixed(2), 3, 2]), 1, 2
            ),
            "collapse_less_of_an_open_size": lambda: collapse(
                expand(block((12,), 0), [2, index(3), 2]), 1, 2
            ),
        },
        misses={
            "collapse_across_groups": lambda: collapse(
                expand(block((6, 4)), [2, 3], [2, 2]), 1, 2, 1
            ),
        },
    ),
    Pattern(
        "ComposeExpandOfCollapseOp",
        fires={
            "expand_less": lambda: expand(collapse(block((2, 3, 4)), 3), [6, 4]),
            "expand_more": lambda: expand(collapse(block((6, 4)), 2), [2, 3, 4]),
            "expand_without_unit_axes": lambda: expand(collapse(block((1, 3, 1, 2)), 4), [3, 2]),
            "expand_less_of_an_open_size": lambda: expand(
                collapse(block((2, 3, 4), 0), 3), [index(6), 4]
            ),
        },
        misses={
            "expand_across_axes": lambda: expand(collapse(block((2, 3, 4)), 3), [4, 6]),
            "expand_one_group_and_shrink_another": lambda: expand(
                collapse(block((2, 2, 2, 6)), 3, 1), [8], [2, 3]
            ),
            "expand_with_the_open_size_last": lambda: expand(
                collapse(block((3, 2, 2), 0), 3), [2, index(6)]
            ),
            "expand_with_a_group_swapped": lambda: expand(
                collapse(block((2, 3, 2, 2)), 2, 2), [3, 2], [4]
            ),
        },
    ),
    Pattern(
        "FoldReshapeWithSplat<CollapseShapeOp>",
        fires={"collapse_a_splat": lambda: collapse(tensor.splat(scalar(I32), (2, 3)), 2)},
        misses={
            "collapse_an_open_splat": lambda: collapse(tensor.splat(scalar(I32), (index(2), 3)), 2),
        },
    ),
    Pattern(
        "FoldReshapeWithSplat<ExpandShapeOp>",
        fires={"expand_a_splat": lambda: expand(tensor.splat(scalar(I32), (6,)), [2, 3])},
        misses={
            "expand_an_open_splat": lambda: expand(
                tensor.splat(scalar(I32), (index(6),)), [index(2), 3]
            )
        },
    ),
    Pattern(
        "FoldReshapeWithFromElements<CollapseShapeOp>",
        fires={"collapse_elements": lambda: collapse(elements(2, 3), 2)},
        misses={"collapse_changed_elements": lambda: collapse(changed(elements(2, 3)), 2)},
    ),
    Pattern(
        "FoldReshapeWithFromElements<ExpandShapeOp>",
        fires={"expand_elements": lambda: expand(elements(6), [3, 2])},
        misses={"expand_changed_elements": lambda: expand(changed(elements(6)), [3, 2])},
    ),
    Pattern(
        "FoldCollapseOfCastOp",
        fires={
            "collapse_a_cast": lambda: collapse(hidden(matrix(), 0), 2),
            "collapse_an_encoded_cast": collapse_an_encoded_cast,
            "collapse_a_cast_of_an_open_size": lambda: collapse(hidden(block((2, 3), 0), 0, 1), 2),
        },
        misses={"collapse_a_refining_cast": lambda: collapse(hidden(block((2, 3), 0)), 2)},
    ),
    Pattern(
        "ConvertToStaticExpandShape",
        fires={
            "expand_a_cast": lambda: expand(hidden(block((6,)), 0), [fixed(2), 3]),
            "expand_a_cast_beside_an_open_size": lambda: expand(
                hidden(block((4, 6), 0), 0, 1), [index(2), 2], [3, fixed(2)]
            ),
        },
        misses={"expand_a_cast_at_run_time": lambda: expand(hidden(block((6,)), 0), [index(2), 3])},
    ),
    Pattern(
        "tensor::ReshapeOp::fold",
        fires={
            **composed("tensor_reshape_twice", "tensor_reshape_to_its_sizes"),
            "tensor_reshape_a_splat": lambda: tensor.reshape(splat(I32, (3, 4)), (2, 6)),
            "tensor_reshape_a_vector": lambda: tensor.reshape(block((6,)), (6,)),
        },
        misses=composed("tensor_reshape_a_constant", "tensor_reshape_to_swapped_sizes"),
    ),
]
