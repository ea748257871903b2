"""Failures become one finding for each cause, on real bugs of the bundled LLVM."""

import numpy as np
import pytest

from mlir_harness import F16, F32, TOSA_TO_LINALG, argument, tosa
from mlir_harness.fuzzing.findings import Findings
from mlir_harness.fuzzing.triage import Triage, failures_in
from mlir_harness.known.ledger import Ledger


@pytest.fixture
def follow(llvm, tmp_path):
    def run(cases):
        ledger, findings = Ledger(llvm, use_bugs=False), Findings(tmp_path)
        failures = failures_in(ledger.judge(cases, "batch"))
        assert len(failures) == len(cases)
        with findings.opened():
            triage = Triage(findings, ledger, None, True, lambda: False)
            return sorted(found.cause for found in triage.followed(failures))

    return run


def pooled(number, dtype=F32, **attributes):
    image = argument(np.full((1, 2, 2, 1), number), dtype)
    return tosa.max_pool2d(image, (2, 2), **attributes)


def test_one_cause_is_one_finding_whatever_surrounds_it(follow, case):
    cases = [
        case(tosa.negate(pooled(-np.inf)), passes=f"cse,{TOSA_TO_LINALG},canonicalize"),
        case(tosa.abs(tosa.reverse(pooled(-np.inf, F16), 1))),
        case(pooled(-np.inf), opt_level=2),
    ]
    cause = "tosa-to-linalg-named gives wrong-result in tosa.max_pool2d of floats, with infinity"
    assert follow(cases) == [cause]
    assert follow(cases) == []


def test_a_finding_does_not_hide_a_second_bug_of_its_op(follow, case):
    assert len(follow([case(pooled(-np.inf))])) == 1
    (second,) = follow([case(pooled(np.nan, nan_mode="ignore"))])
    assert second.endswith("with NaN and nan_mode")
