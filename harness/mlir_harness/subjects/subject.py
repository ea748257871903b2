"""One function, one set of inputs and one pipeline: what a verdict is about."""

import re
from dataclasses import dataclass
from functools import cached_property

from mlir_harness.ir.build import FUNCTION
from mlir_harness.ir.module import Function
from mlir_harness.ir.printed import has_encodings
from mlir_harness.program.graph import Program
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array


@dataclass(frozen=True)
class Options:
    passes: str = ""
    """The passes under test, without the outer `builtin.module(...)`."""
    opt_level: int = 0
    folds: tuple[str, ...] = ()
    """Ops that must be gone after the passes."""
    ulps: float | None = None
    """The float error allowed where the reference gives no bound."""
    script: str = ""
    """For a program, the body of the transform script that `transform-interpreter` runs."""


@dataclass(frozen=True, eq=False)
class Written:
    """A function in a module that the toolchain under test has parsed."""

    text: str | bytes
    function: Function
    inputs: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class Subject:
    """The toolchain gets the written module if there is one, and else the program, built."""

    program: Program | None
    options: Options
    written: Written | None = None
    expected: tuple[Array, ...] | None = None

    @property
    def function(self) -> str:
        return self.written.function.name if self.written else FUNCTION

    @cached_property
    def inputs(self) -> tuple[Array, ...]:
        return self.written.inputs if self.written else self._program.inputs

    @property
    def parameter_types(self) -> tuple[ValueType, ...]:
        if self.written:
            return self.written.function.parameter_types
        return tuple(value.type for value in self._program.parameters)

    @property
    def result_types(self) -> tuple[ValueType, ...]:
        if self.written:
            return self.written.function.result_types
        return tuple(value.type for value in self._program.outputs)

    @cached_property
    def op_names(self) -> list[str]:
        if self.program:
            return list(dict.fromkeys(node.op.name for node in self.program.operations))
        assert self.written
        return list(dict.fromkeys(op.name for op in self.written.function.operations))

    @cached_property
    def passes_and_script(self) -> str:
        """On one line. A module's own script is there as its ops, in generic syntax."""
        script = self.options.script
        if self.written and not script:
            lines = self.written.function.module.text.splitlines()
            script = " ".join(line for line in lines if '"transform.' in line)
        return " ".join(filter(None, [self.options.passes, *script.split()]))

    @property
    def elements(self) -> int:
        """How much the reference holds for it."""
        if self.program is None:
            return sum(array.size for array in self.inputs)
        return sum(result.value.size for node in self.program.nodes for result in node.results)

    @cached_property
    def is_encoded(self) -> bool:
        if self.written:
            return has_encodings(self.written.function.module.text)
        return any(declared.encoding for node in self._program.nodes for declared in node.types)

    @property
    def _program(self) -> Program:
        assert self.program
        return self.program


def bare_pipeline(passes: str) -> str:
    """Without the outer `builtin.module(...)`, which users may write or leave out."""
    passes = passes.strip()
    inner = re.fullmatch(r"(?:builtin\.module|any)\s*\((.*)\)", passes, re.DOTALL)
    return inner[1].strip() if inner and _is_balanced(inner[1]) else passes


def _is_balanced(text: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            return False
    return depth == 0
