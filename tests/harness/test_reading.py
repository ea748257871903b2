"""Forms of the layout and tensor ops that only users' files have."""

import numpy as np
import pytest

from mlir_harness import I32, INDEX, argument, tensor
from mlir_harness.ir.build import build
from mlir_harness.ir.spellings import Spellings
from mlir_harness.program.graph import Program
from mlir_harness.subjects.source import open_all
from mlir_harness.subjects.subject import Options

PAD = """
func.func @main(%x: tensor<1xindex>) -> tensor<3xindex> {{
  %0 = tensor.pad %x low[2] high[0] {{
  ^bb0(%i: index):
    {body}
  }} : tensor<1xindex> to tensor<3xindex>
  return %0 : tensor<3xindex>
}}"""


def program_of(llvm, text, inputs):
    (opened,) = open_all([text], llvm)
    return opened.subject(opened.only_function(), Options(), inputs).program


def test_a_constant_may_be_inside_the_region_of_a_pad(llvm):
    text = PAD.format(body="%c = arith.constant 7 : index\n tensor.yield %c : index")
    (padded,) = program_of(llvm, text, [np.array([5])]).outputs
    assert padded.reference.value.tolist() == [7, 7, 5]


@pytest.mark.parametrize(
    "body", ["tensor.yield %i : index", "%c = arith.addi %i, %i : index\n tensor.yield %c : index"]
)
def test_a_pad_that_depends_on_the_position_is_not_modelled(llvm, body):
    assert program_of(llvm, PAD.format(body=body), [np.array([5])]) is None


def test_reading_undoes_building_with_run_time_sizes(llvm):
    one, two = (argument(number, INDEX, scalar=True) for number in (1, 2))
    x = argument(np.arange(12).reshape(2, 3, 2), I32)
    row = tensor.extract_slice(x, (one, 0, 1), (one, two, 1), (1, two, 1), dropped=[2])
    padded = tensor.pad(row, (0, one), (two, 0), tensor.extract(x, (0, one, 0))).declared([0, 1])
    blank = tensor.empty((2, two, 3), I32)
    program = Program.of([padded, tensor.insert_slice(row, blank, (1, 0, one), (1, one, two))])
    text = build(program, Spellings.of(llvm))
    assert build(program_of(llvm, text, program.inputs), Spellings.of(llvm)) == text
