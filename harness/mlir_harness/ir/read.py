"""Makes a function into a program, so that the reference can judge it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlir_harness.errors import Unsupported
from mlir_harness.ir.build import Speller
from mlir_harness.ir.context import value_type
from mlir_harness.ir.module import Function, children, nested_in
from mlir_harness.ops.table import BY_NAME
from mlir_harness.program.forms import Inexpressible
from mlir_harness.program.graph import Program, Value
from mlir_harness.program.leaves import ARGUMENT, leaf
from mlir_harness.program.regions import placeholders
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array
from mlir_reference.errors import InvalidInput, NotModelled
from mlir_reference.tensor import Tensor

_DEEPEST_CALL = 32


def read(function: Function, inputs: Sequence[Array], speller: Speller) -> Program:
    """Raises `NotModelled` if the reference lacks an op or a form of one."""
    parameters = tuple(
        leaf(ARGUMENT, Tensor.exactly(array, declared.dtype), declared)
        for array, declared in zip(inputs, function.parameter_types, strict=True)
    )
    if any(parameter.type.kind == "memref" for parameter in parameters):
        raise NotModelled("memrefs")
    try:
        return Program(_call(function, parameters, speller, 0), parameters)
    except (Unsupported, Inexpressible) as error:
        raise NotModelled(str(error)) from None


def _call(
    function: Function, arguments: Sequence[Value], speller: Speller, depth: int
) -> tuple[Value, ...]:
    if len(function.blocks) != 1 or depth > _DEEPEST_CALL:
        raise NotModelled(f"the control flow of @{function.name}")
    values = dict(zip(function.blocks[0].arguments, arguments, strict=True))
    return _Scope(function, speller, depth, values).results_of(children(function.op))


@dataclass(frozen=True)
class _Scope:
    function: Function
    speller: Speller
    depth: int
    values: dict[Any, Value]

    def results_of(self, block: Sequence[Any]) -> tuple[Value, ...]:
        *body, terminator = block
        for op in body:
            operands = [self.values[operand] for operand in op.operands]
            if callee := self.function.callee(op):
                results = _call(callee, operands, self.speller, self.depth + 1)
            else:
                results = _OpReader(self, op, operands).results(self.speller)
            self.values.update(zip(op.results, results, strict=True))
        return tuple(self.values[operand] for operand in terminator.operands)


class _OpReader:
    def __init__(self, scope: _Scope, op: Any, operands: Sequence[Value]) -> None:
        self._module, self._op, self._operands = scope.function.module, op, deque(operands)
        self._scope = scope
        self._inputs: tuple[Value, ...] = ()
        self.types: Sequence[ValueType] = [value_type(result.type) for result in op.results]

    def results(self, speller: Speller) -> tuple[Value, ...]:
        entry = BY_NAME.get(self._op.name)
        if entry is None:
            raise NotModelled(self._op.name)
        arguments = {
            name: item for form in speller(entry) for name, item in form.read(self).items()
        }
        if self._operands:
            raise NotModelled(f"the extra operands of {self._op.name}")
        return entry.node(arguments, self.types).values

    def operand(self) -> Value:
        if not self._operands:
            raise NotModelled(f"{self._op.name} without an optional operand")
        return self._operands.popleft()

    def remaining(self) -> tuple[Value, ...]:
        self._inputs = tuple(self._operands.popleft() for _ in range(len(self._operands)))
        return self._inputs

    def regions(self, may_capture: bool) -> tuple[tuple[Value, ...], list[Program]]:
        known = self._scope.values
        used = {
            one: known[one] for op in nested_in(self._op) for one in op.operands if one in known
        }
        captured = {one: value for one, value in used.items() if value.node.op.role != "constant"}
        if (captured and not may_capture) or any(len(r.blocks) != 1 for r in self._op.regions):
            raise NotModelled(f"the regions of {self._op.name}")
        inputs, programs = (*self._inputs, *captured.values()), []
        for block in (region.blocks[0] for region in self._op.regions):
            parameters = placeholders(inputs)
            values = used | dict(zip(block.arguments, parameters, strict=False))
            values |= zip(captured, parameters[len(self._inputs) :], strict=True)
            ops = [op for op in children(self._op) if op.block == block]
            try:
                programs.append(
                    Program(replace(self._scope, values=values).results_of(ops), parameters)
                )
            except InvalidInput as error:
                raise NotModelled(f"a region that may never run: {error}") from None
        return inputs, programs

    def yielded(self) -> Value:
        *body, terminator = ops = children(self._op)
        uses_position = terminator.operands[0] in list(self._op.regions[0].blocks[0].arguments)
        if uses_position or any(len(op.operands) for op in body):
            raise NotModelled(f"{self._op.name} with a region that is not constant")
        return self._scope.results_of(ops)[0]

    def attribute(self, name: str) -> Any:
        return self._module.attribute(self._op, name)
