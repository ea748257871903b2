"""One subject on its way from transformed IR to a verdict."""

from dataclasses import replace
from functools import cached_property

from mlir_harness.errors import Unsupported
from mlir_harness.execution.call import Runs
from mlir_harness.execution.link import Unit
from mlir_harness.execution.signature import Signature
from mlir_harness.ir.module import Function, Module
from mlir_harness.ir.printed import Printed, symbol_of
from mlir_harness.judging.compare import memory_faults, wrong_results
from mlir_harness.judging.destinations import may_be_overwritten
from mlir_harness.judging.encodings import dropped_encodings
from mlir_harness.judging.oracles import Oracle, given_oracle
from mlir_harness.judging.passes import Transformed
from mlir_harness.judging.sizes import SIZED_BY_OPERANDS, contradicted_sizes
from mlir_harness.judging.verdict import Finding, Verdict
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain


class Trial:
    def __init__(
        self, subject: Subject, transformed: Transformed, toolchain: Toolchain, found: list[Finding]
    ) -> None:
        self.subject, self.transformed, self._toolchain = subject, transformed, toolchain
        self.oracle: Oracle | None = given_oracle(subject)
        self.findings = found
        self._is_encoded = subject.is_encoded and not found
        self.generic: str | None = None
        """The transformed module in generic syntax, once needed. Empty if it does not parse."""
        self._compared = False

    @property
    def needs_structure(self) -> bool:
        sized = SIZED_BY_OPERANDS.search(self.transformed.after)
        return bool(self.subject.options.folds or sized) or self._is_encoded

    @cached_property
    def _before(self) -> Function:
        if self.subject.written:
            return self.subject.written.function
        return Module(self.transformed.built).functions[self.subject.function]

    @cached_property
    def after(self) -> Function | None:
        """None if the passes lowered or removed the function."""
        if self.generic is None:
            (printed,) = self._toolchain.front.run_passes(
                [self.transformed.after], "", generic=True
            )
            self.generic = printed if isinstance(printed, str) else ""
        try:
            return Module(self.generic).functions.get(self.subject.function)
        except Unsupported:
            return None

    def inspect_structure(self) -> None:
        if self.after is None:
            return
        losses = dropped_encodings(self._before, self.after) if self._is_encoded else []
        self.findings += [Finding("encoding-dropped", loss, "passes") for loss in losses]
        if self.subject.program:
            wrong = contradicted_sizes(self.after)
            self.findings += [Finding("invalid-ir", detail, "passes") for detail in wrong]
        left = {op.name for op in self.after.operations}
        if unfolded := [name for name in self.subject.options.folds if name in left]:
            detail = f"{', '.join(unfolded)} is still there after the passes"
            self.findings.append(Finding("missed-fold", detail, "passes"))

    def assess(self, unit: Unit, runs: Runs) -> list[Finding]:
        found = memory_faults(self.subject, runs, self._may_overwrite)
        if self.oracle:
            self._compared = True
            found = wrong_results(self.subject, unit, runs, self.oracle) + found
        return found

    def _may_overwrite(self, position: int) -> bool:
        if self.subject.parameter_types[position].kind == "memref":
            return True
        if may_be_overwritten(self._before, position):
            return True
        # A pass may make it a destination. Once it is a memref, that can no longer be told.
        after = self.after
        if after is None or "tensor" not in str(after.blocks[0].arguments[position].type):
            return False
        return may_be_overwritten(after, position)

    @property
    def verdict(self) -> Verdict:
        verdict = Verdict(tuple(self.findings), subject=self.subject, after=self.transformed.after)
        if not (self.oracle and self._compared):
            return verdict
        return replace(verdict, oracle=self.oracle.name, basis=self.oracle.basis)


def unit_of(subject: Subject, module: Printed) -> Unit:
    """Raises `Unsupported` if the function cannot be called."""
    symbol = symbol_of(subject.function)
    function = module.find(symbol)
    if function is None or not function.is_function:
        raise Unsupported(f"the passes leave no function @{symbol} to call")
    signature = Signature.after_passes(function, subject.parameter_types, subject.result_types)
    return Unit(module.needed_by(symbol), signature, subject.inputs)
