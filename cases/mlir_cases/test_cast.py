"""tosa.cast."""

import numpy as np
import pytest

from mlir_cases.inputs import edge_values, random_values, splat_values
from mlir_cases.parameters import FLOATS, INTEGERS, RANKS, SHAPE_OF_RANK, in_turn, label, type_pairs
from mlir_harness import BF16, F16, F32, I1, I8, I16, I32, argument, constant, tosa

pytestmark = pytest.mark.axes(light=True)
every_cast = pytest.mark.parametrize(("source", "target"), type_pairs("cast"), ids=label)


def castable(numbers, target):
    return numbers if target.is_float else numbers[~np.isnan(numbers)]


def hard_to_convert(source, target):
    """Numbers at which `target` ties, saturates or wraps, as far as `source` reaches."""
    if target.is_float:
        first_gap = 2 / target.epsilon
        numbers = np.append(first_gap + np.arange(-1, 8), 2 * first_gap + np.arange(8))
        if source.is_float:
            overflowing = target.max * (1 + target.epsilon * np.array([0, 0.125, 0.25, 1]))
            numbers = np.concatenate([numbers, overflowing, target.tiny * np.array([1, 0.75])])
    else:
        numbers = np.append(target.max + np.arange(-1, 3), 2**target.bits + np.arange(2))
        if source.is_float:
            below_half, last_odd = 0.5 - source.epsilon / 4, 2 / source.epsilon - 1
            ties = np.append(np.arange(5), target.max - np.arange(2)) + 0.5
            numbers = np.concatenate([numbers, ties, [below_half, last_odd]])
    numbers = np.append(numbers, -numbers)
    return numbers[(numbers >= source.min) & (numbers <= source.max)]


@every_cast
@pytest.mark.axes
def test_edge_and_random_values(check, source, target):
    numbers = [edge_values(source), hard_to_convert(source, target), random_values(source, (60,))]
    check(tosa.cast(argument(castable(np.concatenate(numbers), target), source), target))


@every_cast
def test_splats(check, source, target):
    numbers = castable(splat_values(source), target)
    check([tosa.cast(constant(np.full((2, 3), number), source), target) for number in numbers])


@pytest.mark.parametrize("target", INTEGERS, ids=label)
@pytest.mark.parametrize("source", FLOATS, ids=label)
def test_splats_round_and_saturate(check, source, target):
    numbers = [0.5, 0.75, -1.5, 200, -40000, source.max]
    check([tosa.cast(constant(np.full((2, 3), number), source), target) for number in numbers])


@pytest.mark.parametrize(("source", "rank"), in_turn([I8, I16, I32, F16, BF16], RANKS), ids=label)
def test_rank(check, source, rank):
    check(tosa.cast(argument(random_values(source, SHAPE_OF_RANK[rank]), source), F32))


@pytest.mark.parametrize(
    ("source", "middle", "target"),
    [
        (I8, I32, I8),
        (I8, I32, I16),
        (I32, I8, I32),
        (I32, I1, I32),
        (I1, I8, I32),
        (I32, F32, I32),
        (I16, F16, I8),
        (F32, I8, F32),
        (F32, F16, F32),
        (F32, BF16, F32),
        (F16, F32, BF16),
    ],
    ids=label,
)
def test_cast_of_cast(check, source, middle, target):
    numbers = castable(np.append(edge_values(source), hard_to_convert(source, middle)), middle)
    check(tosa.cast(tosa.cast(argument(numbers, source), middle), target))
