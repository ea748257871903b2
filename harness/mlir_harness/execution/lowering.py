"""The standard lowering: upstream's passes that finish whatever the passes under test left."""

from mlir_harness.toolchains.base import Toolchain

TOSA_TO_LINALG = (
    "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
    "tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)"
)

LOWERED_DIALECTS = frozenset(
    {"affine", "arith", "bufferization", "builtin", "cf", "func", "index", "linalg", "llvm"}
    | {"math", "memref", "scf", "tensor", "tosa", "ub"}
)

_BOUNDARIES = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"

# A tuple holds one step's spellings. The first that the toolchain parses is used.
_STEPS: tuple[str | tuple[str, ...], ...] = (
    TOSA_TO_LINALG,
    "convert-elementwise-to-linalg",
    "empty-tensor-to-alloc-tensor",
    (
        f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs-from-loops}}",
        f"one-shot-bufferize{{{_BOUNDARIES} allow-return-allocs create-deallocs=false}}",
    ),
    "func.func(convert-linalg-to-loops)",
    "expand-strided-metadata",
    "lower-affine",
    "convert-scf-to-cf",
    "convert-math-to-llvm",
    "convert-math-to-libm",
    "arith-expand",
    "convert-arith-to-llvm",
    "convert-index-to-llvm",
    ("finalize-memref-to-llvm", "convert-memref-to-llvm"),
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    ("convert-ub-to-llvm", ""),
    "convert-arith-to-llvm",
    "reconcile-unrealized-casts",
)


def standard_lowering(toolchain: Toolchain, module: str) -> str:
    def spelled(step: str | tuple[str, ...]) -> str:
        if isinstance(step, str):
            return step
        return next((one for one in step[:-1] if not toolchain.pipeline_error(one)), step[-1])

    return toolchain.probed("lowering", lambda: ",".join(filter(None, map(spelled, _STEPS))))
