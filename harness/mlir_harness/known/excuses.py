"""Which entries account for a fault, in full."""

import functools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mlir_harness.judging.verdict import Finding
from mlir_harness.known.conditions import Condition
from mlir_harness.known.entries import KnownBug
from mlir_harness.program.graph import Arguments, Node, Value
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import I1, Array
from mlir_reference.errors import InvalidInput, NotModelled
from mlir_reference.tensor import Tensor

Match = tuple[KnownBug, Condition]


def accounting_for(subject: Subject, finding: Finding, matches: Sequence[Match]) -> list[KnownBug]:
    """An entry that names a message, or a fault other than wrong numbers, needs only to match."""
    for bug, condition in matches:
        if finding.kind != "wrong-result" or condition.message:
            return [bug]
        if finding.comparison and not subject.program:
            return [bug]
    if not _explain(subject, finding, matches):
        return []
    needed = list(matches)
    for match in reversed(matches):
        others = [other for other in needed if other is not match]
        needed = others if _explain(subject, finding, others) else needed
    return list(dict.fromkeys(bug for bug, _ in needed))


def _explain(subject: Subject, finding: Finding, matches: Sequence[Match]) -> bool:
    """Whether each element is either legal, or what one of these bugs makes of it."""
    if not (matches and subject.program and finding.comparison):
        return False
    conditions: dict[Node, list[Condition]] = defaultdict(list)
    for _, condition in matches:
        for node in condition.nodes(subject):
            conditions[node].append(condition)
    changed: set[Node] = set()
    answers: dict[Value, list[Tensor]] = {}

    def loosen(node: Node, arguments: Arguments) -> Sequence[Value]:
        results = node.results
        if any(operand.node in changed for operand in node.operands):
            results = _evaluated(node, arguments)
        if conditions[node] or results is not node.results:
            changed.add(node)
        for value, result in zip(node.values, results, strict=True):
            wrong = (one.as_the_bug_has_it(result, node, subject) for one in conditions[node])
            passed_on = [] if results is node.results else [result]
            answers[value] = [result, *passed_on, *wrong]
        # A later op can take only one interval, so it gets what lies between as well.
        hulls = tuple(functools.reduce(Tensor.union, answers[value]) for value in node.values)
        return Node(node.op, arguments, hulls, node.types).values

    subject.program.rewritten(loosen)
    return all(
        shape == output.shape and _admit(answers[output], got)
        for run in finding.comparison.runs
        for output, shape, got in zip(subject.program.outputs, run.shapes, run.results, strict=True)
    )


def _admit(answers: Sequence[Tensor], got: Array) -> bool:
    """The first answer is the legal one, and the others are the bugs'."""
    admitted = [one.admits(got) for one in answers]
    # An i1 is stored in a byte, so one that a bug leaves open may be neither 0 nor 1.
    admitted += [one.inexact for one in answers[1:] if one.dtype is I1]
    return bool(np.any(admitted, axis=0).all())


def _evaluated(node: Node, arguments: Arguments) -> tuple[Tensor, ...]:
    try:
        return node.op.evaluate(arguments)
    except (InvalidInput, NotModelled):
        # A wrong operand can break a precondition, and then any result is possible.
        return tuple(Tensor.anything(result.shape, result.dtype) for result in node.results)
