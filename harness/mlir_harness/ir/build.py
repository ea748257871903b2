"""Makes a program into IR with the bindings' builders."""

import math
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlir_harness.ir.context import attribute_of, bare_context, ir, ir_type
from mlir_harness.ir.dense import with_listed_booleans
from mlir_harness.ir.signedness import with_unsigned_types
from mlir_harness.program.graph import Node, Program, Value
from mlir_harness.program.leaves import constant_like
from mlir_harness.program.op import Op, Spelling
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import DType
from mlir_reference.tensor import Tensor

FUNCTION = "main"

Speller = Callable[[Op], Spelling]


def build(program: Program, speller: Speller) -> str:
    """A module whose function `FUNCTION` is the program, in generic syntax."""
    program = with_unsigned_types(program, speller)
    with bare_context(), ir.Location.unknown():
        module = ir.Module.create()
        signature = ir.FunctionType.get(
            [ir_type(value.type) for value in program.parameters],
            [ir_type(value.type) for value in program.outputs],
        )
        attributes = {
            "sym_name": ir.StringAttr.get(FUNCTION),
            "function_type": ir.TypeAttr.get(signature),
        }
        function = ir.Operation.create(
            "func.func", attributes=attributes, regions=1, ip=ir.InsertionPoint(module.body)
        )
        _fill(function.regions[0], program, "func.return", speller)
        text = module.operation.get_asm(use_local_scope=True, assume_verified=True)
        return with_listed_booleans(text)


def with_script(module: str, script: str) -> str:
    """Adds the body of a transform script, in which `%root` is the module."""
    if not script:
        return module
    body = textwrap.indent(textwrap.dedent(script).strip(), " " * 6)
    opened = module.rstrip()
    opened = (
        opened[:-1] if re.search(r"^module\b", opened, re.MULTILINE) else f"module {{\n{opened}\n"
    )
    root = "%root: !transform.any_op {transform.readonly}"
    return f"""{opened}  module attributes {{transform.with_named_sequence}} {{
    transform.named_sequence private @__transform_main({root}) {{
{body}
      transform.yield
    }}
  }}
}}
"""


def _fill(region: Any, program: Program, terminator: str, speller: Speller) -> None:
    block = ir.Block.create_at_start(region, [ir_type(value.type) for value in program.parameters])
    built = dict(zip(program.parameters, block.arguments, strict=True))
    with ir.InsertionPoint(block):
        for node in program.nodes:
            if not node.op.is_argument:
                _OpWriter(node, built, speller).create()
        ir.Operation.create(terminator, operands=[built[value] for value in program.outputs])


class _OpWriter:
    def __init__(self, node: Node, built: dict[Value, Any], speller: Speller) -> None:
        self.name = node.op.name
        self.arguments = node.arguments
        self.types: Sequence[ValueType] = node.types
        self._node, self._built, self._speller = node, built, speller
        self._operands: list[Any] = []
        self._attributes: dict[str, Any] = {}
        self._regions: list[Callable[[Any], None]] = []

    def create(self) -> None:
        for form in self._speller(self._node.op):
            form.write(self)
        results = [ir_type(declared) for declared in self.types]
        op = ir.Operation.create(
            self.name, results, self._operands, self._attributes, regions=len(self._regions)
        )
        for region, fill in zip(op.regions, self._regions, strict=True):
            fill(region)
        self._built.update(zip(self._node.values, op.results, strict=True))

    def operand(self, value: Value) -> None:
        self._operands.append(self._built[value])

    def constant(self, numbers: Any, dtype: DType, kind: Any = "tensor") -> None:
        as_it_is = kind == "scalar" or isinstance(numbers, np.ndarray)
        array = np.array(numbers, ndmin=0 if as_it_is else 1)
        value = constant_like(Tensor.exactly(array, dtype), ValueType(dtype, kind=kind))
        _OpWriter(value.node, self._built, self._speller).create()
        self.operand(value)

    def region(self, program: Program, terminator: str) -> None:
        self._regions.append(lambda region: _fill(region, program, terminator, self._speller))

    def yielding(self, value: Value) -> None:
        def fill(region: Any) -> None:
            position = [ir.IndexType.get()] * len(self._node.results[0].shape)
            with ir.InsertionPoint(ir.Block.create_at_start(region, position)):
                ir.Operation.create("tensor.yield", operands=[self._built[value]])

        self._regions.append(fill)

    def attribute(self, name: str, text: str) -> None:
        self._attributes[name] = attribute_of(text)

    def dense(self, name: str, tensor: Tensor, declared: ValueType) -> None:
        holder = ir_type(replace(declared, kind="tensor", shape=tensor.shape))
        self._attributes[name] = _dense_attribute(tensor, holder)


def _dense_attribute(tensor: Tensor, holder: Any) -> Any:
    array = tensor.to_array().ravel()
    octets = array.view(np.uint8).reshape(array.size, array.itemsize)
    if tensor.dtype.bits < 8:
        octets = octets & np.uint8((1 << tensor.dtype.bits) - 1)
    stored = np.ascontiguousarray(octets[:, : math.ceil(tensor.dtype.bits / 8)])
    return ir.DenseElementsAttr.get(stored, type=holder)
