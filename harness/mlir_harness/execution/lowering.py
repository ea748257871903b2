"""The standard lowering: upstream's passes that finish whatever the passes under test left."""

import functools
import re
from dataclasses import dataclass

from mlir_harness.toolchains.base import Toolchain

TOSA_TO_LINALG = (
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)"
)

LOWERED_DIALECTS = frozenset(
    {"affine", "arith", "bufferization", "builtin", "cf", "func", "index", "linalg", "llvm"}
    | {"math", "memref", "scf", "tensor", "tosa", "ub", "vector"}
)

_BOUNDARIES = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"


@dataclass(frozen=True)
class _Step:
    spellings: tuple[str, ...]
    """The first that the toolchain parses is used."""
    needed_by: str = ""
    """A pattern. A module in which it is not found does without the step."""


def _step(*spellings: str, only: str = "") -> _Step:
    return _Step(spellings, only)


_VECTORS = r"vector[.<]"

# Bindings verify once per stage: after each pass, that would be two thirds of the time.
_STAGES = (
    (_step(TOSA_TO_LINALG, only=r"tosa\."),),
    (
        _step("func.func(lower-vector-mask)", "", only=r"vector\.mask"),
        _step("convert-elementwise-to-linalg"),
        _step("empty-tensor-to-alloc-tensor"),
        _step(
            f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs-from-loops}}",
            f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs create-deallocs=false}}",
        ),
    ),
    (
        _step("convert-bufferization-to-memref", only=r"bufferization\.(clone|dealloc)"),
        _step("scf-forall-to-for", "", only=r"scf\.forall"),
        _step("func.func(convert-linalg-to-loops)"),
        _step("func.func(lower-vector-multi-reduction)", "", only=r"vector\.multi_reduction"),
        _step("convert-vector-to-scf", only=_VECTORS),
        _step("func.func(affine-expand-index-ops)", "", only=r"linearize_index"),
        _step("expand-realloc", "", only=r"memref\.realloc"),
        _step("memref-expand", only=r"\.reshape|atomic_rmw"),
        _step("expand-strided-metadata"),
    ),
    (
        _step("lower-affine"),
        _step("convert-scf-to-cf"),
        _step("convert-vector-to-llvm", only=_VECTORS),
        _step("convert-math-to-funcs", only=r"math\.[if]powi"),
        _step("convert-math-to-llvm"),
        _step("convert-math-to-libm"),
        _step("arith-expand"),
        _step("convert-arith-to-llvm"),
        _step("convert-index-to-llvm"),
        _step("finalize-memref-to-llvm", "convert-memref-to-llvm"),
        _step("convert-func-to-llvm"),
        _step("convert-cf-to-llvm"),
        _step("convert-ub-to-llvm", ""),
        _step("convert-arith-to-llvm"),
        _step("reconcile-unrealized-casts"),
    ),
)


def standard_lowering(toolchain: Toolchain, module: str) -> list[str]:
    """One pipeline for each stage."""

    def spelled(step: _Step) -> str:
        *newer, oldest = step.spellings
        return next((one for one in newer if not toolchain.pipeline_error(one)), oldest)

    def pipeline(stage: tuple[_Step, ...]) -> str:
        needed = (step for step in stage if re.search(step.needed_by, module))
        texts = (toolchain.probed(step, functools.partial(spelled, step)) for step in needed)
        return ",".join(filter(None, texts))

    return list(filter(None, map(pipeline, _STAGES)))
