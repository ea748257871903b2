"""TOSA's reductions and argmax."""

import functools
from collections.abc import Collection

from mlir_harness.ops.legal_types import FLOATS, FP8, INTEGERS, between, same
from mlir_harness.ops.tosa.forms import AXIS, NAN_MODE
from mlir_harness.program.forms import Named, Operand, ResultType
from mlir_harness.program.graph import Arguments
from mlir_harness.program.op import Op
from mlir_reference import reductions as kernels
from mlir_reference.dtypes import I1, I8, I16, I32


def _kept_outer_dimensions(arguments: Arguments) -> Collection[int]:
    """Counted from their own ends, so that they are the same ones in argmax's result."""
    rank = len(arguments["x"].shape)
    return [end for end in (0, -1) if end % rank != arguments["axis"]]


_reduction = functools.partial(Op, example={"axis": 0}, dynamic=_kept_outer_dimensions)

_X = Operand("x")
_ORDERED = same(*INTEGERS, *FLOATS)

reduce_all = _reduction("tosa.reduce_all", kernels.reduce_all, [_X, AXIS], same(I1))
reduce_any = _reduction("tosa.reduce_any", kernels.reduce_any, [_X, AXIS], same(I1))
reduce_max = _reduction("tosa.reduce_max", kernels.reduce_max, [_X, AXIS, NAN_MODE], _ORDERED)
reduce_min = _reduction("tosa.reduce_min", kernels.reduce_min, [_X, AXIS, NAN_MODE], _ORDERED)
reduce_sum = _reduction(
    "tosa.reduce_sum", kernels.reduce_sum, [_X, AXIS], same(I32, *FLOATS), rounds=True
)
reduce_product = _reduction(
    "tosa.reduce_product",
    kernels.reduce_product,
    [[Named("tosa.reduce_product"), Named("tosa.reduce_prod")], _X, AXIS],
    same(*FLOATS),
    rounds=True,
)
argmax = _reduction(
    "tosa.argmax",
    kernels.argmax,
    [_X, AXIS, NAN_MODE, ResultType()],
    between((I8, I16, *FLOATS, *FP8), (I32,)),
    example={"x": (2, 2), "axis": 0},
)
