"""Modules that our ops cannot express, made with the bindings' own builders.

Importing the dialects takes a third of a second, so cases import this inside their bodies.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from torch_mlir import ir
from torch_mlir.dialects import arith, func, linalg, transform
from torch_mlir.dialects.transform import structured


@contextlib.contextmanager
def _new_module() -> Iterator[Any]:
    with ir.Context(), ir.Location.unknown():
        module = ir.Module.create()
        with ir.InsertionPoint(module.body):
            yield module


def _elementwise(x: Any, destination: Any, body: Callable[[Any, Any], Any]) -> Any:
    rank = x.type.rank
    maps = [ir.AffineMap.get_identity(rank)] * 2
    loops = [linalg.IteratorType.parallel] * rank
    return linalg.generic([x], [destination], maps, loops)(body)


def differences(shape: Sequence[int], encoding: str) -> Any:
    """(x - y) - x, as two linalg.generic ops in which every tensor has the encoding."""
    with _new_module() as module:
        encoded = ir.RankedTensorType.get(
            shape, ir.IntegerType.get_signless(32), ir.StringAttr.get(encoding)
        )

        @func.func(encoded, encoded)  # type: ignore[untyped-decorator]
        def main(x: Any, y: Any) -> Any:
            return _elementwise(_elementwise(x, y, arith.subi), x, arith.subi)

    return module


def flattened_difference(shape: Sequence[int], encoding: str) -> Any:
    """x - y as one linalg.generic, with a script that collapses its dimensions."""
    with _new_module() as module:
        i32 = ir.IntegerType.get_signless(32)
        encoded = ir.RankedTensorType.get(shape, i32, ir.StringAttr.get(encoding))
        func.func(encoded, encoded, name="main")(lambda x, y: _elementwise(x, y, arith.subi))
        module.operation.attributes["transform.with_named_sequence"] = ir.UnitAttr.get()
        any_op = transform.AnyOpType.get()
        readonly = [{"transform.readonly": ir.UnitAttr.get()}]
        script = transform.NamedSequenceOp("__transform_main", [any_op], [], arg_attrs=readonly)
        with ir.InsertionPoint(script.body):
            generic = structured.MatchOp.match_op_names(script.bodyTarget, ["linalg.generic"])
            structured.FlattenElementwiseLinalgOp(any_op, generic)
            transform.YieldOp()
    return module


def overwritten_in_place(size: int, number: int) -> Any:
    """A linalg.generic from x to x that yields a constant, and not its input."""
    with _new_module() as module:
        i32 = ir.IntegerType.get_signless(32)

        def main(x: Any) -> Any:
            constant = arith.constant(i32, number)
            return _elementwise(x, x, lambda _, __: constant)

        func.func(ir.RankedTensorType.get([size], i32))(main)
    return module
