"""The standard lowering: upstream's passes that finish whatever the passes under test left."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.program.graph import Program
from mlir_harness.toolchains.base import Toolchain

TOSA_TO_LINALG = (
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)"
)

# On 16 the decompositions leave operands of unequal ranks.
_DECOMPOSITIONS = "func.func(tosa-optional-decompositions,tosa-make-broadcastable)"
_DECOMPOSED = "tosa.transpose_conv2d"
"""Upstream has no other way to lower it."""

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
    unless_it_bufferizes: str = ""
    """A module. A toolchain that can bufferize it does without the step."""
    with_shortcuts: bool | None = None
    """Set for a step that is taken only with the shortcuts, or only without."""


def _step(*spellings: str, only: str = "") -> _Step:
    return _Step(spellings, only)


def _shortcut(spelling: str) -> _Step:
    return _Step((spelling,), with_shortcuts=True)


def _in_full(*spellings: str) -> _Step:
    return _Step(spellings, with_shortcuts=False)


HALF_BUFFERIZED = r"bufferization\.to_tensor \S+ (?!restrict)"
"""What a partial bufferization leaves. The analysis refuses it, so every write gets a copy."""

_VECTORS = r"vector[.<]"
# Up to 22, expand-strided-metadata crashes on such an expand_shape, so it is folded into its users.
_TWO_OPEN_SIZES = r"output_shape \[[^\]]*%[^\]]*%"

_BUFFERIZE = _step(
    # Room for aligning a buffer would hide a small overrun from the guards.
    f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs-from-loops buffer-alignment=0}}",
    f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs-from-loops}}",
    f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs create-deallocs=false}}",
)

_LIBRARY = Path(__file__).with_name("decompose_concat.mlir")
_DECOMPOSE_CONCAT = _Step(
    (
        f"transform-preload-library{{transform-library-paths={{{_LIBRARY}}}}},"
        "transform-interpreter{entry-point=decompose_concat}",
        "",
    ),
    needed_by=r"tensor\.concat",
    unless_it_bufferizes="""func.func @probe(%x: tensor<1xi8>) -> tensor<2xi8> {
      %0 = tensor.concat dim(0) %x, %x : (tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
      return %0 : tensor<2xi8>
    }""",
)

# Only where it has this option can the pass be kept from some functions, by making them public.
_OUT_PARAMETERS = "buffer-results-to-out-params{hoist-static-allocs modify-public-functions=false}"

# Bindings verify once per stage: after each pass, that would be two thirds of the time.
_STAGES = (
    (
        _step(_DECOMPOSITIONS, only=re.escape(_DECOMPOSED)),
        _step(TOSA_TO_LINALG, only=r"tosa\.(?!const_shape|shape<)"),
    ),
    (
        _step("func.func(lower-vector-mask)", "", only=r"vector\.mask"),
        _DECOMPOSE_CONCAT,
        _step("convert-elementwise-to-linalg"),
        _step("empty-tensor-to-alloc-tensor"),
        _step(
            *(f"{one[:-1]} copy-before-write}}" for one in _BUFFERIZE.spellings),
            only=HALF_BUFFERIZED,
        ),
        _BUFFERIZE,
        _shortcut(_OUT_PARAMETERS),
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
        _step("resolve-ranked-shaped-type-result-dims", only=_TWO_OPEN_SIZES),
        _step("fold-memref-alias-ops", only=_TWO_OPEN_SIZES),
        _step("expand-strided-metadata"),
    ),
    (
        _step("lower-affine"),
        _step("convert-scf-to-cf"),
        _step("convert-vector-to-llvm", only=_VECTORS),
        _step("convert-math-to-funcs", only=r"math\.[if]powi"),
        _step("convert-math-to-llvm"),
        _step("convert-math-to-libm"),
        # A call to libm takes scalars, so that pass leaves vector ops of its own.
        _step("convert-vector-to-llvm", only=_VECTORS),
        _step("arith-expand"),
        _in_full("convert-arith-to-llvm"),
        _in_full("convert-index-to-llvm"),
        _in_full("finalize-memref-to-llvm", "convert-memref-to-llvm"),
        _in_full("convert-func-to-llvm"),
        _in_full("convert-cf-to-llvm"),
        _in_full("convert-ub-to-llvm", ""),
        _in_full("convert-arith-to-llvm"),
        _in_full("reconcile-unrealized-casts"),
        _shortcut("convert-to-llvm"),
        # The fast instruction selector gives up on a block that builds a memref descriptor.
        _shortcut("canonicalize{max-iterations=1}"),
    ),
)


def default_passes(program: Program) -> str:
    """The passes under test, where a case names none."""
    decomposes = any(node.op.name == _DECOMPOSED for node in program.nodes)
    return f"{_DECOMPOSITIONS},{TOSA_TO_LINALG}" if decomposes else TOSA_TO_LINALG


def has_shortcuts(toolchain: Toolchain) -> bool:
    """They turn the results of private functions into parameters."""
    return toolchain.complaint_about(_OUT_PARAMETERS) is None


def standard_lowering(toolchain: Toolchain, module: str, shortcuts: bool = False) -> list[str]:
    """One pipeline for each stage."""
    shortcuts = shortcuts and has_shortcuts(toolchain)

    def spelled(step: _Step) -> str:
        if sample := step.unless_it_bufferizes:
            (outcome,) = toolchain.run_passes([sample], spelled(_BUFFERIZE))
            if isinstance(outcome, str):
                return ""
        *newer, oldest = step.spellings
        return next((one for one in newer if not toolchain.complaint_about(one)), oldest)

    def pipeline(stage: tuple[_Step, ...]) -> str:
        allowed = (step for step in stage if step.with_shortcuts in (None, shortcuts))
        needed = (step for step in allowed if re.search(step.needed_by, module))
        texts = (toolchain.probed(step, functools.partial(spelled, step)) for step in needed)
        return ",".join(filter(None, texts))

    return list(filter(None, map(pipeline, _STAGES)))
