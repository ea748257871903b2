"""Every table of folds."""

from mlir_cases.folds import (
    tensor_elements,
    tensor_pads,
    tensor_reshapes,
    tensor_sizes,
    tensor_slices,
    tosa_constants,
    tosa_elementwise,
    tosa_layout,
    tosa_windows,
)

PATTERNS = [
    *tosa_constants.PATTERNS,
    *tosa_elementwise.PATTERNS,
    *tosa_layout.PATTERNS,
    *tosa_windows.PATTERNS,
    *tensor_elements.PATTERNS,
    *tensor_pads.PATTERNS,
    *tensor_reshapes.PATTERNS,
    *tensor_sizes.PATTERNS,
    *tensor_slices.PATTERNS,
]
