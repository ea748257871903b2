"""Sharing a compile, with its shortcuts, gives the verdicts of one program at a time."""

import random

import pytest

from mlir_harness.judging.judge import judge
from mlir_harness.known.entries import read_bugs
from mlir_harness.plugin.capture import cases_of
from mlir_harness.supply.locate import open_toolchain


def essence(verdict):
    return verdict.oracle, [(one.kind, one.stage, one.detail) for one in verdict.findings]


@pytest.fixture(scope="module")
def sample():
    files = ("test_resize.py", "test_concat.py", "test_reductions.py")
    cases = [case for name in files for case in random.Random(0).sample(cases_of(name), 15)]
    witnesses = [bug.witness for bug in read_bugs() if "timeout" not in bug.verdicts]
    return cases + random.Random(0).sample(witnesses, 50)


def test_batched_equals_one_at_a_time(llvm, sample):
    together = judge(sample, llvm)
    alone = [judge([case], llvm)[0] for case in sample]
    assert {"pass", "wrong-result", "invalid-ir"} <= {verdict.kind for verdict in alone}
    assert list(map(essence, together)) == list(map(essence, alone))


def test_a_fault_of_the_shortcuts_alone_is_no_alarm(llvm, sample, monkeypatch):
    original, spoilt = llvm.execute, []

    def execute(executable, standard_input):
        if executable.shortcuts:
            spoilt.append(executable)
            module = executable.module.replace("arith.addf", "arith.subf")
            executable = type(executable)(**vars(executable) | {"module": module})
        return original(executable, standard_input)

    sound = judge(sample[:15], llvm)
    monkeypatch.setattr(llvm, "execute", execute)
    assert list(map(essence, judge(sample[:15], llvm))) == list(map(essence, sound))
    assert any("arith.addf" in one.module for one in spoilt)


@pytest.mark.parametrize(
    "name", ["bundled", *(pytest.param(one, marks=pytest.mark.releases) for one in ("16", "22"))]
)
def test_leads_in_haste_are_the_verdicts(sample, name):
    def kinds(verdict):
        return verdict.oracle, {one.kind.replace("crash", "invalid-ir") for one in verdict.findings}

    cases = [case for case in sample[::2] if "flatten" not in case.options.script]
    with open_toolchain(name) as toolchain:
        leads, verdicts = (judge(cases, toolchain, effort) for effort in ("batch", "verdict"))
    assert len({case.options.passes for case in cases}) > 3
    assert list(map(kinds, leads)) == list(map(kinds, verdicts))
