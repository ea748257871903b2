"""Ops whose arguments include programs. Each region takes the op's `inputs`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from mlir_harness.program.forms import Form, Reader, Writer
from mlir_harness.program.graph import Arguments, Program, Value
from mlir_harness.program.leaves import ARGUMENT, leaf
from mlir_harness.program.op import Op
from mlir_reference.errors import IllegalProgram, NotModelled


@dataclass(frozen=True)
class Regions(Form):
    names: tuple[str, ...]
    may_capture: bool = False
    """Whether values from outside can be made into more inputs."""

    def write(self, op: Writer) -> None:
        for name in self.names:
            op.region(op.arguments[name], "tosa.yield")

    def read(self, op: Reader) -> Arguments:
        inputs, programs = op.regions(self.may_capture)
        if len(programs) != len(self.names):
            raise NotModelled("an op with other regions")
        return {"inputs": inputs, **dict(zip(self.names, programs, strict=True))}


class RegionOp(Op):
    """A region is given as a function of one value for each input."""

    def __call__(self, *positional: Any, **named: Any) -> Any:
        given = self._bound(positional, named)
        inputs = given["inputs"]
        traced = {name: _traced(item, inputs) for name, item in given.items() if callable(item)}
        return super().__call__(**given | traced)


def placeholders(values: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(leaf(ARGUMENT, value.reference, value.type) for value in values)


def _traced(region: Callable[..., Any], inputs: Sequence[Value]) -> Program:
    parameters = placeholders(inputs)
    results = region(*parameters)
    program = Program((results,) if isinstance(results, Value) else tuple(results), parameters)
    if sum(node.op.is_argument for node in program.nodes) > len(parameters):
        raise IllegalProgram("a region may use only its own parameters and constants")
    return program
