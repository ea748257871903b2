"""The bindings in this process. They build and read IR, and run no pass.

The context has no dialect loaded, so ops of any release can be made in it, and no verifier or
folder of the bundled LLVM has a say in what another LLVM is given.
"""

import functools
import re
from typing import Any

from torch_mlir import ir

from mlir_harness.errors import Unsupported
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import DTYPES, INDEX

__all__ = ["attribute_of", "bare_context", "ir", "ir_type", "renew_context", "value_type"]


@functools.cache
def bare_context() -> Any:
    context = ir.Context.__base__()
    context.allow_unregistered_dialects = True
    return context


@functools.lru_cache(maxsize=4096)
def attribute_of(text: str) -> Any:
    return ir.Attribute.parse(text, bare_context())


@functools.lru_cache(maxsize=4096)
def ir_type(declared: ValueType) -> Any:
    if declared.kind == "shape":
        assert declared.shape
        return ir.Type.parse(f"!tosa.shape<{declared.shape[0]}>", bare_context())
    return ir.Type.parse(str(declared), bare_context())


@functools.lru_cache(maxsize=4096)
def value_type(type_: Any) -> ValueType:
    """Raises `Unsupported` for a type that the harness has no arrays for."""
    if shape := re.fullmatch(r"!tosa\.shape<(\d+)>", str(type_)):
        return ValueType(INDEX, (int(shape[1]),), kind="shape")
    shaped = isinstance(type_, ir.RankedTensorType | ir.UnrankedTensorType | ir.MemRefType)
    dtype = DTYPES.get(str(type_.element_type if shaped else type_))
    if dtype is None:
        raise Unsupported(f"the harness has no arrays of type {type_}")
    if not shaped:
        return ValueType(dtype, kind="scalar")
    if not type_.has_rank:
        return ValueType(dtype, None)
    sizes = tuple(None if size < 0 else size for size in type_.shape)
    if isinstance(type_, ir.MemRefType):
        return ValueType(dtype, sizes, kind="memref")
    return ValueType(dtype, sizes, None if type_.encoding is None else str(type_.encoding))


def renew_context() -> None:
    """A context keeps every type and constant that it has seen. Call it while no IR is open."""
    for cached in (bare_context, attribute_of, ir_type, value_type):
        cached.cache_clear()
