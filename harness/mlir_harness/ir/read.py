"""Makes a function into a program, so that the reference can judge it."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from mlir_harness.errors import Unsupported
from mlir_harness.ir.build import Speller
from mlir_harness.ir.context import value_type
from mlir_harness.ir.module import Function, Module, children
from mlir_harness.ops.table import BY_NAME
from mlir_harness.program.forms import Inexpressible
from mlir_harness.program.graph import Program, Value
from mlir_harness.program.leaves import ARGUMENT, leaf
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array
from mlir_reference.errors import NotModelled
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
    block = function.blocks[0]
    values = dict(zip(block.arguments, arguments, strict=True))
    *body, terminator = children(function.op)
    for op in body:
        operands = [values[operand] for operand in op.operands]
        if callee := function.callee(op):
            results = _call(callee, operands, speller, depth + 1)
        else:
            results = _OpReader(function.module, op, operands).results(speller)
        values.update(zip(op.results, results, strict=True))
    return tuple(values[operand] for operand in terminator.operands)


class _OpReader:
    def __init__(self, module: Module, op: Any, operands: Sequence[Value]) -> None:
        self._module, self._op, self._operands = module, op, deque(operands)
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
        return tuple(self._operands.popleft() for _ in range(len(self._operands)))

    def attribute(self, name: str) -> Any:
        return self._module.attribute(self._op, name)
