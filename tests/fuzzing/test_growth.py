"""What the fuzzer generates."""

import numpy as np
import pytest

from mlir_harness import F32, tensor
from mlir_harness.errors import UsageError
from mlir_harness.fuzzing.breeding import MOST_OPS, Aim, Breeder
from mlir_harness.fuzzing.draft import is_informative
from mlir_harness.fuzzing.growth import ops_named
from mlir_harness.judging.passes import given_text
from mlir_harness.known.entries import read_bugs, read_refusals
from mlir_harness.known.ledger import Ledger
from mlir_harness.ops.table import OPERATIONS
from mlir_reference.tensor import Tensor


def breeder(llvm, seed="1", ops=(), passes=None):
    return Breeder(seed, Aim(ops_named(ops), passes), Ledger(llvm))


def test_every_op_of_the_table_is_grown(llvm):
    for op in set(OPERATIONS) - {tensor.empty}:
        subjects = breeder(llvm, ops=[op.name]).generation(4)
        assert any(op.name in subject.op_names for subject in subjects), op


def test_a_seed_decides_the_programs(llvm):
    def programs(seed):
        subjects = breeder(llvm, seed).generation(60)
        assert all(1 <= len(one.program.operations) <= MOST_OPS for one in subjects)
        return [(one.options, one.program.fingerprint()) for one in subjects]

    assert programs("1") == programs("1") != programs("2")


def test_nearly_all_is_executed(llvm):
    verdicts = Ledger(llvm).judge(breeder(llvm).generation(200), "batch")
    assert np.mean([verdict.oracle is not None for verdict in verdicts]) >= 0.95


def test_the_users_passes_are_the_only_ones(llvm):
    assert {one.options.passes for one in breeder(llvm, passes="cse").generation(30)} == {"cse"}


def test_a_result_that_admits_anything_tests_nothing():
    numbers = Tensor.exactly([1.0, 2, np.inf, 4], F32)
    assert is_informative(numbers)
    assert not is_informative(numbers.released([True, True, True, False]))
    assert not is_informative(Tensor.exactly([np.nan] * 4, F32))


def test_an_unknown_op_is_named():
    with pytest.raises(UsageError, match="resise is not one of"):
        ops_named(["resise"])


def test_other_data_needs_no_other_compile(llvm):
    growing = breeder(llvm, ops=["reduce_sum"])
    subjects = growing.generation(20)
    again = growing.with_other_data(subjects)
    assert {given_text(one, llvm) for one in again} <= {given_text(one, llvm) for one in subjects}
    assert any(np.isinf(array).any() for one in again for array in one.inputs)


def test_every_shipped_expression_can_be_evaluated_on_random_programs(llvm):
    conditions = [one for bug in read_bugs() for one in bug.conditions]
    conditions += [refusal.condition for refusal in read_refusals()]
    matched = 0
    for subject in breeder(llvm).generation(600):
        for one in (one for one in conditions if not one.ops or {*one.ops} & {*subject.op_names}):
            for node in one.nodes(subject):
                result, matched = node.results[0], matched + 1
                assert one.as_the_bug_has_it(result, node, subject).shape == result.shape
    assert matched > 600
