"""The upstream bugs that passed upstream's own tests, and that this suite was built to catch."""

import numpy as np

from mlir_harness import F32, I32, argument, tensor, tosa


def test_resize_offset_is_signed(check):
    """https://github.com/llvm/llvm-project/issues/59585"""
    image = argument(np.arange(1, 17).reshape(1, 4, 4, 1), F32)
    check(tosa.resize(image, "bilinear", scale=(8, 4, 8, 4), offset=(-2, -2), border=(2, 2)))


def test_elementwise_keeps_the_encoding(check):
    """https://github.com/llvm/llvm-project/issues/62304"""
    x = argument([[5, -1, 8], [0, 13, 2]], I32, encoding='"tag"')
    y = argument([[7, 4, -3], [9, 1, 2]], I32, encoding='"tag"')
    check(tosa.sub(x, y))


def test_collapse_keeps_the_encoding(check):
    """https://github.com/llvm/llvm-project/pull/173720"""
    from mlir_cases.modules import flattened_difference

    x, y = np.int32([[5, -1, 8], [0, 13, 2]]), np.int32([[7, 4, -3], [9, 1, 2]])
    check(flattened_difference(x.shape, "tag"), [x, y], x - y, passes="transform-interpreter")


def test_concat_writes_every_element(check):
    """https://reviews.llvm.org/D101848"""
    top = argument([[1, 2, 3]], F32)
    bottom = argument([[4, 5, 6], [7, 8, 9]], F32)
    check(tosa.concat([top, bottom], axis=0))


def test_extract_of_rank_0_from_elements_folds(check):
    """https://github.com/llvm/llvm-project/commit/88df30c8d81d"""
    wrapped = tensor.from_elements([argument(42, I32, scalar=True)], ())
    check(tensor.extract(wrapped, []), passes="canonicalize", folds=["tensor.extract"])
