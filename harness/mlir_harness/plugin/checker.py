"""The object that tests receive as `check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from mlir_harness.execution.lowering import default_passes
from mlir_harness.ir.build import with_script
from mlir_harness.judging.intake import Case
from mlir_harness.known.entries import KnownBug
from mlir_harness.program.graph import Program, Value
from mlir_harness.subjects.arrays import fitted
from mlir_harness.subjects.axes import Axes
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Options, Subject, bare_pipeline
from mlir_reference.errors import InvalidInput

Arrays = Sequence[ArrayLike] | ArrayLike


class Checker:
    def __init__(self, axes: Axes, passes: str | None = None) -> None:
        self._axes, self._passes = axes, passes
        self.cases: list[Case] = []
        self.witnessed: KnownBug | None = None

    def __call__(
        self,
        subject: Any,
        inputs: Arrays = (),
        expected: Arrays | None = None,
        *,
        passes: str | None = None,
        folds: Sequence[str] = (),
        opt_level: int = 0,
        function: str | None = None,
        ulps: float | None = None,
        script: str = "",
    ) -> None:
        """`subject` is a value or a list of values of a program, or a module of the bindings."""
        outputs = list(subject) if isinstance(subject, list | tuple) else [subject]
        is_program = bool(outputs) and all(isinstance(output, Value) for output in outputs)
        if opt_level not in range(4):
            raise InvalidInput(f"opt_level must be from 0 to 3, got {opt_level!r}")
        passes = self._passes if passes is None else passes
        if passes is None:
            passes = default_passes(Program.of(outputs)) if is_program else ""
        names = (folds,) if isinstance(folds, str) else tuple(folds)
        options = self._axes.options(Options(bare_pipeline(passes), opt_level, names, ulps, script))
        wanted = None if expected is None else _listed(expected)
        if not is_program:
            text = _text(subject)
            text = with_script(text, options.script) if isinstance(text, str) else text
            self.cases.append(Source(text, options, _listed(inputs), wanted, function))
            return
        if _listed(inputs):
            raise InvalidInput("a program takes its inputs from argument(), not from check()")
        program = self._axes.program(Program.of(outputs))
        types = [value.type for value in program.outputs]
        arrays = None if wanted is None else fitted(wanted, types, "expected arrays")
        self.cases.append(Subject(program, options, expected=arrays))

    def witness(self, bug: KnownBug) -> None:
        """Checks a known bug's witness, so that the summary can say when it is fixed."""
        self.witnessed = bug
        self.cases.append(bug.witness)


def _listed(arrays: Arrays) -> list[Any]:
    return list(arrays) if isinstance(arrays, list | tuple) else [arrays]


def _text(module: Any) -> str | bytes:
    if isinstance(module, Path):
        return module.read_bytes()
    if isinstance(module, str | bytes):
        return module
    if not hasattr(module, "operation"):
        raise InvalidInput(
            f"check() takes values of a program, a module or its text, got {module!r}"
        )
    return str(module.operation.get_asm())
