"""Reduction must not trade a failure for one of its own making."""

from mlir_harness import I32, argument, constant, tosa
from mlir_harness.judging.verdict import Finding
from mlir_harness.program.graph import Program
from mlir_harness.reduction import programs
from mlir_harness.reduction.trials import Trials


def test_a_loop_keeps_the_types_of_its_regions():
    results = tosa.while_loop(
        [argument(0, I32, encoding='"tag"')],
        lambda count: tosa.greater(constant(2, I32), count),
        lambda count: [tosa.add(count, constant(1, I32))],
    )
    program = Program.of(results if isinstance(results, tuple) else [results])
    encodings = set()
    for candidate in filter(None, (one for step in programs.STEPS for one in step(program))):
        for loop in candidate.operations:
            body = loop.arguments["body"]
            values = (*loop.operands, *loop.values, *body.parameters, *body.outputs)
            (only,) = {value.type for value in values}
            encodings.add(only.encoding)
    assert encodings == {None, '"tag"'}


def test_a_missing_cast_does_not_shrink_to_a_missing_pass():
    def refusal(text):
        return Finding("compile-error", f"4:10: error: {text}")

    cast = "failed to legalize unresolved materialization from ('tensor<{}xi8>')"
    trials = Trials(None, refusal(cast.format(4)))
    assert trials._resembles(refusal(cast.format(1)))
    assert not trials._resembles(refusal("failed to legalize operation 'tosa.scatter'"))
    assert not trials._resembles(refusal("op was not bufferized"))
