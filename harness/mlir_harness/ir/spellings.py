"""Asks a toolchain how it spells each op. Releases changed op by op, so no version can tell."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from mlir_harness.ir.build import build
from mlir_harness.program.forms import Inexpressible, Operands
from mlir_harness.program.graph import Program, Value
from mlir_harness.program.leaves import CONST_SHAPE, TOSA_CONST, argument
from mlir_harness.program.op import Op, Spelling
from mlir_harness.toolchains.base import PassRunner
from mlir_reference.dtypes import I1, I32, INDEX


class Spellings:
    def __init__(self, runner: PassRunner) -> None:
        self._runner = runner
        self._found: dict[Op, Spelling | None] = {}

    @classmethod
    def of(cls, runner: PassRunner) -> "Spellings":
        return runner.probed("spellings", lambda: cls(runner))

    def __call__(self, op: Op) -> Spelling:
        if len(op.spellings) == 1:
            return op.spellings[0]
        if op not in self._found:
            self.probe([op])
        spelling = self._found[op]
        if spelling is None:
            raise Inexpressible(f"no spelling of {op.name} verifies")
        return spelling

    def probe(self, ops: Iterable[Op]) -> None:
        """Many ops at once, which saves a folder of tools from starting a process for each."""
        unknown = [op for op in dict.fromkeys(ops) if op not in self._found and op.spellings[1:]]
        if not unknown:
            return
        if not all(op.is_leaf for op in unknown):
            self.probe([TOSA_CONST, CONST_SHAPE])
        trials = [
            (op, spelling, text)
            for op in unknown
            if op not in self._found
            for spelling in op.spellings
            if (text := self._trial(op, spelling))
        ]
        printed = self._runner.accepted([text for *_, text in trials])
        for (op, spelling, _), text in zip(trials, printed, strict=True):
            if text and all(_is_property(form.inherent, text) for form in spelling):
                self._found.setdefault(op, spelling)
        for op in unknown:
            self._found.setdefault(op, None)

    def _trial(self, op: Op, spelling: Spelling) -> str | None:
        try:
            return build(example(op), lambda other: spelling if other is op else self(other))
        except Inexpressible:
            return None


def _is_property(name: str | None, generic: str) -> bool:
    return name is None or bool(re.search(rf"<\{{[^}}]*\b{name} = ", generic))


def example(op: Op) -> Program:
    """A small legal use of an op."""
    if op.is_leaf:
        like = argument([1, 1], INDEX if op is CONST_SHAPE else I32)
        return Program.of(op.node({"contents": like.reference}).values)
    dtype, result = op.types[0] if op.types else (I32, I32)
    arguments: dict[str, Any] = dict(op.example)
    if "to" in op.signature.parameters:
        arguments["to"] = result
    for name, form in op.operand_forms.items():
        if isinstance(arguments.get(name), Value):
            continue
        ones = np.ones(arguments.get(name, (2,)), np.int8)
        value = argument(ones, I1 if name == "condition" else dtype)
        arguments[name] = (value, value) if isinstance(form, Operands) else value
    return Program.of(op.node(arguments).values)
