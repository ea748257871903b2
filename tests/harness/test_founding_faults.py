"""The harness catches each founding bug, on the bundled LLVM or with the fault put back."""

import numpy as np
import pytest

from mlir_cases import test_founding_bugs as founding
from mlir_harness import F32, argument, tosa
from mlir_harness.judging.compare import UNINITIALISED
from mlir_harness.judging.judge import judge
from mlir_harness.known.ledger import Ledger
from mlir_harness.plugin.checker import Checker
from mlir_harness.subjects.axes import Axes


def cases_of(test):
    checker = Checker(Axes())
    test(checker)
    return checker.cases


@pytest.mark.parametrize(
    ("test", "fault", "kind"),
    [
        (founding.test_resize_offset_is_signed, ("floordivsi", "divui"), "wrong-result"),
        (
            founding.test_collapse_keeps_the_encoding,
            (r'tensor<6xi32, "tag">', "tensor<6xi32>"),
            "encoding-dropped",
        ),
        (
            founding.test_extract_of_rank_0_from_elements_folds,
            (
                r"return %arg0",
                "%t = tensor.from_elements %arg0 : tensor<i32>\n"
                "    %e = tensor.extract %t[] : tensor<i32>\n    return %e",
            ),
            "missed-fold",
        ),
    ],
    ids=["59585", "173720", "88df30c8d81d"],
)
def test_a_fault_that_is_put_back_is_caught(llvm, test, fault, kind):
    assert judge(cases_of(test), llvm)[0].kind == "pass"
    llvm.fault = fault
    assert judge(cases_of(test), llvm)[0].kind == kind


def test_a_concat_that_skips_a_slice_is_caught_even_if_zeros_are_due(verdict_of):
    zeros = tosa.concat([argument(np.zeros((1, 3)), F32), argument(np.zeros((2, 3)), F32)], 0)
    passes = (
        "func.func(tosa-to-tensor),one-shot-bufferize{bufferize-function-boundaries "
        "function-boundary-type-conversion=identity-layout-map}"
    )
    assert verdict_of(zeros, passes=passes).kind == "pass"
    verdict = verdict_of(zeros, passes=passes, fault=(r" *memref.copy %arg1.*\n", ""))
    assert verdict.kind == "wrong-result"
    assert UNINITIALISED in verdict.chief.detail


def test_the_elementwise_encoding_is_a_known_bug_of_the_bundled_llvm(llvm):
    (verdict,) = Ledger(llvm).judge(cases_of(founding.test_elementwise_keeps_the_encoding))
    assert (verdict.kind, verdict.known_bug) == ("encoding-dropped", "elementwise-drops-encoding")
    assert verdict.oracle == "reference"
