"""A module in generic syntax, opened for reading."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mlir_harness.errors import Unsupported
from mlir_harness.ir.context import bare_context, ir, value_type
from mlir_harness.ir.dense import tensor_of_bytes, tensor_of_text, with_listed_booleans
from mlir_harness.limits import MOST_ELEMENTS
from mlir_harness.program.types import ValueType
from mlir_harness.toolchains.base import has_resources
from mlir_reference.dtypes import DTYPES
from mlir_reference.errors import NotModelled

_ARRAYS = (ir.DenseI8ArrayAttr, ir.DenseI16ArrayAttr, ir.DenseI32ArrayAttr, ir.DenseI64ArrayAttr)
_ACCUMULATING = re.compile(
    r"reduc|matmul|matvec|vecmat|mmt4d|\.dot|conv(?!ert)|pool|contract|softmax|\.(for|while|parallel)|cf\.br"
)


class Module:
    def __init__(self, generic: str) -> None:
        self.text = generic
        try:
            self._module = ir.Module.parse(with_listed_booleans(generic), bare_context())
        except ir.MLIRError as error:
            raise Unsupported(f"the harness cannot read this toolchain's IR: {error}") from None

    @cached_property
    def functions(self) -> dict[str, "Function"]:
        ops = (op for op in children(self._module.operation) if op.name == "func.func")
        functions = (Function(self, op) for op in ops)
        return {function.name: function for function in functions}

    @cached_property
    def largest(self) -> int:
        """The most elements that any of its types has."""
        return _largest_in(self.text)

    def printed(self) -> str:
        """As it is now, after any edits."""
        local = not has_resources(self.text)
        text = self._module.operation.get_asm(print_generic_op_form=True, use_local_scope=local)
        return with_listed_booleans(text)

    def attribute(self, op: Any, name: str) -> Any:
        """As Python numbers, tuples, text, a type or a `Tensor`. None if the op lacks it."""
        return self._plain(op.attributes[name]) if name in op.attributes else None

    def _plain(self, attribute: Any) -> Any:
        if isinstance(attribute, ir.BoolAttr | ir.IntegerAttr | ir.FloatAttr | ir.StringAttr):
            return attribute.value
        if isinstance(attribute, ir.ArrayAttr):
            return tuple(self._plain(item) for item in attribute)
        if isinstance(attribute, _ARRAYS):
            return tuple(attribute)
        text = str(attribute)
        if isinstance(attribute, ir.TypeAttr):
            return DTYPES.get(text, text)
        kind, _, rest = text.partition("<")
        body = rest.partition(">")[0]
        if kind == "dense":
            return tensor_of_text(body, value_type(attribute.type))
        if kind == "dense_resource":
            return tensor_of_bytes(self._blob(body), value_type(attribute.type))
        return text

    def _blob(self, name: str) -> bytes:
        # The context renames a blob whose name an earlier module took, by adding a number.
        for candidate in (name, re.sub(r"_\d+(?=\"?$)", "", name)):
            if found := re.search(rf'\s{re.escape(candidate)}: "0x\w{{8}}(\w*)"', self.text):
                return bytes.fromhex(found[1])
        raise NotModelled(f"the resource {name}, whose data is not in the file")


@dataclass(frozen=True, eq=False)
class Function:
    module: Module
    op: Any

    @cached_property
    def name(self) -> str:
        return str(self.op.attributes["sym_name"].value)

    @property
    def is_public(self) -> bool:
        return self.module.attribute(self.op, "sym_visibility") in (None, "public")

    @property
    def blocks(self) -> Any:
        return self.op.regions[0].blocks

    @cached_property
    def parameter_types(self) -> tuple[ValueType, ...]:
        return tuple(map(value_type, self.op.attributes["function_type"].value.inputs))

    @cached_property
    def result_types(self) -> tuple[ValueType, ...]:
        return tuple(map(value_type, self.op.attributes["function_type"].value.results))

    @cached_property
    def operations(self) -> list[Any]:
        """Every op in the function and in those that it calls, nested ones too."""
        found: list[Any] = []
        reached = [self]
        for function in reached:
            for op in nested_in(function.op):
                found.append(op)
                callee = self.callee(op)
                if callee and callee not in reached:
                    reached.append(callee)
        return found

    @cached_property
    def accumulates(self) -> bool:
        """Whether it may hold a sum whose terms the passes could reorder."""
        loops = (
            op.attributes["iterator_types"]
            for op in self.operations
            if "iterator_types" in op.attributes
        )
        names = " ".join({op.name for op in self.operations})
        return bool(_ACCUMULATING.search(names)) or any("reduction" in str(one) for one in loops)

    def check_sizes(self) -> None:
        """Raises `Unsupported` if one of its values is too large to hold."""
        if self.module.largest > MOST_ELEMENTS:
            values = (value for op in self.operations for value in op.results)
            types = [self.op.attributes["function_type"], *(value.type for value in values)]
            if (size := _largest_in(" ".join(map(str, types)))) > MOST_ELEMENTS:
                raise Unsupported(
                    f"a tensor of {size} elements is past the limit of {MOST_ELEMENTS}"
                )

    def callee(self, op: Any) -> "Function | None":
        if op.name != "func.call":
            return None
        return self.module.functions.get(op.attributes["callee"].value)


def _largest_in(text: str) -> int:
    shapes = set(re.findall(r"<((?:[\d?]+x)+)", text))
    return max((math.prod(map(int, re.findall(r"\d+", shape))) for shape in shapes), default=0)


def children(parent: Any) -> list[Any]:
    return _walked(parent, ir.WalkResult.SKIP)


def nested_in(parent: Any) -> list[Any]:
    return _walked(parent, ir.WalkResult.ADVANCE)


def _walked(parent: Any, inside: Any) -> list[Any]:
    """Iterating a block would import each dialect's views, which are slow and redefine `name`."""
    found: list[Any] = []

    def visit(op: Any) -> Any:
        found.append(op)
        return inside if len(found) > 1 else ir.WalkResult.ADVANCE

    parent.walk(visit, ir.WalkOrder.PRE_ORDER)
    return found[1:]
