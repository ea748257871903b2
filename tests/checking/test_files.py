"""`mlir-harness check` on files as users have them."""

import io
import json
import shlex

import numpy as np
import pytest
from torch_mlir import ir

ADD = """func.func @main(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %0 = tosa.add %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
"""
MANY = """// RUN: mlir-opt %s -split-input-file | FileCheck %s
func.func private @helper(%x: tensor<?x3xbf16>) -> tensor<?x3xbf16> {
  %0 = tosa.exp %x : (tensor<?x3xbf16>) -> tensor<?x3xbf16> loc("model.py":3:1)
  return %0 : tensor<?x3xbf16>
}
func.func @"two results"(%x: tensor<?x3xbf16>, %s: i48) -> (tensor<?x3xbf16>, i48) {
  %0 = call @helper(%x) : (tensor<?x3xbf16>) -> tensor<?x3xbf16>
  return %0, %s : tensor<?x3xbf16>, i48
}
func.func @defined(%x: tensor<9xi32>, %y: tensor<9xi32>, %i: index) -> (tensor<9xi32>, i32) {
  %0 = tosa.intdiv %x, %y : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  %1 = tosa.logical_left_shift %0, %y : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  %2 = tensor.extract %x[%i] : tensor<9xi32>
  return %1, %2 : tensor<9xi32>, i32
}
// -----
func.func @broken() {
  %0 = tosa.nonsense
}
// -----
func.func @complex(%x: tensor<2xcomplex<f32>>) { return }
func.func @huge(%x: tensor<100000x100000xf32>) { return }
// -----
func.func @blob(%x: tensor<2xf32>) -> tensor<2xf32> {
  %w = "tosa.const"() {values = dense_resource<w> : tensor<2xf32>} : () -> tensor<2xf32>
  %0 = tosa.sub %x, %w : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
{-# dialect_resources: { builtin: { w: "0x040000000000803F00000040" } } #-}
"""


@pytest.fixture
def check_files(command, tmp_path):
    def run(files, *arguments, **options):
        for name, contents in files.items():
            if name.endswith(".npz"):
                np.savez(tmp_path / name, *contents)
            else:
                (tmp_path / name).write_bytes(
                    contents.encode() if isinstance(contents, str) else contents
                )
        names = [name for name in files if not name.endswith(".npz")]
        done = command("check", *names, *arguments, "--json", **options)
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.mark.parametrize("toolchain", ["bundled", pytest.param("22", marks=pytest.mark.releases)])
def test_each_function_of_each_chunk_gets_its_verdict(check_files, toolchain):
    status, rows = check_files({"my tests.mlir": MANY}, "--toolchain", toolchain)
    assert [(row["function"], row["verdict"], row["oracle"]) for row in rows] == [
        ("two results", "pass", "reference"),
        ("defined", "pass", "reference"),
        (None, "invalid-input", None),
        ("complex", "unsupported", None),
        ("huge", "unsupported", None),
        ("blob", "pass", "reference"),
    ]
    assert rows[2]["detail"].startswith("my tests.mlir:18:8: error:")
    assert "past the limit" in rows[4]["detail"]
    assert status == 2
    assert list(rows[0]) == [
        "file",
        "function",
        "toolchain",
        "verdict",
        "oracle",
        "known_bug",
        "detail",
    ]


def test_every_form_of_a_file_gives_the_same(check_files):
    with ir.Context():
        module, bytecode = ir.Module.parse(ADD), io.BytesIO()
        module.operation.write_bytecode(bytecode)
        generic = module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True)
    forms = {
        "windows.mlir": b"\xef\xbb\xbf" + ADD.replace("\n", "\r\n").encode(),
        "generic.mlir": generic,
        "binary.mlirbc": bytecode.getvalue(),
        "ruled.mlir": ADD.replace("  return", "// -----\n  return"),
    }
    status, rows = check_files(forms, "-", input=ADD)
    assert (status, [row["verdict"] for row in rows]) == (0, ["pass"] * 5)


def test_arrays_beside_the_file_are_used(check_files):
    files = {"a.mlir": ADD, "a.inputs.npz": np.int32([[1, 2], [3, 4]])}
    status, (row,) = check_files(files | {"a.expected.npz": np.int32([[4, 6]])})
    assert (status, row["oracle"]) == (0, "expected")
    status, (row,) = check_files(files | {"a.expected.npz": np.int32([[4, 7]])})
    assert (status, row["verdict"]) == (1, "wrong-result")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (
            {"a.inputs.npz": np.int64([[1, 2, 3]])},
            "(int64[3]), but the signature has (tensor<2xi32>, ",
        ),
        ({"a.inputs.npz": np.int32([[2**31 - 1] * 2] * 2)}, "tosa.add"),
        ({"a.inputs.npz": [np.array([{}], object)]}, "allow_pickle"),
        ({"a.mlir": ADD.encode("utf-16")}, "not UTF-8"),
        ({"a.mlir": b"ML\xefR\x01"}, "error"),
    ],
)
def test_bad_input_is_named_and_is_no_compiler_bug(check_files, files, complaint):
    status, (row,) = check_files({"a.mlir": ADD} | files)
    assert (status, row["verdict"]) == (2, "invalid-input")
    assert complaint in row["detail"]


def test_limits_are_refused(check_files, command, tmp_path):
    status, (row,) = check_files({"deep.mlir": "module {" * 50000 + "}" * 50000})
    assert (status, "nested brackets" in row["detail"]) == (125, True)
    with (tmp_path / "large.mlir").open("wb") as file:
        file.truncate(1 << 32)
    done = command("check", "large.mlir", "missing.mlir")
    assert (done.returncode, "256 MiB" in done.stdout, "No such file" in done.stdout) == (
        2,
        True,
        True,
    )


@pytest.mark.parametrize("passes", ["canonicalise", "tosa-to-linalg", "cse{x=1}", "func.func(cse"])
def test_a_bad_pipeline_is_a_usage_error(check_files, passes):
    assert check_files({"a.mlir": ADD}, "--passes", passes) == (2, [])


@pytest.mark.releases
def test_the_bundled_spelling_is_translated_for_an_old_release(command, tmp_path):
    (tmp_path / "a.mlir").write_text(
        """func.func @main(%x: tensor<?x2xi32>) -> tensor<?x2xi32> {
      %zero = "tosa.const"() <{values = dense<0> : tensor<3x2xi32>}> : () -> tensor<3x2xi32>
      %0 = tosa.add %x, %zero : (tensor<?x2xi32>, tensor<3x2xi32>) -> tensor<?x2xi32>
      return %0 : tensor<?x2xi32> }"""
    )
    releases = [f"--toolchain={name}" for name in ("17", "20", "22", "24")]
    done = command("bisect", "a.mlir", "--passes", "canonicalize", "--json", *releases)
    assert list(json.loads(done.stdout)["verdicts"].values()) == ["wrong-result"] * 3 + ["pass"]


@pytest.mark.releases
def test_a_downstream_tools_pass(check_files, tmp_path, folder_of):
    tool = tmp_path / "foo-opt"
    tool.write_text(
        f"""#!/bin/bash
        [[ "$*" == *foo-simplify* ]] && edit=s/tosa.add/tosa.sub/
        set -o pipefail
        {folder_of("22")}/bin/mlir-opt "${{@//foo-simplify/cse}}" | sed "$edit" """
    )
    tool.chmod(0o755)
    options = ("--toolchain", "22", "--opt-tool", "./foo-opt", "--passes")
    assert check_files({"a.mlir": ADD}, *options, "cse")[0] == 0
    status, (row,) = check_files({"a.mlir": ADD}, *options, "foo-simplify")
    assert (status, row["verdict"]) == (1, "wrong-result")


def test_a_failure_offers_commands_that_work(command, tmp_path):
    (tmp_path / "it's.mlir").write_text(ADD.replace("i32>", 'i32, "e">'))
    done = command("check", "it's.mlir", "--passes", "func.func(tosa-to-linalg)")
    assert "known bug elementwise-drops-encoding" in done.stdout
    offered = done.stdout.partition("file it:")[2].splitlines()[0]
    assert command(*shlex.split(offered)[1:]).returncode == 0
    assert (tmp_path / "bug" / "repro.mlir").exists()


@pytest.mark.parametrize(
    "rest",
    [
        "one-shot-bufferize",
        "one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline",
        "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,"
        "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts",
    ],
    ids=["partly", "freeing", "to-llvm"],
)
def test_the_passes_may_bufferize_or_lower(check_files, rest):
    status, (row,) = check_files({"a.mlir": ADD}, "--passes", f"func.func(tosa-to-linalg),{rest}")
    assert (status, row["oracle"]) == (0, "reference")


def test_a_generated_size_is_never_absurd(check_files):
    splat = """func.func @main(%f: f32, %n: index) -> tensor<4x?xf32> {
      %0 = tensor.splat %f[%n] : tensor<4x?xf32>
      return %0 : tensor<4x?xf32> }"""
    assert check_files({"a.mlir": splat}, "--passes", "canonicalize")[0] == 0
