"""Every entry, by each name that a release has given it."""

from mlir_harness.ops import arith, tensor, tosa
from mlir_harness.program.forms import Named
from mlir_harness.program.leaves import CONSTANT_OF_KIND
from mlir_harness.program.op import Op

OPERATIONS = [
    op
    for module in (tosa, tensor, arith)
    for op in vars(module).values()
    if isinstance(op, Op) and not op.is_leaf
]

BY_NAME = {op.name: op for op in (*OPERATIONS, *CONSTANT_OF_KIND.values())} | {
    form.spelled: op
    for op in OPERATIONS
    for spelling in op.spellings
    for form in spelling
    if isinstance(form, Named)
}
