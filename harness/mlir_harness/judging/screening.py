"""Lowers each unit alone. That names every culprit of a batch at once, and needs no JIT."""

import re
from collections.abc import Sequence

from mlir_harness.execution.link import Unit
from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.judging.failures import attempt_passes
from mlir_harness.judging.verdict import Finding
from mlir_harness.toolchains.base import Toolchain

_OP = r'(?m)^ +(?:%[^=]*= )?"?({}\.[\w.]+)'
_ABOVE_LLVM = re.compile(_OP.format(r"(?!llvm\.)[a-z_]+"))
_ABOVE_LOOPS = re.compile(_OP.format("(?:tosa|tensor|linalg)"))


def not_lowered(units: Sequence[Unit], toolchain: Toolchain, to_llvm: bool) -> dict[Unit, Finding]:
    """Short of the LLVM dialect it takes half as long, and few failures are missed."""
    stages, unwanted = (slice(None), _ABOVE_LLVM) if to_llvm else (slice(-1), _ABOVE_LOOPS)
    modules = {unit: str(unit.module) for unit in units}
    # A step that one unit needs may rewrite another's ops, so each gets only its own steps.
    pipelines = {
        text: ",".join(standard_lowering(toolchain, text)[stages]) for text in modules.values()
    }
    outputs = attempt_passes(list(pipelines.items()), toolchain, "lowering")
    refusals: dict[str, Finding] = {}
    for text, output in zip(pipelines, outputs, strict=True):
        if isinstance(output, Finding):
            refusals[text] = output
        elif left := dict.fromkeys(unwanted.findall(output)):
            detail = f"the standard lowering leaves {', '.join(left)}"
            refusals[text] = Finding("compile-error", detail, "lowering")
    return {unit: refusals[text] for unit, text in modules.items() if text in refusals}
