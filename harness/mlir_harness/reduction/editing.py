"""Changes to programs. The reference runs again, so no edit can make one undefined."""

import contextlib
import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from mlir_harness.program.graph import Arguments, Node, Program, Value
from mlir_harness.program.leaves import ARGUMENT, constant_like, leaf
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array
from mlir_reference.errors import IllegalProgram, InvalidInput, NotModelled
from mlir_reference.tensor import Tensor

_SHORT = 6
_NEAR_ZERO = sorted(range(-16, 9), key=abs)

Edit = Callable[[Node, Arguments], Sequence[Value] | Arguments | None]
"""Gives a node's replacement, or its new arguments, or None to keep it."""


def edited(program: Program, edit: Edit, outputs: Sequence[Value] = ()) -> Program | None:
    changed: set[Node] = set()

    def rewrite(node: Node, arguments: Arguments) -> Sequence[Value]:
        change = edit(node, arguments)
        if change is None and changed.isdisjoint(operand.node for operand in node.operands):
            return node.values
        changed.add(node)
        if change is not None and not isinstance(change, Mapping):
            return change
        fresh = _mended(node, arguments if change is None else change)
        pairs = zip(node.types, fresh.results, strict=True)
        return replace(fresh, types=tuple(_refitted(*pair) for pair in pairs)).values

    try:
        result = Program.of(Program.of(outputs or program.outputs).rewritten(rewrite).outputs)
    except (InvalidInput, NotModelled):
        return None
    return if_regions_fit(result, program)


def if_regions_fit(candidate: Program, original: Program) -> Program | None:
    """TOSA's verifier lets a region's types differ from its op's, and the lowering then fails."""
    return candidate if _misfits(candidate) <= _misfits(original) else None


def _misfits(program: Program) -> int:
    count = 0
    for node in program.operations:
        regions = [item for item in node.arguments.values() if isinstance(item, Program)]
        for region in regions:
            pairs = zip(region.parameters, node.arguments["inputs"], strict=False)
            count += sum(inner.type != outer.type for inner, outer in pairs)
        if regions:
            count += tuple(value.type for value in regions[-1].outputs) != node.types
    return count


def _mended(old: Node, arguments: Arguments) -> Node:
    """Sizes are tied together, as by resize's exact division. So one more may have to change."""
    try:
        return old.op.node(arguments)
    except IllegalProgram:
        lists = {
            name: item
            for name, item in list(arguments.items())[::-1]
            if isinstance(item, tuple) and item == old.arguments[name] and len(item) <= _SHORT
        }
        for number, (name, item) in itertools.product(_NEAR_ZERO, lists.items()):
            for place in (place for place, part in enumerate(item) if type(part) is int):
                with contextlib.suppress(IllegalProgram):
                    return old.op.node(
                        {**arguments, name: (*item[:place], number, *item[place + 1 :])}
                    )
        raise


def _refitted(declared: ValueType, contents: Tensor) -> ValueType:
    if declared.shape is None:
        return declared
    dynamic = [axis for axis in declared.dynamic if axis < len(contents.shape)]
    return replace(declared, dtype=contents.dtype).with_dynamic(contents.shape, dynamic)


def with_data(node: Node, array: Array) -> list[Value]:
    contents = Tensor.exactly(array, node.results[0].dtype)
    return [leaf(node.op, contents, _refitted(node.types[0], contents))]


def as_leaf(value: Value, constant: bool) -> Value:
    """An argument or a constant that holds what the value computes."""
    contents = Tensor.point(value.dtype, value.reference.value)
    if constant or value.type.kind == "shape":
        return constant_like(contents, value.type)
    return leaf(ARGUMENT, contents, value.type)
