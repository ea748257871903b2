"""The transforms that downstream compilers rely on, as choices of one axis."""

from dataclasses import dataclass, replace

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.subjects.subject import Options


@dataclass(frozen=True)
class Transform:
    own: str
    on_linalg: bool
    script: str = ""

    @property
    def passes(self) -> str:
        return f"{TOSA_TO_LINALG},{self.own}" if self.on_linalg else self.own

    def applied(self, options: Options) -> Options:
        """What a case runs ahead of the lowering to linalg stays, since that may need it."""
        ahead, lowering, _ = options.passes.partition(TOSA_TO_LINALG)
        kept = ahead if lowering and self.on_linalg else ""
        return replace(options, passes=kept + self.passes, script=self.script)


def _on_tosa(passes: str) -> Transform:
    return Transform(f"func.func({passes})", False)


def _on_linalg(passes: str, script: str = "") -> Transform:
    return Transform(passes, True, script)


def _scripted(matched: str, *steps: str) -> Transform:
    """Each step is tried on each matching op, and passes over those that it does not fit."""
    script = "".join(
        f"""%all{number} = transform.structured.match {matched} in %root
    : (!transform.any_op) -> !transform.any_op
transform.foreach %all{number} : !transform.any_op {{
^each(%one: !transform.any_op):
  transform.sequence %one : !transform.any_op failures(suppress) {{
  ^attempt(%op: !transform.any_op):
    {step}
  }}
}}
"""
        for number, step in enumerate(steps)
    )
    return _on_linalg("transform-interpreter", script)


def _tiling(*sizes: int) -> str:
    loops = ", ".join(["!transform.any_op"] * 2)
    return (
        f"%tiled:2 = transform.structured.tile_using_for %op tile_sizes {list(sizes)}"
        f" : (!transform.any_op) -> ({loops})"
    )


_UNARY = ": (!transform.any_op) -> !transform.any_op"
_LINALG = "interface{LinalgOp}"
# In LLVM 16 it runs only on functions.
_GENERALIZE = "func.func(linalg-generalize-named-ops)"

TRANSFORMS = {
    "fuse": _on_linalg("linalg-fuse-elementwise-ops"),
    "unit_dims": _on_linalg("linalg-fold-unit-extent-dims"),
    "collapse": _scripted(_LINALG, f"transform.structured.flatten_elementwise %op {_UNARY}"),
    "generalize": _on_linalg(_GENERALIZE),
    "specialize": _on_linalg(f"{_GENERALIZE},linalg-specialize-generic-ops"),
    "tile": _scripted(_LINALG, _tiling(2), _tiling(0, 3), _tiling(0, 0, 2)),
    "vectorize": _scripted(_LINALG, "transform.structured.vectorize %op : !transform.any_op"),
    "infer_shapes": _on_tosa("tosa-infer-shapes"),
    # In LLVM 16 the decompositions leave operands of unequal ranks.
    "decompose": _on_tosa("tosa-optional-decompositions,tosa-make-broadcastable"),
    "fold_layers": _on_tosa("tosa-layerwise-constant-fold"),
    "reduce_transposes": _on_tosa("tosa-reduce-transposes"),
}
