"""A crash or a hang is the verdict of one case, and sharing a compile changes no verdict."""

import numpy as np
import pytest

from mlir_harness import F32, argument, tosa
from mlir_harness.judging.judge import judge

ONE = [np.int32(1)]


def scalar_function(body, declarations=""):
    return f"{declarations}\nfunc.func @main(%x: i32) -> i32 {{\n{body}\nreturn %x : i32 }}"


SOUND = scalar_function("")
SEGFAULT = scalar_function(
    """%wide = arith.extui %x : i32 to i64
    %p = llvm.inttoptr %wide : i64 to !llvm.ptr
    llvm.store volatile %x, %p : i32, !llvm.ptr"""
)
ABORT = scalar_function("llvm.call @abort() : () -> ()", "llvm.func @abort()")
HANG = scalar_function(
    """%yes = arith.cmpi eq, %x, %x : i32
    cf.br ^again
    ^again: cf.cond_br %yes, ^again, ^out
    ^out:"""
)
UNDEFINED_SYMBOL = scalar_function("call @absent() : () -> ()", "func.func private @absent()")
HUGE_LOOP = scalar_function(
    "affine.for %i = 0 to 2000000000 { %y = arith.addi %x, %x : i32\nvector.print %y : i32 }"
)


def crashes_the_lowering():
    pixel = argument(np.ones((1, 1, 1, 2)), F32)
    return tosa.resize(pixel, "nearest", (1, 1, 1, 1)).declared(dynamic=[0])


def test_each_failure_of_a_batch_is_its_own(llvm, case):
    texts = [SOUND, SEGFAULT, SOUND, ABORT, HANG, SOUND, UNDEFINED_SYMBOL]
    llvm.timeout = 2
    verdicts = judge([case(text, ONE, ONE) for text in texts], llvm)
    kinds = ["pass", "crash", "pass", "crash", "timeout", "pass", "unsupported"]
    assert [verdict.kind for verdict in verdicts] == kinds
    assert "SIGSEGV" in verdicts[1].chief.detail
    assert "absent" in verdicts[6].chief.detail


def test_a_crash_in_a_pass_or_in_the_lowering_spares_the_others(llvm, case):
    sound = tosa.abs(argument([1.0, -2.0], F32))
    cases = [case(sound), case(crashes_the_lowering()), case(sound)]
    cases += [case(crashes_the_lowering(), passes=""), case(sound, passes="")]
    verdicts = judge(cases, llvm)
    assert [verdict.kind for verdict in verdicts] == ["pass", "crash", "pass", "crash", "pass"]
    assert [verdicts[index].chief.stage for index in (1, 3)] == ["passes", "lowering"]


def test_a_hang_in_a_pass_is_a_timeout(llvm, case):
    llvm.timeout = 0.5
    unroll = "func.func(affine-loop-unroll{unroll-factor=1000000000})"
    verdicts = judge([case(text, ONE, ONE, passes=unroll) for text in (HUGE_LOOP, SOUND)], llvm)
    assert [verdict.kind for verdict in verdicts] == ["timeout", "pass"]


def test_module_passes_see_each_module_alone(llvm, case):
    def with_helper(number):
        return f"""func.func private @helper() -> i32 {{
          %n = arith.constant {number} : i32
          return %n : i32 }}
        func.func @main() -> i32 {{ %n = call @helper() : () -> i32
          return %n : i32 }}"""

    cases = [
        case(with_helper(number), [], [np.int32(number)], passes=passes)
        for number in (3, 4)
        for passes in ("", "inline,symbol-dce")
    ]
    assert [verdict.kind for verdict in judge(cases, llvm)] == ["pass"] * 4


def test_a_failure_that_needs_company_is_still_reported(llvm, case):
    original = llvm.execute

    def wrong_in_company(executable, standard_input):
        if "@unit1_0" in executable.module:
            changed = executable.module.replace(
                "arith.addi %arg0, %arg0", "arith.subi %arg0, %arg0"
            )
            executable = type(executable)(**vars(executable) | {"module": changed})
        return original(executable, standard_input)

    doubling = "func.func @main(%x: i32) -> i32 { %y = arith.addi %x, %x : i32\nreturn %y : i32 }"
    cases = [case(doubling, ONE, [np.int32(2)]), case(SOUND, ONE, ONE)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(llvm, "execute", wrong_in_company)
        verdicts = judge(cases, llvm)
    assert [verdict.kind for verdict in verdicts] == ["wrong-result", "pass"]
    assert "only when compiled in one module" in verdicts[0].chief.detail
