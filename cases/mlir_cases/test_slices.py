"""The tensor dialect's slices, pad, concat and constructors, and arith.index_cast."""

import pytest

from mlir_cases.inputs import edge_values
from mlir_cases.parameters import ALL_TYPES, label
from mlir_cases.values import data, index, scalar
from mlir_harness import F32, I1, I8, I32, I64, INDEX, argument, arith, tensor

pytestmark = pytest.mark.axes(light=True)

ON_A_MATRIX = {
    "extract_slice": lambda x: tensor.extract_slice(x, (1, 0), (2, 2), (1, 3)),
    "insert_slice": lambda x: tensor.insert_slice(data(x.dtype, (2, 2), 99), x, (0, 1), (2, 2)),
    "pad": lambda x: tensor.pad(x, (1, 2), (0, 1), scalar(x.dtype)),
    "concat": lambda x: tensor.concat([x, data(x.dtype, (3, 2), 99), x], 1),
    "insert": lambda x: tensor.insert(scalar(x.dtype), x, (2, 1)),
    "reshape": lambda x: tensor.reshape(x, (2, 3, 2)),
    "splat": lambda x: tensor.splat(tensor.extract(x, (1, 2)), (2, 3)),
}

# Offsets, sizes and strides in a 4x5x3 tensor, and the axes that the slice lacks.
WINDOWS = {
    "block": ((1, 2, 0), (2, 3, 2), (1, 1, 1), ()),
    "strided": ((1, 0, 0), (2, 2, 2), (2, 4, 2), ()),
    "backwards": ((3, 4, 0), (4, 2, 3), (-1, -3, 1), ()),
    "plane": ((1, 3, 0), (3, 1, 2), (1, 1, 2), (1,)),
    "one_of_two_unit_axes": ((2, 1, 1), (1, 4, 1), (1, 1, 1), (2,)),
    "element": ((3, 4, 2), (1, 1, 1), (1, 1, 1), (0, 1, 2)),
    "empty": ((1, 2, 0), (2, 0, 2), (1, 1, 1), ()),
}
every_window = pytest.mark.parametrize(
    ("name", "given"),
    [(name, "static") for name in WINDOWS]
    + [(name, "run_time") for name in ("strided", "plane", "empty")],
)


def window(name, given):
    offsets, sizes, strides, dropped = WINDOWS[name]
    if given == "run_time":
        offsets, strides = [*map(index, offsets)], [*map(index, strides)]
        sizes = [n if axis in dropped else index(n) for axis, n in enumerate(sizes)]
    return offsets, sizes, strides, dropped


@pytest.mark.parametrize("op", ON_A_MATRIX)
@pytest.mark.axes
def test_matrix(check, op):
    check(ON_A_MATRIX[op](data(F32, (3, 4))))


@pytest.mark.parametrize("op", ON_A_MATRIX)
@pytest.mark.parametrize("dtype", [one for one in ALL_TYPES if one is not F32], ids=label)
def test_type(check, op, dtype):
    check(ON_A_MATRIX[op](data(dtype, (3, 4))))


@every_window
def test_extract_slice(check, name, given):
    check(tensor.extract_slice(data(I32, (4, 5, 3)), *window(name, given)))


@every_window
def test_insert_slice(check, name, given):
    *place, dropped = window(name, given)
    shape = tuple(n for axis, n in enumerate(WINDOWS[name][1]) if axis not in dropped)
    x = data(I32, shape, 100, dynamic=range(len(shape)) if given == "run_time" else ())
    check(tensor.insert_slice(x, data(I32, (4, 5, 3)), *place))


def test_insert_slice_overlaps_its_source(check):
    x = data(I32, (6,))
    check(tensor.insert_slice(tensor.extract_slice(x, (0,), (4,)), x, (2,), (4,)))


def test_destination_is_also_a_result(check):
    x = data(I32, (4,))
    written = tensor.insert_slice(data(I32, (2,), 100), x, (1,), (2,))
    check([written, tensor.insert(scalar(I32), x, [index(3)]), x])


@pytest.mark.parametrize("dynamic", [(), (0, 1)], ids=["static", "open"])
def test_pad_by_run_time_amounts(check, dynamic):
    padded = tensor.pad(data(I32, (2, 3)), (index(2), 0), (1, index(3)), scalar(I32))
    check(padded.declared(dynamic))


def test_pad_an_empty_tensor(check):
    check(tensor.pad(data(I32, (0, 2)), (1, 0), (1, 1), scalar(I32)))


@pytest.mark.parametrize("rows", [(2,), (1, 3), (2, 0, 1)], ids=label)
def test_concat_rows(check, rows):
    check(tensor.concat([data(I32, (n, 3), 50 * place) for place, n in enumerate(rows)], 0))


def test_reshape_to_a_run_time_shape(check):
    shape = tensor.from_elements([index(4), index(3)], (2,))
    check(tensor.reshape(data(I32, (2, 6)), shape).declared([0, 1]))


def test_reshape_a_strided_slice(check):
    check(tensor.reshape(tensor.extract_slice(data(I32, (4, 6)), (1, 1), (2, 3), (2, 2)), (6,)))


def test_splat_of_a_run_time_size(check):
    check(tensor.splat(scalar(F32), (2, index(3))))


@pytest.mark.axes
def test_dim(check):
    x = data(F32, (2, 5, 3))
    check([tensor.dim(x, axis) for axis in (0, 1, 2, index(1))])


@pytest.mark.axes
def test_empty_keeps_what_is_written(check):
    blank = tensor.empty((index(3), 4), F32)
    check(tensor.insert_slice(data(F32, (2, 2)), blank, (1, 1), (2, 2)))


@pytest.mark.parametrize(("before", "after"), [((), (1,)), ((1,), ()), ((0,), (1,))], ids=label)
def test_cast(check, before, after):
    check(tensor.cast(data(I32, (3, 4), dynamic=before)).declared(after))


@pytest.mark.parametrize("dtype", [I1, I8, I32, I64], ids=label)
def test_index_cast(check, dtype):
    numbers = [argument(number, dtype, scalar=True) for number in edge_values(dtype)[:5]]
    sizes = [index(number) for number in (-1, 6, 2**32 + 2**31 + 129)]
    check([arith.index_cast(n, INDEX if n.dtype is dtype else dtype) for n in numbers + sizes])
