"""The types in which sums are kept and given."""

from mlir_reference.dtypes import F16, F32, F64, I1, I8, I16, I32, I48, I64, DType
from mlir_reference.errors import NotModelled, legal
from mlir_reference.tensor import Tensor


def product_type(x: Tensor, *others: Tensor, to: DType | None) -> DType:
    """The result type of a sum of products: `to`, or else the narrowest that TOSA lists."""
    usual = F16 if x.dtype.bits == 8 else x.dtype
    to = to or (usual if x.dtype.is_float else {I8: I32, I16: I48}.get(x.dtype, x.dtype))
    for dtype in (one.dtype for one in (x, *others)):
        if dtype.is_float != to.is_float or not _holds(to, dtype) or dtype is I1:
            raise NotModelled(f"a sum of products of {dtype} that gives {to}")
    return to


def usual_accumulator(to: DType) -> DType:
    """The narrowest that TOSA lists for a result type."""
    if not to.is_float:
        return I32 if to.bits <= 32 else I48 if to is I48 else I64
    return F64 if to is F64 else F16 if to is F16 or to.bits == 8 else F32


def accumulator(acc_type: DType | None, to: DType) -> DType:
    acc_type = acc_type or usual_accumulator(to)
    legal(acc_type.is_float == to.is_float, f"{acc_type} cannot accumulate a result of {to}")
    if not _holds(acc_type, to):
        raise NotModelled(f"a result of {to} that is accumulated in {acc_type}")
    return acc_type


def _holds(wide: DType, narrow: DType) -> bool:
    in_range = wide.min <= narrow.min and narrow.max <= wide.max
    return in_range and narrow.fraction_bits <= wide.fraction_bits
