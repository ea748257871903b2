"""Smaller versions of IR that the reference does not know: fewer functions, results and ops."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from mlir_harness.ir.context import bare_context, ir
from mlir_harness.ir.module import Module, children, nested_in
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Subject


class _Draft:
    """A copy of a subject's module to edit. An edit says whether it could be made."""

    def __init__(self, subject: Subject) -> None:
        assert subject.written
        self._subject = subject
        self.module = Module(subject.written.function.module.text)
        self.function = self.module.functions[subject.function]
        self.inputs = list(subject.inputs)
        self.expected = None if subject.expected is None else list(subject.expected)
        self._return = children(self.function.op)[-1]

    def source(self) -> Source:
        subject = self._subject
        return Source(
            self.module.printed(), subject.options, self.inputs, self.expected, subject.function
        )

    def drop_other_functions(self) -> bool:
        reached = {self.function.callee(op) for op in self.function.operations}
        others = set(self.module.functions.values()) - reached - {self.function}
        for function in others:
            function.op.erase()
        return bool(others)

    def keep_results(self, places: list[int]) -> bool:
        if self.expected is not None:
            self.expected = [self.expected[place] for place in places]
        return self._return_these([self._return.operands[place] for place in places])

    def return_op(self, place: int) -> bool:
        results = list(children(self.function.op)[place].results)
        return bool(results) and self._return_these(results)

    def bypass(self, place: int, operand: int) -> bool:
        op = nested_in(self.function.op)[place]
        if len(op.results) != 1 or op.operands[operand].type != op.results[0].type:
            return False
        op.results[0].replace_all_uses_with(op.operands[operand])
        op.erase()
        return self._swept()

    def erase(self, place: int) -> bool:
        op = nested_in(self.function.op)[place]
        if _is_used(op) or _is_terminator(op):
            return False
        op.erase()
        return self._swept()

    def drop_unused(self) -> bool:
        before = len(nested_in(self.function.op)), len(self.inputs)
        return self._swept() and before != (len(nested_in(self.function.op)), len(self.inputs))

    def _return_these(self, values: list[Any]) -> bool:
        if len(self.function.blocks) != 1:
            return False
        with bare_context(), ir.Location.unknown():
            fresh = ir.Operation.create(
                "func.return", operands=values, ip=ir.InsertionPoint(self._return)
            )
        self._return.erase()
        self._return = fresh.operation
        return self._swept()

    def _swept(self) -> bool:
        """Erases what computes only unused values, and brings the signature up to date."""
        for op in reversed(nested_in(self.function.op)):
            touches_memory = any(
                "memref" in str(v.type) for one in (op, *nested_in(op)) for v in one.operands
            )
            if len(op.results) and not (_is_used(op) or touches_memory or "call" in op.name):
                op.erase()
        block, attributes = self.function.blocks[0], self.function.op.attributes
        if len(self.function.blocks) == 1 and "arg_attrs" not in attributes:
            for place in reversed(range(len(block.arguments))):
                if not list(block.arguments[place].uses):
                    block.erase_argument(place)
                    del self.inputs[place]
            types = (
                [value.type for value in some] for some in (block.arguments, self._return.operands)
            )
            attributes["function_type"] = ir.TypeAttr.get(
                ir.FunctionType.get(*types, context=bare_context()), bare_context()
            )
        return True


def _is_used(op: Any) -> bool:
    return any(list(result.uses) for result in op.results)


def _is_terminator(op: Any) -> bool:
    return bool(op.name.endswith(("return", "yield", "condition", "in_parallel", "br")))


def _offered(subject: Subject, edit: Callable[[_Draft], bool]) -> Source | None:
    draft = _Draft(subject)
    return draft.source() if edit(draft) else None


def smaller_modules(subject: Subject, keep_meaning: bool) -> Iterator[Source]:
    """With `keep_meaning`, every result that is left still computes what it did."""
    assert subject.written
    function, count = subject.written.function, len(subject.result_types)
    edits: list[Callable[[_Draft], bool]] = [_Draft.drop_other_functions, _Draft.drop_unused]
    subsets = [[place] for place in range(count)] if count > 1 else []
    subsets += [[p for p in range(count) if p != place] for place in range(count) if count > 2]
    edits += [functools.partial(_Draft.keep_results, places=places) for places in subsets]
    if not keep_meaning:
        steps = range(len(children(function.op)) - 2)
        edits += [functools.partial(_Draft.return_op, place=place) for place in steps]
        for place, op in reversed(list(enumerate(nested_in(function.op)))):
            if not _is_used(op):
                edits.append(functools.partial(_Draft.erase, place=place))
            for operand, value in enumerate(op.operands):
                if len(op.results) == 1 and value.type == op.results[0].type:
                    edits.append(functools.partial(_Draft.bypass, place=place, operand=operand))
    offered = filter(None, (_offered(subject, edit) for edit in edits))
    longest = len(Module(function.module.text).printed())
    return (source for source in offered if len(source.text) < longest)
