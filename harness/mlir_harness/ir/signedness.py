"""Gives values the unsigned types that an older spelling of their op asks for."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_harness.program.forms import Inexpressible
from mlir_harness.program.graph import Arguments, Node, Program, Value
from mlir_harness.program.op import Op, Spelling
from mlir_reference.dtypes import DTYPES

_CAST = "tensor.cast"


def with_unsigned_types(program: Program, speller: Callable[[Op], Spelling]) -> Program:
    """The bits stay as they are. No op that lowers changes signedness, so a type must hold from
    where a value is made to wherever it is used."""
    asked = {
        node: {value for form in speller(node.op) for value in form.unsigned_values(node)}
        for node in program.operations
    }
    unsigned = set().union(*asked.values())
    if not unsigned:
        return program
    casts = [node for node in asked if node.op.name == _CAST]
    for node in (*reversed(casts), *casts):
        if not unsigned.isdisjoint(ends := {*node.operands, Value(node)}):
            unsigned |= ends
            asked[node] = ends
    for node, wanted in asked.items():
        if unsigned.intersection((*node.operands, *node.values)) != wanted:
            raise Inexpressible(f"{node.op.name} takes no unsigned tensor in this toolchain")

    def retyped(node: Node, arguments: Arguments) -> Sequence[Value]:
        types = tuple(
            replace(one.type, dtype=DTYPES[f"ui{one.dtype.bits}"]) if one in unsigned else one.type
            for one in node.values
        )
        return Node(node.op, arguments, node.results, types).values

    return program.rewritten(retyped)
