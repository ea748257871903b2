"""Rules about operands that many ops share."""

import math
from collections.abc import Collection, Sequence

from mlir_reference.dtypes import I1, I8, UI8, DType
from mlir_reference.errors import IllegalProgram, NotModelled, defined, legal
from mlir_reference.limits import MOST_ELEMENTS
from mlir_reference.tensor import Tensor


def same_type(*operands: Tensor) -> DType:
    dtypes = [operand.dtype for operand in operands]
    if len(set(dtypes)) > 1:
        raise IllegalProgram(f"operands must have the same element type, got {dtypes}")
    return dtypes[0]


def float_type(*operands: Tensor) -> DType:
    dtype = same_type(*operands)
    legal(dtype.is_float, f"operands must be floats, got {dtype}")
    return dtype


def integer_type(*operands: Tensor) -> DType:
    dtype = same_type(*operands)
    legal(not dtype.is_float, f"operands must be integers, got {dtype}")
    return dtype


def boolean_type(*operands: Tensor) -> DType:
    dtype = same_type(*operands)
    legal(dtype is I1, f"operands must be i1, got {dtype}")
    return dtype


def broadcast_shape(*operands: Tensor) -> tuple[int, ...]:
    shapes = [operand.shape for operand in operands]
    if len(set(map(len, shapes))) > 1:
        raise IllegalProgram(f"operands must have the same rank, got shapes {shapes}")
    result = tuple(max(sizes) for sizes in zip(*shapes, strict=True))
    not_empty(*operands)
    for shape in shapes:
        if any(size not in (1, full) for size, full in zip(shape, result, strict=True)):
            raise IllegalProgram(f"only dimensions of size 1 broadcast, got shapes {shapes}")
    affordable(result)
    return result


def not_empty(*operands: Tensor) -> None:
    for operand in operands:
        if 0 in operand.shape:
            raise IllegalProgram(f"no dimension may be 0, got shape {operand.shape}")


def affordable(shape: Sequence[int]) -> None:
    """Sizes may come from data, so this goes before a result is allocated."""
    # An empty result is held to it too, since numpy refuses huge sizes beside a 0.
    if (count := math.prod(filter(None, shape))) > MOST_ELEMENTS:
        raise NotModelled(f"a result of {count} elements, past the limit of {MOST_ELEMENTS}")


def one_per_axis(x: Tensor, **lists: Sequence[int]) -> None:
    for name, numbers in lists.items():
        legal(
            len(numbers) == len(x.shape), f"{name} needs one per axis of {x.shape}, got {numbers}"
        )


def not_negative(**lists: Sequence[int]) -> None:
    for name, numbers in lists.items():
        defined(all(n >= 0 for n in numbers), f"{name} must not be negative, got {numbers}")


def listed(numbers: int | Sequence[int]) -> tuple[int, ...]:
    """A tensor of one element reaches a kernel as a plain number."""
    return tuple(numbers) if isinstance(numbers, Sequence) else (numbers,)


def one_of(name: str, choice: str, choices: Collection[str]) -> None:
    legal(choice in choices, f"{name} must be one of {', '.join(choices)}, got {choice!r}")


def in_range(name: str, number: float, least: float, most: float) -> None:
    legal(least <= number <= most, f"{name} must be from {least} to {most}, got {number}")


def zero_point(name: str, number: int, dtype: DType) -> None:
    if dtype in (I8, UI8):
        in_range(f"{name} of {dtype}", number, dtype.min, dtype.max)
    else:
        legal(number == 0, f"{name} must be 0 for {dtype}, got {number}")


def never_nan(op: str, *operands: Tensor) -> None:
    for operand in operands:
        defined(~operand.may_be_nan, f"{op} needs operands that cannot be NaN")


def of_rank(name: str, operand: Tensor, rank: int) -> None:
    legal(len(operand.shape) == rank, f"{name} must have rank {rank}, got shape {operand.shape}")
    not_empty(operand)
