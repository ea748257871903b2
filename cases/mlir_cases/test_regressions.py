"""One case for each upstream report that the suite is known to catch."""

import numpy as np

from mlir_cases.inputs import contrasting_image
from mlir_cases.values import data, fixed, index, scalar, splat
from mlir_harness import F32, I1, I8, I32, argument, half_pixel, tensor, tosa

BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map}"
)


def regrouped(flat, *sizes):
    """The first two sizes are known only at run time."""
    shape = (*map(index, sizes[:2]), *sizes[2:])
    return tensor.expand_shape(flat, [range(len(sizes))], shape)


def test_add_zero_fold_loses_broadcast(check):
    """https://github.com/llvm/llvm-project/pull/181114"""
    total = tosa.add(data(I32, (1, 3), dynamic=[0]), splat(I32, (4, 3), 0))
    check(total.declared([0]), passes="canonicalize")


def test_cast_fold_bool_to_int(check):
    """https://github.com/llvm/llvm-project/pull/147078"""
    check(tosa.cast(splat(I1, (2, 2), 1), I32), passes="canonicalize")


def test_collapse_drops_encoding(check):
    """https://github.com/llvm/llvm-project/pull/173720"""
    from mlir_cases.modules import flattened_difference

    x = np.arange(12, dtype=np.int32).reshape(2, 3, 2)
    module = flattened_difference(x.shape, "layout")
    check(module, [x, x * x], x - x * x, passes="transform-interpreter")


def test_collapse_of_expand_dynamic(check):
    """https://github.com/llvm/llvm-project/pull/145995"""
    grid = tensor.collapse_shape(regrouped(data(I32, (24,), dynamic=[0]), 2, 4, 3), [[0], [1, 2]])
    check(tensor.extract(grid.declared([0, 1]), (1, 7)), passes="canonicalize")


def test_concat_bufferize_dynamic(check):
    """https://github.com/llvm/llvm-project/pull/168676"""
    pieces = [data(I32, (4,), dynamic=[0]), data(I32, (3,), 100, dynamic=[0])]
    check(tensor.concat(pieces, 0), passes=BUFFERIZE)


def test_dim_of_expand_two_dynamic(check):
    """https://github.com/llvm/llvm-project/issues/117119"""
    check(tensor.dim(regrouped(data(I32, (10,), dynamic=[0]), 2, 5), 1), passes="canonicalize")


def test_elementwise_drops_encoding(check):
    """https://github.com/llvm/llvm-project/issues/62304"""
    x, y = (argument(row, F32, encoding='"layout"') for row in ([1.5, -2, 8], [4, 0.25, -1]))
    check(tosa.add(x, y))


def test_erase_identity_fill_like(check):
    """https://github.com/llvm/llvm-project/pull/130000"""
    from mlir_cases.modules import overwritten_in_place

    x = np.int32([3, -8, 21])
    check(overwritten_in_place(3, 17), [x], np.full_like(x, 17), passes=f"{BUFFERIZE},canonicalize")


def test_expand_of_collapse_dynamic(check):
    """https://github.com/llvm/llvm-project/pull/142663"""
    flat = tensor.collapse_shape(data(I32, (3, 2, 4), dynamic=[0, 1, 2]), [[0, 1, 2]])
    check(tensor.extract(regrouped(flat.declared([0]), 4, 6), (2, 1)), passes="canonicalize")


def test_expand_two_dynamic_crash(check):
    """https://github.com/llvm/llvm-project/issues/186830"""
    grid = regrouped(data(I32, (10,), dynamic=[0]), 5, 2)
    check(grid, passes=f"{BUFFERIZE},expand-strided-metadata")


def test_extract_from_elements_index(check):
    """https://github.com/llvm/llvm-project/pull/75109"""
    grid = tensor.from_elements([scalar(I32, start) for start in range(8)], (2, 4))
    check(tensor.extract(grid, (1, 2)), passes="canonicalize")


def test_extract_slice_rank_reduction(check):
    """https://github.com/llvm/llvm-project/pull/178118"""
    sizes = (fixed(1), fixed(3), 1)
    row = tensor.extract_slice(data(I32, (2, 3, 2)), (1, 0, 1), sizes, dropped=[2])
    check(row, passes="canonicalize")


def test_insert_slice_drops_encoding(check):
    """https://github.com/llvm/llvm-project/issues/207240"""
    x = argument([4, -9, 6], I32, dynamic=[0], encoding='"layout"')
    check(tensor.insert_slice(x, data(I32, (5,)), (1,), (fixed(3),)), passes="canonicalize")


def test_mul_const_fold_dynamic(check):
    """https://github.com/llvm/llvm-project/pull/212073"""
    product = tosa.mul(splat(I32, (2, 3), -6), splat(I32, (2, 3), 11))
    check(product.declared([0]), passes="canonicalize")


def test_mul_fold_shift_rounding(check):
    """https://github.com/llvm/llvm-project/pull/137601"""
    check(tosa.mul(splat(I32, (3,), 5), splat(I32, (3,), 11), shift=2), passes="canonicalize")


def test_resize_float_negative_offset(check):
    """https://github.com/llvm/llvm-project/pull/184799"""
    image = argument(np.reshape([3.1e38, 2.8e38, 2.9e38, 3.2e38], (1, 2, 2, 1)), F32)
    check(tosa.resize(image, "bilinear", **half_pixel((2, 2), (4, 4))))


def test_resize_int_negative_offset(check):
    """https://github.com/llvm/llvm-project/pull/193821"""
    image = argument(contrasting_image(I8, (1, 3, 2, 1)), I8)
    check(tosa.resize(image, "bilinear", **half_pixel((3, 2), (6, 4))))


def test_rshift_round_zero_poison(check):
    """https://github.com/llvm/llvm-project/pull/159930"""
    shifted = tosa.arithmetic_right_shift(data(I32, (5,)), splat(I32, (5,), 0), round=True)
    check(shifted, opt_level=2)


def test_select_fold_broadcast(check):
    """https://github.com/llvm/llvm-project/pull/165481"""
    chosen = tosa.select(splat(I1, (3, 2), 1), data(I32, (1, 2)), data(I32, (3, 2), 100))
    check(chosen, passes="canonicalize")
