"""Failures share a folder just when they are likely to share a cause."""

from dataclasses import replace

import numpy as np

from mlir_harness import argument, tosa
from mlir_harness.judging.causes import cause_of
from mlir_harness.judging.verdict import Finding
from mlir_harness.subjects.transforms import TRANSFORMS


def test_a_transform_tells_wrong_results_apart_and_the_elementwise_op_does_not(case):
    def cause(op, transform):
        subject = case(op(argument(np.float32([1, 2]))))
        subject = replace(subject, options=TRANSFORMS[transform].applied(subject.options))
        return cause_of(subject, Finding("wrong-result", "1 of 2 elements differ"))

    assert cause(tosa.abs, "vectorize") == cause(tosa.ceil, "vectorize")
    assert cause(tosa.abs, "vectorize") != cause(tosa.abs, "tile")
    assert cause(tosa.abs, "fold_layers") != cause(tosa.ceil, "fold_layers")
