"""Folds of TOSA's elementwise ops."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

import numpy as np

from mlir_cases.folds.compositions import and_its_operand
from mlir_cases.folds.pattern import Pattern, Programs
from mlir_cases.inputs import Shape, edge_values
from mlir_cases.parameters import BINARY_OPS, input_types
from mlir_cases.terms import terms
from mlir_cases.values import data, splat
from mlir_harness import BF16, F16, F32, I1, I8, I16, I32, DType, Value, argument, constant, tosa


def grid(dtype: DType = I32, shape: Shape = (2, 3), dynamic: tuple[int, ...] = ()) -> Value:
    return terms(dtype, shape, dynamic=dynamic)


def row() -> Value:
    return terms(I32, (1, 3), "row")


def all_of(number: float, dtype: DType = I32, shape: Shape = (2, 3)) -> Value:
    return splat(dtype, shape, number)


def nearly_all(number: int) -> Value:
    return constant([[number] * 3, [number, number, number + 1]], I32)


def edges(dtype: DType) -> Value:
    return argument(np.append(edge_values(dtype), np.arange(-10, 11)), dtype)


def with_itself(op: Callable[[Value, Value], Value], x: Value) -> Value:
    return op(x, x)


def clamped(dtype: DType, inner: Sequence[object], outer: Sequence[object]) -> Value:
    return tosa.clamp(tosa.clamp(edges(dtype), *inner), *outer)


def cast_through(source: DType, middle: DType, target: DType) -> Value:
    numbers: list[float] = [0, 1] if source is I1 else [0, 1, -1, 127, -128]
    if source.bits > 8:
        numbers += [256, -300, 2049, 32767]
    if source.is_float:
        numbers += [0.25, 2.75, 1 + source.epsilon]
    return tosa.cast(tosa.cast(argument(numbers, source), middle), target)


def casts(*chains: tuple[DType, DType, DType]) -> Programs:
    return {"cast_{}_{}_{}".format(*chain): partial(cast_through, *chain) for chain in chains}


def mask(shape: Shape = (2, 3)) -> Value:
    return argument(np.resize([1, 0, 0, 1, 1], shape), I1)


def chosen(condition: Value, shape: Shape = (2, 3)) -> Value:
    return tosa.select(condition, data(I32, shape), data(I32, (2, 3), 100))


def tiled() -> Value:
    return tosa.tile(row(), (2, 1))


def beside_a_tile(op: str) -> Value:
    dtype = input_types(op)[-1]
    # Small and positive, so that every op is defined on them.
    top, rows = (
        ([[1, 0, 1]], [[0, 1, 1], [1, 0, 0]])
        if dtype is I1
        else ([[5, 3, 6]], [[1, 2, 3], [5, 4, 6]])
    )
    return getattr(tosa, op)(tosa.tile(argument(top, dtype), (2, 1)), argument(rows, dtype))


def comparison(op: str, name: str) -> Pattern:
    compare = getattr(tosa, op)
    return Pattern(
        f"tosa::{name}::fold",
        fires={
            f"{op}_splats_of_two_signs": lambda: compare(all_of(-1), all_of(1)),
            f"{op}_splats_that_tie": lambda: compare(all_of(5), all_of(5, shape=(1, 1))),
            f"{op}_zeros_of_two_signs": lambda: compare(all_of(0, F32), all_of(-0.0, F32)),
            f"{op}_splats_of_nan": lambda: with_itself(compare, all_of(np.nan, F32)),
        },
        misses={
            f"{op}_one_splat": lambda: compare(grid(), all_of(1)),
            f"{op}_floats_with_themselves": lambda: with_itself(compare, edges(F32)),
        },
    )


PATTERNS = [
    Pattern(
        "tosa::AddOp::fold",
        fires={
            "add_zero": lambda: tosa.add(grid(), all_of(0)),
            "add_to_zero": lambda: tosa.add(all_of(0, F32), grid(F32)),
            "add_a_broadcast_zero": lambda: tosa.add(grid(), all_of(0, shape=(1, 1))),
            "add_minus_zero": lambda: tosa.add(edges(F32), all_of(-0.0, F32, (1,))),
            "add_splats": lambda: tosa.add(all_of(5, shape=(2, 1)), all_of(-9, shape=(1, 3))),
        },
        misses={
            "add_a_larger_zero": lambda: tosa.add(row(), all_of(0)),
            "add_to_a_larger_zero": lambda: tosa.add(all_of(0), row()),
            "add_nearly_zero": lambda: tosa.add(grid(), nearly_all(0)),
        },
    ),
    Pattern(
        "tosa::SubOp::fold",
        fires={
            "sub_zero": lambda: tosa.sub(grid(), all_of(0, shape=(1, 3))),
            "sub_splats": lambda: tosa.sub(all_of(2.5, F32), all_of(7, F32, (1, 1))),
        },
        misses={
            "sub_from_zero": lambda: tosa.sub(all_of(0), grid()),
            "sub_a_larger_zero": lambda: tosa.sub(row(), all_of(0)),
        },
    ),
    Pattern(
        "tosa::MulOp::fold",
        fires={
            "mul_by_zero": lambda: tosa.mul(grid(), all_of(0, shape=(1, 1))),
            "mul_zero": lambda: tosa.mul(all_of(0), grid()),
            "mul_by_one": lambda: tosa.mul(grid(F32), all_of(1, F32, (1, 3))),
            "mul_one": lambda: tosa.mul(all_of(1), grid()),
            "mul_by_a_shifted_one": lambda: tosa.mul(grid(), all_of(8), shift=3),
            "mul_splats": lambda: tosa.mul(all_of(-7), all_of(9, shape=(1, 1))),
            "mul_splats_and_shift": lambda: tosa.mul(all_of(-7), all_of(9), shift=2),
        },
        misses={
            "mul_by_a_larger_one": lambda: tosa.mul(row(), all_of(1)),
            "mul_by_a_larger_zero": lambda: tosa.mul(row(), all_of(0)),
            "mul_by_minus_one": lambda: tosa.mul(grid(F32), all_of(-1, F32)),
            "mul_by_one_and_widen": lambda: tosa.mul(grid(I8), all_of(1, I8)),
            "mul_by_one_and_shift": lambda: tosa.mul(grid(), all_of(1), shift=3),
            "mul_by_the_sign_bit_and_shift": lambda: tosa.mul(grid(), all_of(I32.min), shift=31),
            "mul_by_nearly_one": lambda: tosa.mul(grid(), nearly_all(1)),
        },
    ),
    Pattern(
        "tosa::IntDivOp::fold",
        fires={
            "intdiv_zero_by_a_splat": lambda: tosa.intdiv(all_of(0), all_of(-3)),
            "intdiv_by_one": lambda: tosa.intdiv(grid(), all_of(1)),
            "intdiv_splats": lambda: tosa.intdiv(all_of(-7), all_of(2)),
        },
        misses={
            "intdiv_zero": lambda: tosa.intdiv(all_of(0), grid()),
            "intdiv_one": lambda: tosa.intdiv(all_of(1), grid()),
            "intdiv_by_minus_one": lambda: tosa.intdiv(grid(), all_of(-1)),
            "intdiv_by_a_larger_one": lambda: tosa.intdiv(row(), all_of(1)),
        },
    ),
    comparison("greater", "GreaterOp"),
    comparison("greater_equal", "GreaterEqualOp"),
    comparison("equal", "EqualOp"),
    Pattern(
        "tosa::EqualOp::fold",
        fires={"equal_integers_with_themselves": lambda: with_itself(tosa.equal, grid())},
        misses={
            "equal_open_sizes_with_themselves": lambda: with_itself(
                tosa.equal, grid(dynamic=(0,))
            ).declared([0]),
        },
    ),
    Pattern(
        "tosa::AbsOp::fold",
        fires={"abs_twice": lambda: tosa.abs(tosa.abs(grid()))},
        misses={"abs_of_negate": lambda: tosa.abs(tosa.negate(grid(F32)))},
    ),
    Pattern(
        "tosa::NegateOp::fold",
        fires={"negate_twice": lambda: tosa.negate(tosa.negate(edges(F32)))},
        misses={
            "negate_twice_from_a_zero_point": lambda: tosa.negate(tosa.negate(grid(I8), 3, 0)),
            "negate_twice_to_a_zero_point": lambda: tosa.negate(tosa.negate(grid(I8)), 0, 3),
        },
    ),
    Pattern(
        "tosa::ReciprocalOp::fold",
        fires={
            "reciprocal_of_a_splat": lambda: tosa.reciprocal(all_of(-3, F32)),
            "reciprocal_of_minus_zero": lambda: tosa.reciprocal(all_of(-0.0, F32)),
        },
        misses={"reciprocal_twice": lambda: tosa.reciprocal(tosa.reciprocal(grid(F32)))},
    ),
    Pattern(
        "tosa::CastOp::fold",
        fires={
            "cast_a_splat_to_a_float": lambda: tosa.cast(all_of(2**24 + 3), F32),
            "cast_a_splat_to_an_integer": lambda: tosa.cast(all_of(-300, F32), I8),
            "cast_a_splat_to_fewer_bits": lambda: tosa.cast(all_of(-300), I8),
            "cast_a_splat_to_more_bits": lambda: tosa.cast(all_of(-3, I8), I32),
            "cast_a_splat_to_a_half": lambda: tosa.cast(all_of(2051, F32), F16),
        },
        misses={"cast_nearly_a_splat": lambda: tosa.cast(nearly_all(127), I8)},
    ),
    Pattern(
        "NonNarrowingCastsOptimization",
        fires=casts(
            *((I8, I16, I32), (I8, I32, I8), (I16, I32, I8), (I16, I32, I1), (I1, I8, I32)),
            *((I8, I16, F32), (F16, F32, F16), (F16, F32, I32), (BF16, F32, BF16), (F16, F32, I8)),
        ),
        misses=casts(
            *((I32, I8, I32), (I8, I1, I8), (I16, F32, I8), (I16, F16, F32), (I1, I8, F32)),
            *(
                (F32, F16, F32),
                (F32, I32, F32),
                (F16, F32, BF16),
                (F32, I32, I8),
                (I32, F32, I32),
                (I16, I8, I1),
                (F32, BF16, F32),
                (BF16, F32, F16),
            ),
        ),
    ),
    Pattern(
        "ClampIsNoOp",
        fires={
            "clamp_to_the_type": lambda: tosa.clamp(edges(I8), -128, 127),
            "clamp_to_infinity": lambda: tosa.clamp(edges(F32), -inf, inf),
            "clamp_to_an_open_size": lambda: tosa.clamp(edges(I8), -128, 127).declared([0]),
        },
        misses={
            "clamp_the_least": lambda: tosa.clamp(edges(I8), -127, 127),
            "clamp_the_greatest": lambda: tosa.clamp(edges(I16), I16.min, I16.max - 1),
            "clamp_to_the_range_of_i8": lambda: tosa.clamp(edges(I16), -128, 127),
            "clamp_one_infinity": lambda: tosa.clamp(edges(F32), -inf, F32.max),
        },
    ),
    Pattern(
        "ClampClampOptimization",
        fires={
            "clamps_that_overlap": lambda: clamped(I8, (1, 6), (3, 9)),
            "clamps_that_nest": lambda: clamped(F32, (-2, 3), (-5, 7)),
            "clamps_that_ignore_nan": lambda: clamped(F32, (-4, 4, "ignore"), (-2, 6, "ignore")),
            "clamps_that_ignore_nan_first": lambda: clamped(F32, (-4, 4, "ignore"), (-2, 6)),
        },
        misses={
            "clamps_that_touch": lambda: clamped(I8, (1, 4), (4, 9)),
            "clamps_that_are_apart": lambda: clamped(F32, (1, 4), (5, 9)),
            "clamps_that_ignore_nan_last": lambda: clamped(F32, (-4, 4), (-6, 2, "ignore")),
        },
    ),
    Pattern(
        "tosa::SelectOp::fold",
        fires={
            "select_always": lambda: chosen(all_of(1, I1)),
            "select_never": lambda: chosen(all_of(0, I1)),
            "select_either": lambda: with_itself(partial(tosa.select, mask()), grid()),
        },
        misses={
            "select_always_a_row": lambda: chosen(all_of(1, I1), (1, 3)),
            "select_either_row": lambda: with_itself(partial(tosa.select, mask()), row()),
            "select_nearly_never": lambda: chosen(constant([[0, 0, 0], [0, 0, 1]], I1)),
        },
    ),
    Pattern(
        "tosa::SelectOp::canonicalize",
        fires={
            "select_by_a_negation": lambda: chosen(tosa.logical_not(mask())),
            "select_by_a_negated_row": lambda: chosen(tosa.logical_not(mask((1, 3))), (2, 1)),
        },
        misses={"select_by_a_reversal": lambda: chosen(tosa.reverse(mask(), 1))},
    ),
    Pattern(
        "RemoveBroadcastTileFromBinaryElementwise",
        fires={
            "sub_a_tile": lambda: tosa.sub(grid(), tiled()),
            **{f"{op}_beside_a_tile": partial(beside_a_tile, op) for op in BINARY_OPS},
            "mul_a_tile_and_shift": lambda: tosa.mul(tiled(), grid(), shift=30),
            "add_a_tile_that_alone_gives_the_size": lambda: tosa.add(
                tiled(), grid(I32, (1, 3), (0,))
            ).declared([0]),
            "add_two_tiles": lambda: tosa.add(tiled(), tosa.tile(grid(shape=(1, 3)), (2, 1))),
        },
        misses={
            "add_a_tile_to_a_row": lambda: tosa.add(tiled(), grid(shape=(1, 3))),
            "add_a_tile_to_an_open_row": lambda: tosa.add(tiled(), grid(I32, (1, 3), (0,))),
            "add_a_tile_to_itself": lambda: with_itself(tosa.add, tiled()),
            "add_a_tile_of_two_rows": lambda: tosa.add(
                tosa.tile(grid(), (2, 1)), grid(shape=(4, 3))
            ),
            "add_a_shared_tile": lambda: and_its_operand(tosa.add(tiled(), grid())),
        },
    ),
]
