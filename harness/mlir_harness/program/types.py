"""The type that a value is declared with in the IR."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from mlir_reference.dtypes import DType


@dataclass(frozen=True)
class ValueType:
    dtype: DType
    shape: tuple[int | None, ...] | None = ()
    """None for a size is dynamic; None for the whole is unranked."""
    encoding: str | None = None
    """In MLIR's syntax, so a string has its quotes."""
    kind: Literal["tensor", "scalar", "memref", "shape"] = "tensor"

    @property
    def dynamic(self) -> frozenset[int]:
        return frozenset(axis for axis, size in enumerate(self.shape or ()) if size is None)

    def with_dynamic(self, shape: tuple[int, ...], axes: Iterable[int]) -> "ValueType":
        """This type for a value of the given shape, with just those dimensions dynamic."""
        hidden = {axis % len(shape) for axis in axes} if shape else set()
        sizes = tuple(None if axis in hidden else size for axis, size in enumerate(shape))
        return replace(self, shape=sizes)

    def fits(self, shape: tuple[int, ...]) -> bool:
        return self.shape is None or (
            len(shape) == len(self.shape)
            and all(ours in (None, size) for ours, size in zip(self.shape, shape, strict=True))
        )

    def __str__(self) -> str:
        if self.kind == "scalar":
            return self.dtype.name
        sizes = ["*"] if self.shape is None else ["?" if n is None else n for n in self.shape]
        encoding = f", {self.encoding}" if self.encoding else ""
        return f"{self.kind}<{''.join(f'{size}x' for size in sizes)}{self.dtype}{encoding}>"
