"""IR that the reference does not know is held against itself without the passes."""

import numpy as np
import pytest

from mlir_harness.checking.files import Chunk, File, Request
from mlir_harness.checking.functions import check_files
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.subject import Options

MATMUL = """func.func @main(%a: tensor<?x7xf32>, %b: tensor<7x?xf32>, %c: tensor<?x?xf32>)
    -> tensor<?x?xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<?x7xf32>, tensor<7x?xf32>)
    outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32> }"""
SUM = """module attributes {transform.with_named_sequence} {
func.func @main(%x: tensor<960xTYPE>) -> tensor<TYPE> {
  %zero = arith.constant dense<0.0> : tensor<TYPE>
  %y = FIRST %x : tensor<960xTYPE>
  %0 = linalg.reduce ins(%y : tensor<960xTYPE>) outs(%zero : tensor<TYPE>) dimensions = [0]
    (%a: TYPE, %b: TYPE) { %s = arith.addf %a, %b : TYPE
      linalg.yield %s : TYPE }
  return %0 : tensor<TYPE> }
transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
  %op = transform.structured.match ops{["linalg.reduce"]} in %root
    : (!transform.any_op) -> !transform.any_op
  %g = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
  %r:4 = transform.structured.split_reduction %g {split_factor = 16} : (!transform.any_op)
    -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
  transform.yield } }"""
HALF_WRITTEN = """func.func @main(%x: tensor<2xf32>) -> tensor<5xf32> {
  %e = bufferization.alloc_tensor() : tensor<5xf32>
  %0 = tensor.insert_slice %x into %e[1] [2] [1] : tensor<2xf32> into tensor<5xf32>
  return %0 : tensor<5xf32> }"""
RISKY = """func.func @main(%x: i8, %y: i8, %t: tensor<2xi8>, %i: i32) -> (i8, i8, i8) {
  %0 = arith.divsi %x, %y : i8
  %1 = arith.shli %x, %y : i8
  %at = arith.index_cast %i : i32 to index
  %2 = tensor.extract %t[%at] : tensor<2xi8>
  return %0, %1, %2 : i8, i8, i8 }"""
IN_PLACE = """func.func @main(%m: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %m[%c0], %pad : memref<8xf32>, vector<8xf32>
  %w = arith.addf %v, %v : vector<8xf32>
  vector.transfer_write %w, %m[%c0] : vector<8xf32>, memref<8xf32>
  return }"""


@pytest.fixture
def checked(llvm):
    def run(text, passes, inputs=None, fault=None, seed=0):
        llvm.fault = fault
        file = File("a.mlir", Chunk(text), inputs, None)
        (one,) = check_files([file], Request(Options(passes), seed=seed), Ledger(llvm))
        return one.verdict

    return run


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("text", [MATMUL, HALF_WRITTEN, RISKY, IN_PLACE], ids=range(4))
def test_sound_passes_raise_no_alarm(checked, text, seed):
    verdict = checked(text, "linalg-generalize-named-ops,canonicalize", seed=seed)
    assert (verdict.kind, verdict.oracle) == ("pass", "without-passes")


@pytest.mark.parametrize("first", ["arith.negf", "math.sin", "math.exp"])
@pytest.mark.parametrize("dtype", ["f32", "f16"])
def test_a_reordered_sum_raises_no_alarm(checked, dtype, first):
    text = SUM.replace("TYPE", dtype).replace("FIRST", first)
    assert checked(text, "transform-interpreter").kind == "pass"


def test_a_reordered_sum_of_the_users_floats_raises_none_either(checked):
    text = SUM.replace("TYPE", "f32").replace("FIRST", "arith.negf")
    numbers = np.random.default_rng(0).normal(size=960).astype(np.float32)
    assert checked(text, "transform-interpreter", [numbers - numbers.mean()]).kind == "pass"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (MATMUL, ("arith.addf", "arith.subf")),
        (HALF_WRITTEN, (r"\[1\] \[2\]", "[0] [2]")),
        (IN_PLACE, ("arith.addf", "arith.mulf")),
    ],
    ids=["sum", "offset", "buffer"],
)
def test_a_fault_is_caught(checked, text, fault):
    assert checked(text, "linalg-generalize-named-ops", fault=fault).kind == "wrong-result"


@pytest.mark.parametrize("inputs", [[1, 0, [1, 2], 0], [1, 1, [1, 2], 9]], ids=["divisor", "index"])
def test_undefined_inputs_are_the_users_fault(checked, inputs):
    inputs = [np.array(one, dtype) for one, dtype in zip(inputs, "bbbi", strict=True)]
    assert checked(RISKY, "canonicalize", inputs).kind == "invalid-input"
