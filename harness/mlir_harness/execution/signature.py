"""How a function is called once it is lowered."""

import functools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlir_harness.errors import Unsupported
from mlir_harness.ir.printed import SYMBOL, Definition
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import DTYPES, DType

HIGHEST_RANK = 32
_LARGEST_BARE_RESULT = 1 << 16

_SHAPED = re.compile(
    r"(?:tensor|memref)<((?:[\d?*]+x)*)(\w+)(?:[^<>]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)*>"
)
_INNERMOST = re.compile(r"\{[^{}]*\}|<[^<>]*>")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class Slot:
    """A parameter or a result: a memref descriptor, or a scalar if `rank` is None."""

    dtype: DType
    rank: int | None

    @classmethod
    def of(cls, declared: ValueType) -> "Slot":
        if declared.shape is None or declared.kind == "shape":
            raise Unsupported(f"the harness cannot pass a {declared} in or out of a function")
        if len(declared.shape) > HIGHEST_RANK:
            raise Unsupported(f"{declared} is past the limit of rank {HIGHEST_RANK}")
        return cls(declared.dtype, None if declared.kind == "scalar" else len(declared.shape))

    @property
    def words(self) -> int:
        return 1 if self.rank is None else 3 + 2 * self.rank

    def holds_same_bits(self, other: "Slot") -> bool:
        """Passes may drop an integer's signedness, or make an index an i64."""
        integers = not (self.dtype.is_float or other.dtype.is_float)
        return self.dtype == other.dtype or (integers and self.dtype.bits == other.dtype.bits)


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Slot, ...]
    results: tuple[Slot, ...]
    out_shapes: tuple[tuple[int, ...], ...] = ()
    """The shapes of results that passes have made into trailing parameters."""
    is_bare: bool = False
    """Whether a memref is passed as one pointer, with no descriptor."""

    def bare(self, function: Definition) -> "Signature | None":
        """With results as parameters and no descriptors, if the types say all that those would."""
        # Upstream's pass crashes where two results are the same buffer.
        if len(self.results) != 1 or self.results[0].rank is None:
            return None
        if re.search(r"^  llvm|\?|memref<", function.header):
            return None
        names = _type_names(function.header)[1]
        shapes = tuple(tuple(map(int, re.findall(r"(\d+)x", name))) for name in names)
        if sum(map(math.prod, shapes)) > _LARGEST_BARE_RESULT:
            return None
        slots = self.parameters + self.results
        return replace(self, parameters=slots, results=(), out_shapes=shapes, is_bare=True)

    @classmethod
    def after_passes(
        cls, function: Definition, parameters: Sequence[ValueType], results: Sequence[ValueType]
    ) -> "Signature":
        """The printed function's own signature, if it is still a way to call the original."""
        before = tuple(map(Slot.of, parameters))
        taken, given = _type_names(function.header)
        if function.header.startswith("  llvm.func"):
            if len(taken) == sum(slot.words for slot in before) and bool(given) == bool(results):
                return cls(before, tuple(map(Slot.of, results)))
        else:
            now, returned = tuple(map(_slot, taken)), tuple(map(_slot, given))
            if _alike(now, before) and len(returned) == len(results):
                return cls(before, tuple(map(_keeping_signedness, returned, results)))
            moved = tuple(map(Slot.of, results))
            static = not any(result.dynamic for result in results)
            if not returned and static and _alike(now, before + moved):
                shapes = (tuple(size or 0 for size in result.shape or ()) for result in results)
                return cls(before + moved, (), tuple(shapes))
        raise Unsupported("the passes changed the function's signature, so it cannot be called")


def _alike(ours: Sequence[Slot], theirs: Sequence[Slot]) -> bool:
    return len(ours) == len(theirs) and all(
        one.rank == other.rank and one.holds_same_bits(other)
        for one, other in zip(ours, theirs, strict=True)
    )


def _keeping_signedness(slot: Slot, declared: ValueType) -> Slot:
    original = Slot(declared.dtype, slot.rank)
    return original if slot.holds_same_bits(original) else slot


@functools.lru_cache(maxsize=1024)
def _type_names(header: str) -> tuple[list[str], list[str]]:
    """The parameters' and results' types, with a shaped one cut down to `2x?xf32@`."""
    text = _STRING.sub("", SYMBOL.split(header, maxsplit=1)[2]).replace("->", "=").rstrip("{ ")
    text, changes = _SHAPED.sub(r"\1\2@", text), 1
    while changes:
        text, changes = _INNERMOST.subn("", text)
    taken, _, given = text.removesuffix("attributes ").partition("=")
    return re.findall(r": ([^\s,)]+)", taken), re.findall(r"[^\s,()]+", given)


def _slot(name: str) -> Slot:
    found = re.fullmatch(r"((?:[\d?]+x)*)(\w+)(@?)", name)
    if not found or found[2] not in DTYPES:
        shown = name.rstrip("@")
        raise Unsupported(f"the harness cannot pass a {shown} in or out of a function")
    return Slot(DTYPES[found[2]], found[1].count("x") if found[3] else None)
