"""Each transform has something to do in the suite's programs, so its rows prove something."""

import pytest

from mlir_cases import test_transforms as programs
from mlir_harness import TOSA_TO_LINALG
from mlir_harness.judging.passes import transform
from mlir_harness.plugin.checker import Checker
from mlir_harness.subjects.axes import Axes
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.subjects.transforms import TRANSFORMS

# Any greedy pass tidies the IR, so a row names text whose count only the transform changes.
SIGNS = {
    "fuse": (programs.test_elementwise_chain, "linalg.generic"),
    "unit_dims": (programs.test_broadcasts_and_unit_dimensions, "tensor.collapse_shape"),
    "collapse": (programs.test_elementwise_chain, "tensor.collapse_shape"),
    "generalize": (programs.test_matmul, "linalg.batch_matmul"),
    "specialize": (programs.test_value_with_two_uses, "linalg.sub"),
    "tile": (programs.test_conv2d, "scf.for"),
    "vectorize": (programs.test_reduction, "vector.multi_reduction"),
    "infer_shapes": (programs.test_results_with_sizes_left_open, "tensor<3x5xi32>"),
    "decompose": (programs.test_depthwise_conv2d_of_one_pixel, "tosa.depthwise_conv2d"),
    "fold_layers": (programs.test_transpose_and_reduction_of_constants, "tosa.transpose"),
    "reduce_transposes": (programs.test_transposes_around_elementwise_ops, "tosa.transpose"),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_it_changes_a_program_of_the_suite(llvm, name):
    body, sign = SIGNS[name]
    check = Checker(Axes(transform=name))
    body(check)
    (subject,) = check.cases
    lowering = TOSA_TO_LINALG if TOSA_TO_LINALG in subject.options.passes else ""
    changed, plain = transform([subject, Subject(subject.program, Options(lowering))], llvm)
    assert changed.after.count(sign) != plain.after.count(sign)
