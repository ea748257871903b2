"""Programs, the axes, and the way to IR and back."""

import itertools

import numpy as np
import pytest

from mlir_harness import F32, I8, I32, InvalidInput, argument, tosa
from mlir_harness.ir.build import build
from mlir_harness.ir.spellings import Spellings, example
from mlir_harness.ops.table import OPERATIONS
from mlir_harness.subjects.axes import PAIRWISE
from mlir_harness.subjects.source import open_all
from mlir_harness.subjects.subject import Options, bare_pipeline


@pytest.mark.parametrize(
    ("make", "rule"),
    [
        (lambda: tosa.add(argument([1], I8), argument([1], I8)), "legal types are i32 -> i32"),
        (lambda: tosa.add(argument([1], I32), argument([[1]], I32)), "rank"),
        (lambda: tosa.intdiv(argument([1], I32), argument([0], I32)), "tosa.intdiv: .*0"),
        (lambda: tosa.abs([1.0]), r"made by argument\(\)"),
        (lambda: argument([300], I8), "from -128 to 127"),
        (
            lambda: tosa.resize(
                argument(np.ones((1, 2, 2, 1)), F32), "nearest", (2, 1, 2, 1), (-3, 0)
            ),
            "offset",
        ),
    ],
)
def test_an_invalid_program_names_the_rule(make, rule):
    with pytest.raises(InvalidInput, match=rule):
        make()


def test_every_two_axes_meet_in_every_way():
    rows = [tuple(vars(row).values())[:5] for row in PAIRWISE]
    for one, other in itertools.combinations(range(len(rows[0])), 2):
        assert len({(row[one], row[other]) for row in rows}) == 4


@pytest.mark.parametrize("op", [op for op in OPERATIONS if op.types], ids=str)
def test_reading_undoes_building(llvm, op):
    program = example(op)
    text = build(program, Spellings.of(llvm))
    (opened,) = open_all([text], llvm)
    again = opened.subject(opened.only_function(), Options(), program.inputs).program
    assert build(again, Spellings.of(llvm)) == text


@pytest.mark.parametrize(
    ("given", "bare"),
    [
        (" builtin.module( cse,func.func(cse) ) ", "cse,func.func(cse)"),
        ("func.func(cse)", "func.func(cse)"),
        ("builtin.module(cse),func.func(cse)", "builtin.module(cse),func.func(cse)"),
    ],
)
def test_the_outer_module_of_a_pipeline_is_optional(given, bare):
    assert bare_pipeline(given) == bare
