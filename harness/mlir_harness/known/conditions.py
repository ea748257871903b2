"""Whether an entry speaks of a given failure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlir_harness.errors import UsageError
from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.judging.verdict import Finding
from mlir_harness.known.expressions import evaluate
from mlir_harness.program.graph import Node, Program, Value, substituted
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.identity import Identity
from mlir_reference.tensor import Tensor


@dataclass(frozen=True)
class Condition:
    """Each part that is given must hold. docs/known-bugs.md describes them."""

    origin: str
    verdicts: tuple[str, ...]
    before: Identity | None = None
    ops: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    passes: str = ""
    message: str = ""
    ir: str = ""
    when: str = ""
    elements: str = ""
    instead: str = ""

    def holds(self, subject: Subject, finding: Finding, llvm: Identity) -> bool:
        """All but `elements`, which only the entries that hold can settle together."""
        if not self._describes(finding) or not re.search(
            self.passes, _passes_run(subject, finding)
        ):
            return False
        if self.before and not llvm.predates(self.before):
            return False
        if self.ir:
            written = subject.written
            if not (written and re.search(self.ir, written.function.module.text, re.DOTALL)):
                return False
        if self.types or self.when or self.elements or self.instead:
            return any(self.nodes(subject))
        return not self.ops or any(map(self._names, subject.op_names))

    def _describes(self, finding: Finding) -> bool:
        # A build with assertions aborts where another makes invalid IR or faults.
        if finding.kind == "crash" and "Assertion" in finding.detail and self.when:
            return bool({"crash", "invalid-ir"}.intersection(self.verdicts))
        said = re.search(self.message, finding.detail, re.DOTALL)
        return finding.kind in self.verdicts and bool(said)

    def nodes(self, subject: Subject) -> Iterator[Node]:
        nodes = subject.program.operations if subject.program else ()
        return (node for node in nodes if self.is_about(node, subject))

    def is_about(self, node: Node, subject: Subject) -> bool:
        named = self._names(node.op.name) and self._has_type(node)
        return named and (not self.when or bool(np.any(self._evaluated(self.when, node, subject))))

    def as_the_bug_has_it(self, result: Tensor, node: Node, subject: Subject) -> Tensor:
        """A result of the node, with the marked elements as the bug leaves them."""
        given = self._evaluated(self.elements, node, subject) if self.elements else True
        marked = np.broadcast_to(np.asarray(given, bool), result.shape)
        if not self.instead:
            return result.released(marked)
        numbers = np.where(marked, self._evaluated(self.instead, node, subject), result.value)
        other_zeros = np.where(numbers == 0, -numbers, numbers)
        wrong = Tensor.exactly(numbers, result.dtype).union(
            Tensor.exactly(other_zeros, result.dtype)
        )
        return wrong.where(marked, result)

    def _names(self, op: str) -> bool:
        return not self.ops or op in self.ops

    def _has_type(self, node: Node) -> bool:
        data, result = node.op.data_type(node).name, node.results[0].dtype.name
        return not self.types or data in self.types or f"{data} -> {result}" in self.types

    def _evaluated(self, expression: str, node: Node, subject: Subject) -> Any:
        try:
            return evaluate(expression, _Names(node, subject))
        except Exception as error:  # It is the user's expression, so it may raise anything.
            raise UsageError(f"{self.origin}: cannot evaluate {expression!r}: {error}") from None


def _passes_run(subject: Subject, finding: Finding) -> str:
    """The standard lowering takes TOSA to linalg if the passes under test have not."""
    passes = subject.passes_and_script
    is_later = finding.stage in ("lowering", "running") and "tosa-to-linalg" not in passes
    return f"{passes} {TOSA_TO_LINALG}" if is_later else passes


class _Names(dict[str, Any]):
    """What an expression can say about one op of a program."""

    def __init__(self, node: Node, subject: Subject) -> None:
        arguments = node.op.kernel_arguments(node.arguments)
        data = node.op.data(node.arguments)
        result, declared = node.results[0], node.types[0]
        types = [declared, *(value.type for value in data)]
        alike = [value for value in data if len(value.shape) == len(result.shape)]
        super().__init__(
            {name: _plain(item) for name, item in arguments.items()},
            op=node.op.name,
            expected=result.value,
            index=np.indices(result.shape, sparse=True),
            data_type=node.op.data_type(node),
            result_type=result.dtype,
            dynamic=any(one.dynamic for one in types),
            dynamic_result=bool(declared.dynamic),
            static_to_dynamic=any(declared.dynamic - value.type.dynamic for value in alike),
            dynamic_broadcast=any(
                value.shape[axis] == 1 < result.shape[axis]
                for value in alike
                for axis in value.type.dynamic
            ),
            encoded=any(one.encoding for one in types),
            encoded_result=bool(declared.encoding),
            declared={
                name: substituted(node.arguments[name], lambda value: value.type.shape)
                for name in node.op.operand_forms
            }
            | {"result": declared.shape},
            constant=[name for name, item in node.arguments.items() if _is_constant(item)],
            opt_level=subject.options.opt_level,
        )
        self._node, self._subject = node, subject

    def __missing__(self, name: str) -> Any:
        # Only on demand, since each producer has producers of its own.
        if name == "behind":
            nodes = Program(self._node.values, ()).operations
            return [_Names(node, self._subject) for node in nodes]
        if name != "producer":
            raise KeyError(name)
        return {
            operand: substituted(item, lambda value: _Names(value.node, self._subject))
            for operand, item in self._node.arguments.items()
        }


def _plain(item: Any) -> Any:
    if isinstance(item, Tensor):
        return item.value
    return tuple(map(_plain, item)) if isinstance(item, tuple) else item


def _is_constant(item: Any) -> bool:
    """Whether folding can know it: nothing behind it is an argument of the function."""
    pending = list(item) if isinstance(item, tuple) else [item]
    seen: set[Node] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, Value) and value.node not in seen:
            if value.node.op.is_argument:
                return False
            seen.add(value.node)
            pending += value.node.operands
    return True
