"""The suite's programs, by the op that each is about."""

from collections import defaultdict

from mlir_harness.execution.lowering import default_passes
from mlir_harness.plugin.capture import cases_of
from mlir_harness.program.graph import Node
from mlir_harness.shipped import suite_folder
from mlir_harness.subjects.subject import Subject


def main_nodes(subject: Subject) -> list[Node]:
    """Its ops, but for the casts that the axes add."""
    nodes = subject.program.operations if subject.program else []
    return [node for node in nodes if node.op.name != "tensor.cast"] or nodes


def types_of(subject: Subject) -> str:
    node = main_nodes(subject)[0]
    return f"{node.op.data_type(node)} -> {node.results[0].dtype}"


def cases_by_op() -> dict[str, list[Subject]]:
    """Those that have one op, on one pair of types, and go through the usual lowering."""
    found = defaultdict(list)
    for case in cases_of(str(suite_folder())):
        if (
            isinstance(case, Subject)
            and case.program
            and case.options.passes == default_passes(case.program)
        ):
            kinds = {(n.op.name, n.op.data_type(n), n.results[0].dtype) for n in main_nodes(case)}
            if len(kinds) == 1:
                found[kinds.pop()[0]].append(case)
    return found
