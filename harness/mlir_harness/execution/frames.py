"""The bytes that go to the runtime and come back. runtime.mlir is the other end.

A frame is 8-byte words: a header, four words for each memref, then the slots that the thunk reads
its arguments from and writes its results to. A request is the frame's size, the frame, and each
input's elements. A reply is each memref's size and elements, inputs first, then the frame.
"""

import itertools
import math
import struct
from dataclasses import dataclass

import numpy as np

from mlir_harness.execution.link import Unit
from mlir_harness.execution.signature import Slot
from mlir_harness.ir.dense import from_storage
from mlir_reference.dtypes import Array

# As a float the first is a NaN and the second is large; as integers they differ in sign and parity.
POISONS = (0xFF, 0x7A)
GREETING = 8

_HEADER_WORDS = 6
_DAMAGE_WORD = 5


@dataclass(frozen=True)
class Run:
    """What one call left behind."""

    results: tuple[Array, ...]
    shapes: tuple[tuple[int, ...], ...]
    """The results' shapes as returned. A result whose shape is absurd has no elements."""
    arguments: tuple[Array, ...]
    wrote_outside: bool


class Frame:
    def __init__(self, unit: Unit) -> None:
        signature = unit.signature
        self._unit = unit
        self.poisons = POISONS[:1] if unit.has_state else POISONS
        self._slots = (*signature.parameters, *signature.results)
        self._memrefs = sum(slot.rank is not None for slot in self._slots)
        first = _HEADER_WORDS + 4 * self._memrefs
        self._starts = list(itertools.accumulate((s.words for s in self._slots), initial=first))
        self._size = 8 * self._starts[-1]

    def request(self, program: int, poison: int) -> bytes:
        signature = self._unit.signature
        contents = [(array.shape, array.tobytes()) for array in self._unit.inputs]
        for shape, slot in zip(
            signature.out_shapes, signature.parameters[len(contents) :], strict=True
        ):
            size = math.prod(shape) * slot.dtype.storage.itemsize
            contents.append((shape, bytes([poison]) * size))
        entries: list[int] = []
        words: list[int] = []
        buffers = []
        for slot, start, given in itertools.zip_longest(self._slots, self._starts[:-1], contents):
            sizes, data = given or (None, b"")
            if slot.rank is not None:
                entries += [8 * start, slot.rank, slot.dtype.storage.itemsize, len(data)]
            if sizes is None:
                words += [0] * slot.words
            elif slot.rank is None:
                words += struct.unpack("q", data.ljust(8, b"\0"))
            else:
                strides = [math.prod(sizes[axis + 1 :]) for axis in range(slot.rank)]
                words += [0, 0, 0, *sizes, *strides]
                buffers.append(data)
        header = [program, poison, len(buffers), self._memrefs, 8 * self._starts[0], 0]
        frame = [self._size, *header, *entries, *words]
        return b"".join([struct.pack(f"{len(frame)}q", *frame), *buffers])

    def take_reply(self, output: memoryview) -> tuple[memoryview, memoryview] | None:
        """One reply and what follows it, or None if the output ends first."""
        end = 0
        for _ in range(self._memrefs):
            if not 0 <= end <= len(output) - 8:
                return None
            end += 8 + struct.unpack_from("q", output, end)[0]
        end += self._size
        return (output[:end], output[end:]) if self._size <= end <= len(output) else None

    def decode(self, reply: memoryview) -> Run:
        frame = reply[-self._size :]
        words = frame.cast("q")
        arrays, shapes = [], []
        for slot, start in zip(self._slots, self._starts, strict=False):
            shape = tuple(words[start + 3 : start + 3 + (slot.rank or 0)])
            if slot.rank is None:
                data = frame[8 * start : 8 * start + slot.dtype.storage.itemsize]
            else:
                end = 8 + struct.unpack_from("q", reply)[0]
                data, reply = reply[8:end], reply[end:]
            arrays.append(_array(data, slot, shape))
            shapes.append(shape)
        given = len(self._unit.inputs)
        damaged = bool(words[_DAMAGE_WORD])
        return Run(tuple(arrays[given:]), tuple(shapes[given:]), tuple(arrays[:given]), damaged)


def _array(data: memoryview, slot: Slot, shape: tuple[int, ...]) -> Array:
    elements = from_storage(data, slot.dtype)
    whole = min(shape, default=0) >= 0 and math.prod(max(size, 1) for size in shape) < 1 << 48
    return elements.reshape(shape) if whole and elements.size == math.prod(shape) else np.empty(0)
