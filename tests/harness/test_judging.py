"""Each kind of fault gets its verdict, and sound programs get none."""

import numpy as np
import pytest

from mlir_harness import BF16, F16, F32, I8, I32, argument, constant, tensor, tosa
from mlir_harness.judging.compare import OUTSIDE

X = np.float32([[1.5, -2, 3], [4, 5.25, -6]])
VECTOR = np.int32([1, 2, 3, 4])


def on_memrefs(body):
    return f"""
    func.func @main(%x: tensor<4xi32>) -> memref<4xi32> {{
      %c4 = arith.constant 4 : index
      %seven = arith.constant 7 : i32
      %in = bufferization.to_buffer %x read_only : tensor<4xi32> to memref<4xi32>
      %out = memref.alloc() : memref<4xi32>
      memref.copy %in, %out : memref<4xi32> to memref<4xi32>
      {body}
      return %out : memref<4xi32>
    }}"""


def test_a_wrong_number_is_shown_with_its_operands(verdict_of):
    total = tosa.add(argument(VECTOR), argument(VECTOR + 10))
    verdict = verdict_of(total, fault=("arith.addi", "arith.subi"))
    assert verdict.kind == "wrong-result"
    assert verdict.chief.detail.splitlines()[:3] == [
        "4 of 4 elements differ (must be exact)",
        "index   x    y   expected   got",
        "[0]     1   11         12   -10",
    ]


@pytest.mark.parametrize("dtype", [F16, BF16, F32])
def test_an_error_of_two_ulps_in_a_sum_is_caught(verdict_of, dtype):
    total = tosa.add(argument(X, dtype), constant(np.ones((1, 1)), dtype))
    assert verdict_of(total).kind == "pass"
    nudged = ("1.000000e\\+00", f"{1 + 4 * dtype.epsilon:.10f}")
    assert verdict_of(total, fault=nudged).kind == "wrong-result"


def test_a_long_chain_of_roundings_raises_no_alarm(verdict_of):
    value = argument(np.linspace(-3, 3, 501), BF16)
    for _ in range(6):
        value = tosa.tanh(tosa.add(tosa.mul(value, value), tosa.sigmoid(value)))
    assert verdict_of(tosa.cast(value, I8)).kind == "pass"


def test_the_shape_is_checked_before_the_values(verdict_of):
    text = """func.func @main(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
      return %x : tensor<?x?xi32> }"""
    verdict = verdict_of(text, [np.ones((1, 3), np.int32)], [np.ones((3, 3), np.int32)])
    assert verdict.chief.detail == "result 0 has shape [1, 3], not [3, 3]"


def test_a_write_past_a_buffer_is_caught_though_the_result_is_right(verdict_of):
    assert verdict_of(on_memrefs(""), [VECTOR], [VECTOR]).kind == "pass"
    store = """%wide = memref.reinterpret_cast %out to offset: [0], sizes: [64], strides: [1]
        : memref<4xi32> to memref<64xi32>
      %far = arith.constant 40 : index
      memref.store %seven, %wide[%far] : memref<64xi32>"""
    assert verdict_of(on_memrefs(store), [VECTOR], [VECTOR]).chief.detail == OUTSIDE


def test_an_argument_that_is_no_destination_must_come_back_unchanged(verdict_of):
    in_place = (r"outs\(%0 ", "outs(%arg0 ")
    bufferized = (
        "func.func(tosa-to-linalg),one-shot-bufferize{bufferize-function-boundaries "
        "function-boundary-type-conversion=identity-layout-map}"
    )
    value = tosa.abs(argument(X))
    overwrite = (r"outs\(%alloc ((?s:.*))return %alloc", r"outs(%arg0 \1return %arg0")
    verdict = verdict_of(value, passes=bufferized, fault=overwrite)
    assert "overwrote argument 0" in verdict.chief.detail
    # On tensors the same change is legal: the pass has made the argument a destination.
    assert verdict_of(value, fault=in_place).kind == "pass"


def test_ir_that_does_not_parse_again_is_invalid(verdict_of):
    verdict = verdict_of(tosa.abs(argument(X)), fault=("math.absf %in : f32", "math.absf %in : i8"))
    assert verdict.kind == "invalid-ir"


def test_a_pass_that_fails_verification_is_told_from_one_that_refuses(verdict_of):
    image = argument(np.ones((1, 2, 2, 1)), F32, encoding='"tag"')
    assert verdict_of(tosa.resize(image, "nearest", (2, 1, 2, 1))).kind == "invalid-ir"
    image = argument(np.ones((1, 2, 2, 1)), F32, dynamic=[1])
    assert verdict_of(tosa.resize(image, "nearest", (2, 1, 2, 1))).kind == "compile-error"


def test_an_encoding_that_the_program_casts_away_is_no_loss(verdict_of):
    plain = tensor.cast(argument(X, encoding='"tag"')).declared()
    assert verdict_of(tosa.abs(plain)).kind == "pass"


def test_an_encoding_lost_on_an_intermediate_value_is_caught(verdict_of):
    flat = tensor.collapse_shape(argument(X, encoding='"tag"'), [[0, 1]])
    value = tensor.expand_shape(flat, [[0, 1]], (3, 2))
    assert verdict_of(value, passes="cse").kind == "pass"
    verdict = verdict_of(value, passes="cse", fault=('tensor<6xf32, "tag">', "tensor<6xf32>"))
    assert verdict.kind == "encoding-dropped"


@pytest.mark.parametrize("encoding", ['"a, <b>"', '{layout = [1, 0], n = "x"}', "3 : i64"])
def test_concat_may_infer_its_type_and_still_runs(verdict_of, encoding):
    x = argument(X, encoding=encoding)
    verdict = verdict_of(tosa.concat([x, x], 0))
    assert (verdict.kind, verdict.oracle) == ("pass", "reference")


def test_an_unknown_pass_is_not_the_compilers_fault(verdict_of):
    verdict = verdict_of(tosa.abs(argument(X)), passes="canonicalise")
    assert verdict.kind == "invalid-input"
    assert "canonicalise" in verdict.chief.detail


def test_a_run_that_nothing_can_judge_is_not_a_pass(verdict_of):
    assert verdict_of(on_memrefs(""), [VECTOR]).kind == "unsupported"
    verdict = verdict_of(on_memrefs(""), [VECTOR], passes="canonicalize")
    assert (verdict.kind, verdict.oracle) == ("pass", "without-passes")


def test_scalars_and_several_results_cross_the_boundary(verdict_of):
    number = argument(-7, I32, scalar=True)
    wrapped = tensor.from_elements([number, number], (2,))
    outputs = [tensor.extract(argument(X, BF16), [1, 1]), wrapped, number, argument(X)]
    assert verdict_of(outputs).kind == "pass"


def test_a_constant_size_that_contradicts_a_type_is_invalid_ir(verdict_of):
    x = argument(np.arange(6).reshape(2, 3), I32)
    padded = tosa.pad(tensor.cast(x).declared(dynamic=[0]), (1, 1, 0, 0))
    assert verdict_of(padded).kind == "pass"
    verdict = verdict_of(
        padded,
        fault=(
            r"(?s)( +)(%\w+ = tensor\.pad \S+ low\[)[^,]*,",
            r"\1%three = arith.constant 3 : index\n\1\2%three,",
        ),
    )
    assert verdict.kind in ("invalid-ir", "wrong-result")
    assert any("the size 6, but its tensor has 4" in one.detail for one in verdict.findings)


def test_a_write_of_one_element_past_a_buffer_is_caught(verdict_of):
    text = """func.func @main(%at: index) -> tensor<4xi8> {
      %one = arith.constant 1 : i8
      %empty = tensor.empty() : tensor<4xi8>
      %filled = linalg.fill ins(%one : i8) outs(%empty : tensor<4xi8>) -> tensor<4xi8>
      %y = tensor.insert %one into %filled[%at] : tensor<4xi8>
      return %y : tensor<4xi8> }"""
    assert verdict_of(text, [3], [[1] * 4]).kind == "pass"
    assert "outside a buffer" in verdict_of(text, [4], [[1] * 4]).chief.detail
