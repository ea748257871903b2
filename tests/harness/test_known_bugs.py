"""An entry excuses its own bug and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from mlir_harness import F32, argument, tosa
from mlir_harness.errors import UsageError
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.transforms import TRANSFORMS

ENTRY = '''
[[bug]]
name = "mine"
title = "abs is wrong below zero"
{extra}
[[bug.match]]
verdicts = ["wrong-result"]
ops = ["tosa.abs"]
types = ["f32"]
elements = "x < 0"
[bug.witness]
passes = "func.func(tosa-to-linalg)"
inputs = [[-1.0]]
ir = """func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {{
  %0 = tosa.abs %x : (tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32> }}"""
'''
WRONG_BELOW_ZERO = ("math.absf", "math.floor")
WRONG_EVERYWHERE = ("math.absf", "math.exp")
WHOLE = np.float32([-2, 3, 0, -5])


@pytest.fixture
def ledger(llvm, tmp_path):
    def make(fault, extra="", edit=("", ""), **options):
        path = tmp_path / "bugs.toml"
        path.write_text(ENTRY.format(extra=extra).replace(*edit))
        llvm.fault = fault
        return Ledger(llvm, [path], **options)

    return make


def test_it_excuses_the_marked_elements_through_later_ops(ledger, case):
    value = tosa.mul(tosa.abs(argument(WHOLE)), argument(WHOLE))
    (verdict,) = ledger(WRONG_BELOW_ZERO).judge([case(value)])
    assert (verdict.kind, verdict.known_bug) == ("wrong-result", "mine")


def test_a_stray_byte_in_a_boolean_is_excused_through_later_ops(llvm, case):
    compared = tosa.greater(argument(WHOLE), argument(WHOLE[::-1]))
    subject = case(tosa.concat([compared, compared], 0))
    (verdict,) = Ledger(llvm).judge(
        [replace(subject, options=TRANSFORMS["vectorize"].applied(subject.options))]
    )
    assert verdict.known_bug == "vectorize-packs-booleans"


def test_it_excuses_no_other_element(ledger, case):
    (verdict,) = ledger(WRONG_EVERYWHERE).judge([case(tosa.abs(argument(WHOLE)))])
    assert (verdict.kind, verdict.known_bug) == ("wrong-result", None)


def test_it_excuses_no_other_number_if_it_names_one(ledger, case):
    edit = ('elements = "x < 0"', 'elements = "x < 0"\ninstead = "x"')
    (verdict,) = ledger(WRONG_BELOW_ZERO, edit=edit).judge([case(tosa.abs(argument([-1.5], F32)))])
    assert (verdict.kind, verdict.known_bug) == ("wrong-result", None)


def test_a_new_fault_is_not_hidden_by_a_known_one(ledger, case):
    encoded = tosa.abs(argument(WHOLE, encoding='"tag"'))
    (verdict,) = ledger(WRONG_EVERYWHERE).judge([case(encoded)])
    assert (verdict.kind, verdict.known_bug) == ("wrong-result", None)
    assert any(finding.known_bugs for finding in verdict.findings)


def test_it_can_be_switched_off(ledger, case):
    (verdict,) = ledger(WRONG_BELOW_ZERO, use_bugs=False).judge([case(tosa.abs(argument(WHOLE)))])
    assert verdict.known_bug is None


def test_a_witness_that_passes_means_fixed(ledger):
    sound = ledger(None)
    assert sound.is_fixed(sound.bugs["mine"])


@pytest.mark.parametrize(
    ("fixed", "is_regression"),
    [
        ('version = "22.1.8"', True),
        ('version = "24.0.0git", commit = "10dbfc4863c9", date = 2026-10-05', True),
        ('version = "24.0.0git", commit = "0123456789ab", date = 2026-09-01', True),
        ('version = "24.0.0git", commit = "0123456789ab"', True),
        ('version = "24.0.0git", commit = "0123456789ab", date = 2026-11-01', False),
        ('version = "24.1.0"', False),
    ],
)
def test_past_its_fix_it_is_a_regression(ledger, case, fixed, is_regression):
    records = ledger(WRONG_BELOW_ZERO, f"fixed = {{ {fixed} }}")
    (verdict,) = records.judge([case(tosa.abs(argument(WHOLE)))])
    assert (verdict.known_bug is None) == is_regression
    assert [bug.name for bug in records.regressions(verdict)] == ["mine"] * is_regression


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (("types =", "typs ="), "bug mine, match 1: unknown key typs; did you mean types"),
        (("title =", "titel ="), "title is missing; is titel misspelt"),
        (('["f32"]', '"f32"'), "types must be a list"),
        (("x < 0", "x <"), "elements does not parse"),
        (("wrong-result", "wrong"), "verdicts must be some of"),
        (('ops = ["tosa.abs"]', ""), "would match every failure"),
        (('"mine"', '"elementwise-drops-encoding"'), "another entry has this name"),
        (("[[bug]]", "format = 2\n[[bug]]"), "needs a newer mlir-harness"),
        (("[[bug]]", "[[bug"), "is not valid TOML"),
    ],
)
def test_a_malformed_entry_is_named(ledger, edit, complaint):
    with pytest.raises(UsageError, match=complaint):
        ledger(None, edit=edit)


def test_an_expression_cannot_run_code(ledger, case, tmp_path):
    escape = ("x < 0", f"x.tofile('{tmp_path}/written')")
    with pytest.raises(UsageError, match="does not parse"):
        ledger(WRONG_BELOW_ZERO, edit=escape).judge([case(tosa.abs(argument(WHOLE)))])
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize("written", [False, True])
@pytest.mark.parametrize(("step", "known"), [("generalize", "mine"), ("vectorize", None)])
def test_its_passes_can_name_a_step_of_the_script(ledger, case, step, known, written):
    script = """%op = transform.structured.match ops{["linalg.generic"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op"""
    passes = "func.func(tosa-to-linalg),transform-interpreter"
    old = '[bug.witness]\npasses = "func.func(tosa-to-linalg)"'
    new = f"""passes = "interpreter.*{step}"
    [bug.witness]
    passes = "{passes}"
    script = '''{script}'''"""
    mine = ledger(WRONG_BELOW_ZERO, edit=(old, new))
    if written:
        subject = case(mine.bugs["mine"].witness.text, [[-1.0]], passes=passes)
    else:
        subject = case(tosa.abs(argument(WHOLE)), passes=passes, script=script)
    (verdict,) = mine.judge([subject])
    assert (verdict.kind, verdict.known_bug) == ("wrong-result", known)
