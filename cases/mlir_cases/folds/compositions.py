"""Pairs of layout and tensor ops that are both canonicalized and lowered on every axis."""

from collections.abc import Sequence

from mlir_cases.folds.pattern import Programs
from mlir_cases.values import data, fixed, index, listed, scalar, splat
from mlir_harness import F32, I8, I32, I64, Value, arith, constant, tensor, tosa


def matrix(start: int = 0, dynamic: Sequence[int] = ()) -> Value:
    return data(I32, (3, 4), start, dynamic)


def patch(dynamic: Sequence[int] = ()) -> Value:
    return data(I32, (2, 2), 100, dynamic)


def hidden(x: Value, *axes: int) -> Value:
    return tensor.cast(x).declared(axes)


def number(n: int) -> Value:
    return constant(n, I32, scalar=True)


def joined() -> Value:
    return tosa.concat([matrix(), data(I32, (2, 4), 100)], 0)


def framed(dynamic: Sequence[int] = ()) -> Value:
    """Rows 0 to 2 and 6 to 8 are padding."""
    return tosa.pad(matrix(dynamic=dynamic), (3, 3, 1, 0), 9).declared(dynamic)


def patched(offsets: Sequence[int] = (1, 1)) -> Value:
    return tensor.insert_slice(patch(), matrix(), offsets, (2, 2))


def put_back(offsets: Sequence[int]) -> Value:
    x = matrix()
    return tensor.insert_slice(tensor.extract_slice(x, (1, 1), (2, 2)), x, offsets, (2, 2))


def padded_twice(first: int, second: int) -> Value:
    once = tensor.pad(matrix(), (1, 0), (0, 2), number(first))
    return tensor.pad(once, (0, 1), (2, 1), number(second))


def padded_along_each_axis(second: int, column: int = 0) -> Value:
    rows = tensor.extract_slice(data(I32, (5, 6)), (1, column), (index(2), 5))
    taller = tensor.pad(rows, (0, 0), (index(2), 0), number(9))
    columns = tensor.extract_slice(taller, (0, 1), (4, index(3)))
    return tensor.pad(columns, (0, 0), (0, index(1)), number(second))


def reshaped_to_its_sizes(*axes: int) -> Value:
    x = matrix(dynamic=[0, 1])
    shape = tensor.from_elements([tensor.dim(x, axis) for axis in axes], (2,))
    return tensor.reshape(x, shape).declared([0, 1])


def sizes_of(x: Value) -> list[Value]:
    return [tensor.dim(x, axis) for axis in range(len(x.shape))]


def and_its_operand(x: Value) -> list[Value]:
    return [x, x.node.operands[0]]


# Under each op, programs from which canonicalize removes it on every release that has it.
FOLDED: dict[str, Programs] = {
    "tosa.pad": {"pad_by_nothing": lambda: tosa.pad(matrix(), (0, 0, 0, 0), 9)},
    "tosa.tile": {"tile_once": lambda: tosa.tile(matrix(), (1, 1))},
    "tosa.reverse": {
        "reverse_a_unit_axis": lambda: tosa.reverse(data(I32, (3, 1)), 1),
        "reverse_a_splat": lambda: tosa.reverse(splat(I32, (3, 2)), 0),
    },
    "tosa.reshape": {
        "reshape_to_the_same": lambda: tosa.reshape(matrix(), (3, 4)),
        "reshape_and_back": lambda: tosa.reshape(tosa.reshape(matrix(), (2, 6)), (3, 4)),
        "reshape_a_splat": lambda: tosa.reshape(splat(F32, (3, 4)), (2, 6)),
        "reshape_a_constant": lambda: tosa.reshape(listed(I8, (3, 4)), (2, 6)),
    },
    "tosa.slice": {
        "slice_everything": lambda: tosa.slice(matrix(), (0, 0), (3, 4)),
        "slice_a_splat": lambda: tosa.slice(splat(F32, (3, 4)), (1, 1), (2, 2)),
        "slice_one_constant": lambda: tosa.slice(listed(I32, (3, 4)), (2, 1), (1, 1)),
    },
    "tosa.transpose": {
        "transpose_in_order": lambda: tosa.transpose(matrix(), (0, 1)),
        "transpose_a_splat": lambda: tosa.transpose(splat(I32, (3, 4)), (1, 0)),
    },
    "tensor.cast": {"cast_and_back": lambda: hidden(hidden(matrix(), 0))},
    "tensor.dim": {
        "dim_of_cast": lambda: sizes_of(hidden(matrix(), 0, 1)),
        "dim_of_empty": lambda: sizes_of(tensor.empty((index(2), 3, index(4)), F32)),
        "dim_of_slice": lambda: sizes_of(tensor.extract_slice(matrix(), (0, 0), (2, index(3)))),
    },
    "tensor.insert": {
        "insert_into_its_splat": lambda: tensor.insert(number(7), splat(I32, (3,)), [index(1)]),
    },
    "tensor.splat": {"splat_a_constant": lambda: tensor.splat(number(-5), (2, 3))},
    "tensor.pad": {
        "tensor_pad_by_nothing": lambda: tensor.pad(matrix(), (0, 0), (0, 0), scalar(I32)),
    },
    "tensor.concat": {"concat_one": lambda: tensor.concat([matrix()], 1)},
    "tensor.extract_slice": {
        "extract_everything": lambda: tensor.extract_slice(matrix(), (0, 0), (3, 4)),
        "extract_from_a_splat": lambda: tensor.extract_slice(splat(I32, (3, 4)), (1, 0), (2, 2)),
        "extract_what_was_inserted": lambda: tensor.extract_slice(patched(), (1, 1), (2, 2)),
    },
    "tensor.insert_slice": {
        "insert_everything": lambda: tensor.insert_slice(matrix(100), matrix(), (0, 0), (3, 4)),
        "insert_what_was_extracted": lambda: put_back((1, 1)),
    },
}
FOLDS = {name: (op, make) for op, programs in FOLDED.items() for name, make in programs.items()}

# These are rewritten only in part, or only by some releases, or must be left alone.
OTHERS: Programs = {
    "pad_one_side": lambda: tosa.pad(matrix(), (0, 0, 0, 1), 9),
    "tile_one_axis": lambda: tosa.tile(matrix(), (2, 1)),
    "reverse_twice": lambda: tosa.reverse(tosa.reverse(matrix(), 1), 1),
    "reverse_both_axes": lambda: tosa.reverse(tosa.reverse(matrix(), 0), 1),
    "reshape_twice": lambda: tosa.reshape(tosa.reshape(matrix(), (12,)), (2, 3, 2)),
    "reshape_a_shared_constant": lambda: and_its_operand(tosa.reshape(listed(I8, (3, 4)), (6, 2))),
    "reshape_a_constant_by_inference": lambda: tosa.reshape(listed(I32, (3, 4)), (-1, 2)),
    "transpose_and_back": lambda: tosa.transpose(tosa.transpose(matrix(), (1, 0)), (1, 0)),
    "transpose_twice": lambda: tosa.transpose(
        tosa.transpose(data(I32, (2, 3, 4)), (1, 2, 0)), (0, 2, 1)
    ),
    "transpose_unit_axes": lambda: tosa.transpose(data(I32, (3, 1, 4)), (1, 0, 2)),
    "transpose_around_a_unit_axis": lambda: tosa.transpose(data(I32, (3, 1, 3)), (2, 1, 0)),
    "slice_everything_to_the_end": lambda: tosa.slice(matrix(), (0, 0), (-1, 4)).declared([0]),
    "slice_of_slice": lambda: tosa.slice(tosa.slice(matrix(), (1, 1), (2, 3)), (1, 1), (1, 2)),
    "slice_first_of_concat": lambda: tosa.slice(joined(), (1, 1), (2, 2)),
    "slice_second_of_concat": lambda: tosa.slice(joined(), (3, 0), (2, 4)),
    "slice_across_concat": lambda: tosa.slice(joined(), (2, 0), (2, 3)),
    "slice_concat_to_the_end": lambda: tosa.slice(joined(), (1, 0), (-1, 4)).declared([0]),
    "slice_inside_pad": lambda: tosa.slice(framed(), (4, 1), (2, 3)),
    "slice_across_pad": lambda: tosa.slice(framed(), (2, 0), (5, 3)),
    "slice_leading_padding": lambda: tosa.slice(framed(), (0, 0), (2, 5)),
    "slice_trailing_padding": lambda: tosa.slice(framed(), (7, 0), (2, 5)),
    "slice_pad_to_the_end": lambda: tosa.slice(framed(), (2, 0), (-1, 5)).declared([0]),
    "slice_shared_pad": lambda: and_its_operand(tosa.slice(framed(), (2, 0), (3, 3))),
    "cast_thrice": lambda: hidden(hidden(hidden(matrix(dynamic=[0]), 1), 0, 1), 0),
    "cast_of_slice": lambda: hidden(tensor.extract_slice(matrix(), (1, 0), (index(2), 3))),
    "cast_of_empty": lambda: tensor.insert_slice(
        patch(), hidden(tensor.empty((index(3), fixed(4)), I32), 1), (1, 2), (2, 2)
    ),
    "cast_of_pad": lambda: hidden(
        tensor.pad(matrix(dynamic=[0]), (1, 0), (0, 1), number(9)).declared([0])
    ),
    "dim_of_insert_slice": lambda: sizes_of(
        tensor.insert_slice(patch(), matrix(dynamic=[0, 1]), (0, 0), (2, 2))
    ),
    "dim_of_reshape": lambda: sizes_of(reshaped_to_its_sizes(1, 0)),
    "dim_of_smaller_rank_slice": lambda: sizes_of(
        tensor.extract_slice(data(I32, (2, 3, 4)), (1, 0, 0), (1, index(2), index(3)), None, [0])
    ),
    "index_cast_and_back": lambda: arith.index_cast(arith.index_cast(index(2**33 + 300), I8)),
    "index_cast_through_i64": lambda: arith.index_cast(arith.index_cast(index(-(2**40)), I64)),
    "element_of_insert": lambda: [
        tensor.extract(tensor.insert(scalar(I32), matrix(), (1, 2)), place)
        for place in ((1, 2), (2, 1), (index(1), 2))
    ],
    "element_of_cast": lambda: tensor.extract(hidden(matrix(), 0), (2, 1)),
    "insert_into_another_splat": lambda: tensor.insert(
        constant(-0.0, F32, scalar=True), splat(F32, (3,), 0), [1]
    ),
    "tensor_reshape_twice": lambda: tensor.reshape(tensor.reshape(matrix(), (12,)), (2, 6)),
    "tensor_reshape_a_constant": lambda: tensor.reshape(listed(I32, (3, 4)), (2, 6)),
    "tensor_reshape_to_its_sizes": lambda: reshaped_to_its_sizes(0, 1),
    "tensor_reshape_to_swapped_sizes": lambda: reshaped_to_its_sizes(1, 0),
    "extract_everything_backwards": lambda: tensor.extract_slice(matrix(), (2, 0), (3, 4), (-1, 1)),
    "extract_from_a_cast": lambda: tensor.extract_slice(hidden(matrix(), 0, 1), (1, 1), (2, 2)),
    "extract_by_constants": lambda: tensor.extract_slice(
        matrix(), (fixed(1), 0), (fixed(2), 2), (1, fixed(2))
    ),
    "extract_beside_the_inserted": lambda: tensor.extract_slice(patched(), (1, 2), (2, 2)),
    "extract_twice": lambda: tensor.extract_slice(
        tensor.extract_slice(data(I32, (12,)), (1,), (5,), (2,)), (1,), (2,), (3,)
    ),
    "insert_over_the_inserted": lambda: tensor.insert_slice(
        data(I32, (2, 2), 150), patched(), (1, 1), (2, 2)
    ),
    "insert_beside_the_inserted": lambda: tensor.insert_slice(
        data(I32, (2, 2), 150), patched(), (0, 1), (2, 2)
    ),
    "insert_the_extracted_elsewhere": lambda: put_back((0, 2)),
    "insert_by_constants": lambda: tensor.insert_slice(
        patch([0]), matrix(), (fixed(1), 0), (fixed(2), 2), (1, fixed(2))
    ),
    "insert_a_cast_into_a_cast": lambda: tensor.insert_slice(
        hidden(patch(), 0), hidden(matrix(), 1), (1, 1), (2, 2)
    ),
    "pad_a_cast": lambda: tensor.pad(hidden(matrix(), 0), (1, 0), (0, 1), number(9)).declared([0]),
    "pad_by_constants": lambda: tensor.pad(
        matrix(), (fixed(1), index(2)), (fixed(2), 0), number(9)
    ).declared([0, 1]),
    "pad_an_open_size_by_nothing": lambda: tensor.pad(
        matrix(dynamic=[0]), (0, 0), (0, 0), number(9)
    ),
    "pad_twice": lambda: padded_twice(9, 9),
    "pad_twice_with_other_values": lambda: padded_twice(9, 8),
    "pad_each_axis": lambda: padded_along_each_axis(9),
    "pad_each_axis_with_other_values": lambda: padded_along_each_axis(8),
    "pad_each_axis_at_two_offsets": lambda: padded_along_each_axis(9, column=1),
    "concat_static_and_open": lambda: tensor.concat([matrix(), matrix(100, [1])], 0).declared([1]),
    "concat_to_an_open_result": lambda: tensor.concat([matrix(), matrix(100)], 0).declared([0]),
}
COMPOSITIONS = {name: make for name, (_, make) in FOLDS.items()} | OTHERS


def composed(*names: str) -> Programs:
    return {name: COMPOSITIONS[name] for name in names}
