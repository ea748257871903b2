"""A row of the tables of folds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from mlir_harness import Value

Programs: TypeAlias = dict[str, Callable[[], Value | list[Value]]]


@dataclass(frozen=True)
class Pattern:
    name: str
    """Upstream's name for the class, or for the folder, as in `tosa::AddOp::fold`."""
    fires: Programs
    """What it rewrites in the bundled LLVM. Other releases need only get the results right."""
    misses: Programs = field(default_factory=dict)
    """Programs just outside its condition."""
    passes: str = "canonicalize"
