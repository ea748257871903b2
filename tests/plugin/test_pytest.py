"""The plugin, in a project of a user's own."""

import re
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest

HEADER = """
import numpy as np, pytest
from mlir_harness import *

ONE = np.int32(1)
IDENTITY = "func.func @main(%x: i32) -> i32 { return %x : i32 }"
HANG = '''func.func @main() { %yes = arith.constant true
    cf.br ^again
    ^again: cf.cond_br %yes, ^again, ^out
    ^out: return }'''
"""

MIXED = """
@pytest.mark.axes
@pytest.mark.parametrize("size", range(1, 9))
def test_abs(check, size):
    check(tosa.abs(argument(np.arange(size) - 2, I32)))

def test_wrong(check):
    check(IDENTITY, [ONE], [ONE + 1])

def test_crash(check):
    check('''llvm.func @abort()
        func.func @main() { llvm.call @abort() : () -> ()\\nreturn }''', expected=[])

def test_illegal(check):
    check(tosa.add(argument([1], I8), argument([1], I8)))

def test_nothing_to_compare_with(check):
    check(IDENTITY.replace("return %x", "%y = arith.addi %x, %x : i32\\nreturn %y"), [ONE])

def test_with_a_fixture(check, tmp_path):
    (tmp_path / "f.mlir").write_text(IDENTITY)
    check(tmp_path / "f.mlir", [ONE], [ONE])

def test_builders(check):
    from torch_mlir import ir
    from torch_mlir.dialects import arith, func
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            func.func(ir.IntegerType.get_signless(32), name="twice")(lambda x: arith.addi(x, x))
    check(module, [21], [42], passes="builtin.module(canonicalize)")
"""


@pytest.fixture
def run(pytester):
    def run(source, *arguments):
        pytester.makepyfile(test_mine=HEADER + source)
        return pytester.runpytest_subprocess(*arguments)

    return run


def outcomes(path):
    cases = ElementTree.parse(path).iter("testcase")
    return {case.get("name"): [(part.tag, part.get("message")) for part in case] for case in cases}


def test_verdicts_messages_and_summary(run):
    result = run(MIXED)
    result.assert_outcomes(passed=34, xfailed=16, failed=3, skipped=1)
    result.stdout.fnmatch_lines(
        [
            "mlir-harness: testing LLVM 24.0.0git (10dbfc4863c9)*",
            "wrong-result: @main, on LLVM 24.0.0git*",
            "*1 of 1 elements differ (must be exact)",
            "crash: *",
            "*SIGABRT",
            "invalid-input: tosa.add: i8 -> i8 is not legal*",
            "  test_mine.py:*: check(tosa.add(*",
            "53 programs, 51 executed: 34 pass, 16 known bug, *",
            "     16  elementwise-drops-encoding: *",
            "*https://github.com/llvm/llvm-project/issues/62304",
        ]
    )
    assert not re.search(r"mlir_harness/\w+/\w+\.py", result.stdout.str())


def test_order_and_workers_change_no_verdict(run, pytester):
    run(MIXED, "--junitxml=serial.xml")
    parallel = run(MIXED, "--junitxml=parallel.xml", "-n", "2")
    pytester.makeconftest("def pytest_collection_modifyitems(items): items.reverse()")
    run(MIXED, "--junitxml=reversed.xml")
    serial, *others = (
        outcomes(pytester.path / f"{n}.xml") for n in ("serial", "parallel", "reversed")
    )
    assert len(serial) == 54
    assert others == [serial, serial]
    parallel.stdout.fnmatch_lines(["mlir-harness: testing LLVM*", "53 programs, 51 executed*"])


def test_selecting_stopping_and_rerunning(run):
    run(MIXED, "-k", "test_abs and plain").assert_outcomes(passed=8, deselected=46)
    run(MIXED, "-x").assert_outcomes(passed=32, xfailed=16, failed=1)
    assert run(MIXED, "--lf").parseoutcomes()["failed"] == 1
    assert run(MIXED, "-k", "test_abs", "--no-known-bugs").parseoutcomes()["failed"] == 16


def test_programs_share_compiles_and_each_body_runs_once(run, pytester):
    pytester.makeconftest(
        """
        from mlir_harness.toolchains.bindings import Bindings
        execute = Bindings.execute
        def counted(*arguments):
            open("compiles", "a").write("x")
            return execute(*arguments)
        Bindings.execute = counted
        """
    )
    source = """
@pytest.mark.parametrize("n", range(100))
def test_many(check, n):
    open("bodies", "a").write("x")
    check(tosa.abs(argument([n], I32)))
"""
    run(source).assert_outcomes(passed=100)
    assert (pytester.path / "compiles").read_text() == "x"
    assert (pytester.path / "bodies").read_text() == "x" * 100


def test_a_skipped_body_never_runs_and_output_stays_with_its_test(run):
    source = """
def test_first(check):
    check(IDENTITY, [ONE], [ONE])
def test_talks(check):
    print("said by test_talks")
    check(IDENTITY, [ONE], [ONE + 1])
@pytest.mark.skip
def test_skipped(check):
    __import__("os")._exit(3)
"""
    result = run(source)
    result.assert_outcomes(passed=1, failed=1, skipped=1)
    result.stdout.fnmatch_lines(
        ["*_ test_talks _*", "*Captured stdout call*", "said by test_talks"]
    )


def test_a_run_that_executes_nothing_is_not_green(run):
    assert run(MIXED, "-k", "nothing_to_compare").ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_other_projects_pay_for_no_import(pytester):
    pytester.makepyfile(
        "import sys\ndef test_it(): assert not {'numpy', 'torch_mlir'} & set(sys.modules)"
    )
    result = pytester.runpytest_subprocess("-p", "no:hypothesispytest")
    result.assert_outcomes(passed=1)
    assert "mlir-harness:" not in result.stdout.str()


@pytest.mark.parametrize("workers", ["0", "2"])
def test_ctrl_c_leaves_no_process(pytester, workers):
    pytester.makepyfile(HEADER + "def test_hang(check): check(HANG, expected=[])")
    command = [sys.executable, "-m", "pytest", "-n", workers]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:

        def is_spinning(child):
            return "worker.py" in " ".join(child.cmdline()) and child.cpu_times().user > 1.5

        while not any(map(is_spinning, family := process.children(recursive=True))):
            assert process.poll() is None
            time.sleep(0.1)
        for member in (process, *family):
            member.send_signal(signal.SIGINT)
        assert process.wait(60) == pytest.ExitCode.INTERRUPTED
    _, alive = psutil.wait_procs(family, 10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
