"""The groups of element types that TOSA 1.0 lists for its ops."""

from mlir_harness.program.op import TypePairs
from mlir_reference.dtypes import BF16, F8E4M3, F8E5M2, F16, F32, I1, I8, I16, I32, DType

INTEGERS = (I8, I16, I32)
FLOATS = (F16, BF16, F32)
FP8 = (F8E4M3, F8E5M2)
ALL = (I1, *INTEGERS, *FLOATS)


def same(*dtypes: DType) -> TypePairs:
    return tuple((dtype, dtype) for dtype in dtypes)


def between(sources: tuple[DType, ...], targets: tuple[DType, ...]) -> TypePairs:
    return tuple((source, target) for source in sources for target in targets)


CASTS = (
    *(pair for pair in between((I1, *INTEGERS), (I1, *INTEGERS)) if pair[0] != pair[1]),
    *between(INTEGERS, FLOATS),
    *between(FLOATS, INTEGERS),
    *between((F32,), (F16, BF16)),
    *between((F16, BF16), (F32,)),
    *between(FLOATS, FP8),
    *between(FP8, FLOATS),
)
