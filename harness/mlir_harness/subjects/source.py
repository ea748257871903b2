"""IR that users wrote or built, opened with a toolchain and made into subjects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlir_harness.errors import Unsupported
from mlir_harness.ir.module import Function, Module
from mlir_harness.ir.read import read
from mlir_harness.ir.spellings import Spellings
from mlir_harness.limits import DEEPEST_NESTING
from mlir_harness.subjects.arrays import fitted
from mlir_harness.subjects.subject import Options, Subject, Written
from mlir_harness.toolchains.base import Failure, Toolchain
from mlir_harness.toolchains.environment import bundled_beside
from mlir_reference.errors import InvalidInput, NotModelled

_NOT_BRACKETS = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"|//.*|->|[<>]=|[^][(){}<>"/-]+|["/-]')


@dataclass(frozen=True, eq=False)
class Source:
    """A function of a module that no toolchain has parsed yet."""

    text: str | bytes
    options: Options
    inputs: Sequence[ArrayLike]
    expected: Sequence[ArrayLike] | None = None
    function: str | None = None


@dataclass(frozen=True, eq=False)
class Opened:
    text: str | bytes
    module: Module
    speller: Spellings
    refusal: str | None = None
    """Why the toolchain under test cannot parse it, if only the bundled one can."""

    @property
    def functions(self) -> list[Function]:
        """Those to check: the public ones, or all if none is public."""
        defined = [function for function in self.module.functions.values() if len(function.blocks)]
        return [function for function in defined if function.is_public] or defined

    def named(self, name: str) -> list[Function]:
        function = self.module.functions.get(name)
        return [function] if function and len(function.blocks) else []

    def only_function(self, name: str | None = None) -> Function:
        found = {function.name: function for function in self.functions}
        if name is None and len(found) == 1:
            return self.functions[0]
        if (name or "main") not in found:
            raise InvalidInput(
                f"the module has no public function @{name or 'main'}; "
                f"name one of: {', '.join(found) or 'it has none'}"
            )
        return found[name or "main"]

    def subject(
        self,
        function: Function,
        options: Options,
        inputs: Sequence[ArrayLike],
        expected: Sequence[ArrayLike] | None = None,
    ) -> Subject:
        """Raises `InvalidInput` or `Unsupported` if there is nothing to judge."""
        function.check_sizes()
        given = fitted(inputs, function.parameter_types, "inputs")
        wanted = None
        if expected is not None:
            wanted = fitted(expected, function.result_types, "expected arrays")
        try:
            program = read(function, given, self.speller)
        except NotModelled:
            program = None
        if self.refusal is None:
            return Subject(program, options, Written(self.text, function, given), wanted)
        # Only the function is translated, so a script that the options lack would be lost.
        if program is None or ('"transform.' in self.module.text and not options.script):
            raise Unsupported(f"this toolchain cannot parse it: {self.refusal}")
        return Subject(program, options, None, wanted)


def open_all(texts: Sequence[str | bytes], toolchain: Toolchain) -> list[Opened | Failure]:
    """Each text may be in the toolchain's own spelling or in the bundled one."""
    too_deep = Failure("unsupported", f"it is past the limit of {DEEPEST_NESTING} nested brackets")
    shallow = [text for text in texts if not _is_too_deep(text)]
    printed = dict(zip(shallow, toolchain.front.run_passes(shallow, "", generic=True), strict=True))
    return [
        too_deep
        if text not in printed or _is_too_deep(printed[text])
        else _opened(text, printed[text], toolchain)
        for text in texts
    ]


def _is_too_deep(text: str | bytes | Failure) -> bool:
    """MLIR's parser recurses, in this process as well."""
    if not isinstance(text, str) or sum(map(text.count, "([{<")) <= DEEPEST_NESTING:
        return False
    brackets = np.frombuffer(_NOT_BRACKETS.sub("", text).encode(), np.uint8)
    steps = np.where(np.isin(brackets, list(b"([{<")), 1, -1)
    return bool(steps.cumsum().max(initial=0) > DEEPEST_NESTING)


def _opened(text: str | bytes, generic: str | Failure, toolchain: Toolchain) -> Opened | Failure:
    reader, refusal = toolchain.front, None
    if isinstance(generic, Failure):
        bundled = bundled_beside(toolchain)
        if generic.kind != "parse" or bundled is reader:
            return generic
        (other,) = bundled.run_passes([text], "", generic=True)
        if isinstance(other, Failure):
            return generic
        reader, refusal, generic = bundled, generic.message, other
    try:
        return Opened(text, Module(generic), Spellings.of(reader), refusal)
    except Unsupported as error:
        return Failure("unsupported", str(error))
