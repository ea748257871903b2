"""The contents of dense constants. The bindings hand out only the types that numpy has built in."""

import math
import re

import numpy as np

from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import Array, DType
from mlir_reference.tensor import Tensor

_HEX_BOOLEANS = re.compile(r'dense<"0x(\w+)"> : tensor<((?:\d+x)+)(?=i1\b)')


def from_storage(raw: bytes | memoryview, dtype: DType, width: int | None = None) -> Array:
    """Elements of `width` bytes each. The bits above a type's own are not looked at, except for
    i1: it stays a byte, so that a byte which was never written shows."""
    size = dtype.storage.itemsize
    if width not in (None, size):
        raw = np.pad(
            np.frombuffer(raw, np.uint8).reshape(-1, width), [(0, 0), (0, size - width)]
        ).data
    array = np.frombuffer(raw, np.uint8 if dtype.bits == 1 else dtype.storage)
    spare = 0 if dtype.bits == 1 else 8 * size - dtype.bits
    return (array << spare) >> spare if spare else array


def tensor_of_bytes(raw: bytes, declared: ValueType) -> Tensor:
    elements = from_storage(raw, declared.dtype, math.ceil(declared.dtype.bits / 8))
    return _shaped(elements != 0 if declared.dtype.bits == 1 else elements, declared)


def tensor_of_text(body: str, declared: ValueType) -> Tensor:
    """`body` is what stands between `dense<` and `>`."""
    if body.startswith('"0x'):
        return tensor_of_bytes(bytes.fromhex(body[3:-1]), declared)
    words = re.findall(r"[^\s\[\],]+", body)
    return _shaped(np.array([_number(word, declared.dtype) for word in words]), declared)


def _number(word: str, dtype: DType) -> float:
    if not dtype.is_float:
        return word == "true" if dtype.bits == 1 else int(word)
    if not word.startswith("0x"):
        return float(word)
    return float(np.array(int(word, 16), f"u{dtype.storage.itemsize}").view(dtype.storage))


def _shaped(elements: Array, declared: ValueType) -> Tensor:
    shape = tuple(size or 0 for size in declared.shape or ())
    splat = elements.size == 1
    shaped = np.broadcast_to(elements[0], shape) if splat else elements.reshape(shape)
    return Tensor.exactly(shaped, declared.dtype)


def with_listed_booleans(text: str) -> str:
    """Long i1 constants print in hexadecimal, as bits on some releases and bytes on others.
    Every release reads a list."""

    def listed(found: re.Match[str]) -> str:
        shape = [int(size) for size in found[2].split("x")[:-1]]
        count = math.prod(shape)
        stored = np.frombuffer(bytes.fromhex(found[1]), np.uint8)
        bits = stored if stored.size == count else np.unpackbits(stored, bitorder="little")[:count]
        return f"dense<{str((bits != 0).reshape(shape).tolist()).lower()}> : tensor<{found[2]}"

    return _HEX_BOOLEANS.sub(listed, text)
