"""Smaller versions of a program. Each function offers its boldest first."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlir_harness.ops import tosa
from mlir_harness.program.graph import Arguments, Node, Program, Value, values_in
from mlir_harness.program.leaves import TOSA_CONST
from mlir_harness.reduction.editing import as_leaf, edited, if_regions_fit, with_data
from mlir_reference.dtypes import Array

Candidates = Iterator[Program | None]
Step = Callable[[Program], Candidates]

_FEW_ELEMENTS = 24


def size(program: Program) -> tuple[float, ...]:
    """What must go down at each step, so that shrinking ends."""
    nodes, leaves = program.nodes, _leaves(program)
    attributes = [number for node in program.operations for number in _numbers(node.arguments)]
    types = [declared for node in nodes for declared in node.types]
    return (
        len(program.operations),
        any(node.op is not tosa.identity for node in program.operations),
        len(program.outputs),
        sum(len(node.operands) for node in nodes),
        sum(result.value.size + result.value.ndim for node in nodes for result in node.results),
        sum(len(one.dynamic) + bool(one.encoding) for one in types),
        sum(not node.op.is_argument for node in leaves),
        sum(
            item != node.op.defaults.get(name, item)
            for node in nodes
            for name, item in node.arguments.items()
        ),
        _awkwardness(np.array(attributes, float)),
        sum(_awkwardness(node.results[0].value) for node in leaves),
    )


def _awkwardness(numbers: Array) -> float:
    finite = np.nan_to_num(numbers.astype(float), nan=1e308)
    return float(np.sum(np.log2(1 + np.abs(finite)) + 0.5 * (finite < 0) + 8 * (finite % 1 != 0)))


def _leaves(program: Program) -> list[Node]:
    return [node for node in program.nodes if node.op.is_leaf]


def _numbers(arguments: Arguments) -> Iterator[float]:
    pending = list(arguments.values())
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            pending += item
        elif isinstance(item, int | float):
            yield item


def isolate_ops(program: Program) -> Candidates:
    """Each op with only its nearest producers, on the data that it had."""
    constant = _constant_nodes(program)
    for depth in (1, 2, 3, 4, 6):
        for node in program.operations:
            kept = frontier = {node}
            for _ in range(depth - 1):
                frontier = {operand.node for one in frontier for operand in one.operands}
                kept = kept | frontier
            outputs = node.values
            yield _cut(
                program, {o.node for one in kept for o in one.operands} - kept, constant, outputs
            )


def _constant_nodes(program: Program) -> set[Node]:
    found: set[Node] = set()
    for node in program.nodes:
        if not node.op.is_argument and all(operand.node in found for operand in node.operands):
            found.add(node)
    return found


def _cut(
    program: Program, cut: set[Node], constant: set[Node], outputs: Sequence[Value] = ()
) -> Program | None:
    def edit(node: Node, _: Arguments) -> list[Value] | None:
        if node not in cut or node.op.is_leaf:
            return None
        return [as_leaf(value, node in constant) for value in node.values]

    return edited(program, edit, outputs)


def drop_results(program: Program) -> Candidates:
    outputs = program.outputs
    if outputs[1:]:
        yield from (Program.of([output]) for output in outputs)
        yield from (
            Program.of(outputs[:place] + outputs[place + 1 :]) for place in range(len(outputs))
        )
    else:
        yield from (Program.of([value]) for node in program.operations for value in node.values)


def isolate_constants(program: Program) -> Candidates:
    """A constant that is compiled wrongly shows through whatever op uses it."""
    for value in (Value(node) for node in _leaves(program) if node.op is TOSA_CONST):
        if (value.dtype, value.dtype) in tosa.identity.types:
            yield Program.of([tosa.identity(value)])


def remove_ops(program: Program) -> Candidates:
    constant = _constant_nodes(program)
    for node in reversed(program.operations):
        yield _cut(program, {node}, constant)
        yield _cut(program, {node}, {node})
        (result, *others) = node.results
        for place, operand in enumerate(node.operands):
            if (operand.dtype, operand.shape) == (result.dtype, result.shape) and not others:
                yield _at(program, node, functools.partial(_operand, place))
        for name, item in node.arguments.items():
            if name in node.op.operand_forms and isinstance(item, tuple):
                for place in range(len(item)):
                    yield _at(program, node, functools.partial(_without_operand, name, place))


def _operand(place: int, arguments: Arguments) -> list[Value]:
    return [list(values_in(arguments.values()))[place]]


def _without_operand(name: str, place: int, arguments: Arguments) -> Arguments:
    return {**arguments, name: arguments[name][:place] + arguments[name][place + 1 :]}


def _at(program: Program, target: Node, change: Callable[..., Any]) -> Program | None:
    return edited(program, lambda node, given: change(given) if node is target else None)


def crop_tensors(program: Program) -> Candidates:
    """Sizes that are equal are mostly bound to be, so they shrink together, in attributes too."""
    shapes = [node.results[0].shape for node in _leaves(program)]
    places = {(length, axis - len(shape)) for shape in shapes for axis, length in enumerate(shape)}
    for length, axis in sorted(places, reverse=True):
        half = length // 2
        parts = [
            (0, 1),
            (length - 1, length),
            (0, half),
            (half, length),
            (0, length - 1),
            (1, length),
        ]
        parts += [(start, start + 2) for start in range(min(length - 2, 4))]
        for start, stop in dict.fromkeys(part for part in parts if 0 < part[1] - part[0] < length):
            for axes, in_attributes in itertools.product(([axis], range(-8, 0)), (False, True)):
                yield _cropped(program, length, axes, slice(start, stop), in_attributes)
    for axis in sorted({axis for length, axis in places if length == 1}):
        yield edited(program, lambda node, _, axis=axis: _squeezed(node, axis))  # type: ignore[misc]


def _cropped(
    program: Program, length: int, axes: Sequence[int], kept: slice, in_attributes: bool
) -> Program | None:
    def edit(node: Node, arguments: Arguments) -> list[Value] | Arguments | None:
        if node.op.is_leaf:
            array = node.results[0].value
            index = [
                kept if n == length and axis in axes else slice(None)
                for axis, n in enumerate(array.shape, -array.ndim)
            ]
            return with_data(node, array[tuple(index)]) if kept in index else None
        if not in_attributes:
            return None
        return {
            name: _swapped(item, length, kept.stop - kept.start) for name, item in arguments.items()
        }

    return edited(program, edit)


def _swapped(item: Any, old: int, new: int) -> Any:
    return tuple(new if part == old else part for part in item) if isinstance(item, tuple) else item


def _squeezed(node: Node, axis: int) -> list[Value] | None:
    array = node.results[0].value
    fits = node.op.is_leaf and -axis <= array.ndim and array.shape[axis] == 1
    return with_data(node, array.squeeze(axis)) if fits else None


def plain_types(program: Program) -> Candidates:
    def without(program: Program, only: Node | None, **plain: Any) -> Program:
        def rewrite(node: Node, arguments: Arguments) -> Sequence[Value]:
            pairs = zip(node.types, node.results, strict=True)
            types = (
                replace(one, **plain or {"shape": result.shape}) if only in (None, node) else one
                for one, result in pairs
            )
            if only is None:
                arguments = {
                    name: without(item, None, **plain) if isinstance(item, Program) else item
                    for name, item in arguments.items()
                }
            return Node(node.op, arguments, node.results, tuple(types)).values

        return program.rewritten(rewrite)

    yield without(program, None, encoding=None)
    yield from (if_regions_fit(without(program, only), program) for only in (None, *program.nodes))


def plain_operands(program: Program) -> Candidates:
    """Without constants, NaN, infinity or an optional attribute, which shows what matters."""

    def variable(chosen: list[Node], node: Node, _: Arguments) -> list[Value] | None:
        return [as_leaf(Value(node), constant=False)] if node in chosen else None

    def without(unusual: Callable[[Array], Array], node: Node, _: Arguments) -> list[Value] | None:
        array = node.results[0].value
        return with_data(node, np.where(unusual(array), 1, array)) if node.op.is_leaf else None

    constants = [node for node in _leaves(program) if not node.op.is_argument]
    for chosen in (constants, *([node] for node in constants)):
        yield edited(program, functools.partial(variable, chosen))
    yield from (edited(program, functools.partial(without, one)) for one in (np.isnan, np.isinf))
    for node in program.operations:
        for name, default in node.op.defaults.items():
            yield _at(program, node, lambda given, n=name, new=default: {**given, n: new})


def simplify_attributes(program: Program) -> Candidates:
    for node in program.operations:
        for name, item in node.arguments.items():
            for simpler in _simpler(item):
                yield _at(program, node, lambda given, n=name, new=simpler: {**given, n: new})


def _simpler(item: Any) -> Iterator[Any]:
    if isinstance(item, tuple) and len(item) <= _FEW_ELEMENTS:
        for place, part in enumerate(item):
            yield from ((*item[:place], one, *item[place + 1 :]) for one in _simpler(part))
    elif isinstance(item, int | float) and not isinstance(item, bool) and np.isfinite(item):
        # A size or a stride of -1 means something else.
        closer = (0, 1, -int(item < 0), int(item / 2), int(item) - int(np.sign(item)))
        yield from (one for one in dict.fromkeys(closer) if abs(one) < abs(item))


def simplify_data(program: Program) -> Candidates:
    for node in _leaves(program):
        for array in _plainer(node.results[0].value):
            yield _at(program, node, lambda _, node=node, array=array: with_data(node, array))


def _plainer(array: Array) -> Iterator[Array]:
    steps = np.arange(array.size).reshape(array.shape)
    finite = np.where(np.isfinite(array), array, 0)
    yield from (np.zeros_like(array), np.ones_like(array), steps + 1, np.sign(finite))
    yield from (
        np.where(np.isfinite(array), np.trunc(finite / scale), array) for scale in (256, 16, 2, 1)
    )
    pieces = array.size if array.size <= _FEW_ELEMENTS else 4
    for piece in range(pieces):
        chosen = steps * pieces // array.size == piece
        yield from (
            np.where(chosen, array, 0),
            np.where(chosen, 0, array),
            np.where(chosen, 1, array),
        )


FEWER_OPS: list[Step] = [isolate_ops, drop_results, remove_ops, isolate_constants]
PLAINER: list[Step] = [plain_types, crop_tensors, simplify_attributes, simplify_data]
STEPS = [*FEWER_OPS, plain_operands, *PLAINER]
