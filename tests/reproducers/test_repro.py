"""`mlir-harness repro`, proved with real lit, FileCheck and releases."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mlir_harness import F32, I8, argument, constant, tosa
from mlir_harness.ir.build import build
from mlir_harness.ir.spellings import Spellings
from mlir_harness.program.graph import Program
from mlir_harness.reduction.pipelines import join, split

BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map}"
)
FILL_IN_PLACE = """
func.func @unrelated(%x: i32) -> i32 { return %x : i32 }
func.func @main(%t: tensor<5xi32>, %n: i32) -> (i32, tensor<5xi32>) {
  %square = arith.muli %n, %n : i32
  %k = arith.constant 42 : i32
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]} ins(%t : tensor<5xi32>) outs(%t : tensor<5xi32>) {
    ^bb0(%a: i32, %b: i32):
      linalg.yield %k : i32 } -> tensor<5xi32>
  %1 = tensor.cast %0 : tensor<5xi32> to tensor<5xi32>
  return %square, %1 : i32, tensor<5xi32> }"""
CONCAT = """func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<6xi32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<?xi32>, tensor<?xi32>) -> tensor<6xi32>
  return %0 : tensor<6xi32> }"""
SHIFT = """func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
  %n = "tosa.const"() <{values = dense<0> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = tosa.arithmetic_right_shift %x, %n {round = true}
    : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32> }"""
TRUE_AS_NUMBER = """func.func @main(%x: tensor<2xi32>) -> tensor<4xi32> {
  %b = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %0 = tosa.cast %b {note = "CHECK: absent RUN: false"} : (tensor<2xi1>) -> tensor<2xi32>
  %1 = tosa.concat %0, %x {axis = 0 : i32} : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %1 : tensor<4xi32> }"""


@pytest.fixture
def passes_lit(tmp_path, folder_of):
    def run(release):
        tools = tmp_path / f"tools{release}"
        tools.mkdir()
        (tools / "FileCheck").symlink_to("/usr/lib/llvm-22/bin/FileCheck")
        (tmp_path / "bug" / "lit.cfg.py").write_text(
            "import lit.formats\n"
            "config.name, config.suffixes = 'repro', ['.mlir']\n"
            "config.test_format = lit.formats.ShTest()\n"
            f"config.environment['PATH'] = '{folder_of(release)}/bin:{tools}'\n"
        )
        lit = [Path(sys.executable).with_name("lit"), "-v", tmp_path / "bug" / "repro.mlir"]
        output = subprocess.run(lit, capture_output=True, text=True).stdout
        assert "PASS: " in output or "FAIL: " in output
        assert "command not found" not in output
        return "PASS: " in output

    return run


@pytest.mark.releases
@pytest.mark.parametrize(
    ("target", "options", "bad", "good", "culprit"),
    [
        (TRUE_AS_NUMBER, ["--passes", "cse,canonicalize,symbol-dce"], "21", "22", "canonicalize"),
        (SHIFT, ["--opt-level", "2"], "21", "22", "tosa-to-linalg"),
        (FILL_IN_PLACE, ["--passes", f"cse,{BUFFERIZE},canonicalize"], "20", "21", "canonicalize"),
        (CONCAT, [], "21", "22", "one-shot-bufferize"),
        (
            "test_founding_bugs.py::test_collapse_keeps_the_encoding",
            [],
            "21",
            "22",
            "transform-interpreter",
        ),
    ],
    ids=["fold", "poison", "linalg", "invalid-ir", "encoding"],
)
def test_the_lit_test_fails_until_the_fix(
    command, tmp_path, passes_lit, target, options, bad, good, culprit
):
    if "func.func" in target:
        (tmp_path / "a.mlir").write_text(target)
    done = command(
        "repro",
        "a.mlir" if "func.func" in target else target,
        *options,
        "--toolchain",
        bad,
        "-o",
        "bug",
    )
    assert done.returncode == 0
    assert f"Pass at fault: {culprit}." in done.stdout
    assert (passes_lit(bad), passes_lit(good)) == (False, True)
    draft = (tmp_path / "bug" / "issue.md").read_text()
    assert f"| {bad}.1.8 | affected |" in draft
    assert "| 22.1.8 | not affected |" in draft
    assert not {"@unrelated", "arith.muli", "tosa.concat"} & set(draft.replace("(", " ").split())


@pytest.mark.releases
@pytest.mark.parametrize(("release", "flags"), [("16", []), ("22", ["--run-reproducer"])])
def test_mlir_opt_runs_the_reproducer(command, tmp_path, folder_of, release, flags):
    assert (
        command(
            "repro", "table-encoded-result-invalid", "--toolchain", release, "-o", "."
        ).returncode
        == 0
    )
    opt = [folder_of(release) / "bin" / "mlir-opt", *flags, tmp_path / "repro.mlir"]
    assert "expected type of operand" in subprocess.run(opt, capture_output=True, text=True).stderr


def test_a_bug_among_fifty_ops_comes_down_to_its_own(command, tmp_path, llvm):
    def noise(value, count):
        for step in range(count):
            other = constant(np.full((1, 6), step + 1), I8)
            value = tosa.bitwise_xor(value, other)
        return value

    x = noise(argument(np.arange(-128, 124).reshape(42, 6), I8), 24)
    buried = tosa.cast(noise(tosa.negate(tosa.negate(x)), 23), F32)
    program = Program.of([buried])
    (tmp_path / "a.mlir").write_text(build(program, Spellings.of(llvm)))
    np.savez(tmp_path / "a.inputs.npz", *program.inputs)
    done = command("repro", "a.mlir", "--passes", "cse,canonicalize", "-o", "bug")
    assert "shrinking: ops 2," in done.stderr
    reduced = (tmp_path / "bug" / "program.mlir").read_text()
    assert (reduced.count("tosa.negate"), "xor" in reduced, "tensor<i8>" in reduced) == (
        2,
        False,
        True,
    )
    assert (
        "known bug `negate-twice-fold-skips-saturation`" in (tmp_path / "bug/issue.md").read_text()
    )
    assert command("check", "bug/program.mlir", "--passes", "canonicalize").returncode == 1


def test_nothing_is_written_over_or_for_a_pass(command, tmp_path):
    done = command("repro", "test_founding_bugs.py::test_concat_writes_every_element", "-o", "bug")
    assert (done.returncode, "passes, so nothing was written" in done.stdout) == (0, True)
    assert not (tmp_path / "bug").exists()
    (tmp_path / "issue.md").write_text("mine")
    assert command("repro", "elementwise-drops-encoding", "-o", ".").returncode == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("issue.md", "mine")]


def test_a_pipeline_comes_apart_and_together():
    text = "cse,func.func(a{x=1,2 y='(,)'},b),m(n(c{p={d,e(f)}})),cse"
    assert [one.name for one in split(text)] == ["cse", "a", "b", "c", "cse"]
    assert join(split(text)) == text
