"""The tables of folds say truly which programs each fold rewrites in the bundled LLVM."""

import re

import pytest

from mlir_cases.folds.catalogue import PATTERNS
from mlir_harness.judging.passes import given_text

FOLDERS_ALONE = "canonicalize{enable-patterns=None}"
PAD_INTO = "FoldPadToTensorOp<mlir::tosa::{0}, {{anonymous}}::{1}PadFoldAdaptor<mlir::tosa::{0}> >"
COMPOSE = "ComposeReassociativeReshapeOps<mlir::tensor::{0}ShapeOp, mlir::ReshapeOpKind::k{0}>"
COLLAPSE, EXPAND, CAST, DIM, EXTRACT = (
    f"mlir::tensor::{op}Op"
    for op in ("CollapseShape", "ExpandShape", "Cast", "Dim", "ExtractSlice")
)
# canonicalize selects a pattern by its C++ type, with every argument of its template.
INSTANCES = {
    "FoldPadToTensorOp<Conv2DOp>": PAD_INTO.format("Conv2DOp", "Conv"),
    "FoldPadToTensorOp<DepthwiseConv2DOp>": PAD_INTO.format("DepthwiseConv2DOp", "Conv"),
    "FoldPadToTensorOp<MaxPool2dOp>": PAD_INTO.format("MaxPool2dOp", "Pool"),
    "ComposeReassociativeReshapeOps<CollapseShapeOp>": COMPOSE.format("Collapse"),
    "ComposeReassociativeReshapeOps<ExpandShapeOp>": COMPOSE.format("Expand"),
    "ComposeCollapseOfExpandOp": (
        f"ComposeCollapseOfExpandOp<{COLLAPSE}, {EXPAND}, {CAST}, {DIM}, mlir::RankedTensorType>"
    ),
    "ComposeExpandOfCollapseOp": f"ComposeExpandOfCollapseOp<{EXPAND}, {COLLAPSE}, {CAST}>",
    "OpWithOffsetSizesAndStridesConstantArgumentFolder": (
        "OpWithOffsetSizesAndStridesConstantArgumentFolder"
        f"<{EXTRACT}, SliceReturnTypeCanonicalizer, SliceCanonicalizer>"
    ),
}


def folders_and(pattern):
    name = INSTANCES.get(pattern) or pattern.replace("<", "<mlir::tensor::")
    names = ",".join(f'"{scope}{name}"' for scope in ("", "mlir::", "{anonymous}::"))
    return FOLDERS_ALONE.replace("None", f"None,{names}")


def computing_ops(module):
    return sorted(
        op for op in re.findall(r'= "?((?:tosa|tensor)\.\w+)', module) if ".const" not in op
    )


def rewrites(pattern, module, llvm):
    def after(passes):
        (result,) = llvm.run_passes([module], passes)
        assert isinstance(result, str), result
        return result

    if pattern.passes != "canonicalize" or pattern.name.endswith("::canonicalize"):
        return computing_ops(after(pattern.passes)) != computing_ops(module)
    folded = after(FOLDERS_ALONE)
    if pattern.name.endswith("::fold"):
        return computing_ops(folded) != computing_ops(module)
    # Not `after`: a pattern may leave invalid IR for another to finish.
    return llvm.run_passes([module], folders_and(pattern.name)) != [folded]


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.name)
def test_it_fires_where_its_table_says(pattern, llvm, case):
    fired = {
        name
        for name, make in (pattern.fires | pattern.misses).items()
        if rewrites(pattern, given_text(case(make()), llvm), llvm)
    }
    assert fired == set(pattern.fires) != set()
