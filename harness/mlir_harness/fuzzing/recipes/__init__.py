"""For each op of the table, how to give it random legal arguments around a first operand."""

from mlir_harness.fuzzing.recipes import elementwise, layout, tensor, windows
from mlir_harness.fuzzing.recipes.base import Recipe
from mlir_harness.program.op import Op

RECIPES: dict[Op, Recipe] = elementwise.RECIPES | layout.RECIPES | tensor.RECIPES | windows.RECIPES
