"""Recipes for TOSA's ops on images and matrices."""

from typing import Any

from mlir_harness.fuzzing.draft import Draft
from mlir_harness.fuzzing.recipes.base import Recipe, nan_mode, result_type, zero_points
from mlir_harness.ops import tosa
from mlir_harness.program.graph import Node, Value
from mlir_harness.program.op import Op
from mlir_reference.dtypes import I8, I16
from mlir_reference.image import align_corners, asymmetric, half_pixel


def _batched(draft: Draft, x: Value) -> Value:
    """Upstream lowers most of these ops only if no other size is dynamic."""
    return draft.cast(x, x.type.dynamic & {0})


def _sliding(draft: Draft, x: Value, dilates: bool) -> tuple[list[int], dict[str, Any]]:
    """A kernel's sizes, and the attributes with which it fits the image exactly."""
    rng, kernel = draft.rng, []
    chosen: dict[str, list[int]] = {"pad": [], "stride": []} | ({"dilation": []} if dilates else {})
    for size in x.shape[1:-1]:
        taps = rng.choice((1, min(2, size), min(3, size), size))
        pad = [rng.choice((0, 0, rng.randrange(taps + dilates))) for _ in range(2)]
        gap = rng.choice([n for n in (1, 1, 1 + dilates) if (taps - 1) * n < size + sum(pad)])
        travel = size + sum(pad) - (taps - 1) * gap - 1
        kernel.append(taps)
        chosen["pad"] += pad
        chosen["stride"].append(rng.choice([step for step in (1, 2, 3) if travel % step == 0]))
        chosen.get("dilation", []).append(gap)
    return kernel, chosen


def _pool(draft: Draft, op: Op, x: Value) -> Node:
    kernel, chosen = _sliding(draft, x, dilates=False)
    if op is tosa.max_pool2d:
        chosen["nan_mode"] = nan_mode(draft, x)
    else:
        x, chosen = _batched(draft, x), chosen | zero_points(draft, x, "input_zp", "output_zp")
    return draft.made(op, x.type.dynamic, x, kernel, **chosen)


def _convolution(draft: Draft, op: Op, x: Value) -> Node:
    rng, channels, filters = draft.rng, x.shape[-1], draft.rng.randint(1, 3)
    x = draft.cast(x, x.type.dynamic - {len(x.shape) - 1})
    kernel, chosen = _sliding(draft, x, dilates=True)
    shape = (filters, *kernel, channels)
    if op is tosa.depthwise_conv2d:
        shape, filters = (*kernel, channels, filters), channels * filters
    elif op is tosa.transpose_conv2d:
        out_pad = [rng.choice((0, 0, 1, 1 - kernel[at // 2])) for at in range(4)]
        x, chosen = _batched(draft, x), {"out_pad": out_pad, "stride": rng.choices((1, 2, 3), k=2)}
    to = result_type(draft, op, x)
    weight = draft.leaf(I8 if x.dtype is I16 else x.dtype, shape, static=True)
    bias = draft.leaf(to, (rng.choice((filters, filters, 1)),), static=True)
    chosen |= zero_points(draft, x, "input_zp", "weight_zp")
    return draft.made(op, x.type.dynamic, x, weight, bias, to=to, **chosen)


def _matmul(draft: Draft, op: Op, x: Value) -> Node:
    y = draft.operand(x.dtype, (x.shape[0], x.shape[2], draft.size()))
    points = zero_points(draft, x, "a_zp", "b_zp")
    hidden = x.type.dynamic - {2} | y.type.dynamic & {2}
    return draft.made(op, hidden, x, y, to=result_type(draft, op, x), **points)


def _resize(draft: Draft, op: Op, x: Value) -> Node:
    rng, x = draft.rng, _batched(draft, x)
    sampling = rng.choice((half_pixel, half_pixel, align_corners, asymmetric))
    chosen = sampling(
        x.shape[1:3], [rng.choice((size, rng.randint(1, 8))) for size in x.shape[1:3]]
    )
    if draft.chance(0.3):
        # Moving the border with the offset keeps the number of outputs.
        shifts = [rng.randint(-1, 1) for _ in range(2)]
        chosen["offset"] = (chosen["offset"][0] + shifts[0], chosen["offset"][1] + shifts[1])
        chosen["border"] = (chosen["border"][0] + shifts[0], chosen["border"][1] + shifts[1])
    mode = rng.choice(("nearest", "bilinear", "bilinear"))
    return draft.made(op, x.type.dynamic, x, mode, **chosen)


def _fourier(draft: Draft, op: Op, x: Value) -> Node:
    if any(size & (size - 1) for size in x.shape[1:]):
        x = draft.leaf(x.dtype, (x.shape[0], *draft.rng.choices((1, 2, 4), k=2)))
    if op is tosa.rfft2d:
        return draft.made(op, x.type.dynamic, x)
    imaginary = draft.cast(draft.operand(x.dtype, x.shape), x.type.dynamic)
    return draft.made(op, x.type.dynamic, x, imaginary, draft.chance(0.5))


RECIPES = {
    tosa.max_pool2d: Recipe(_pool, (4,), 1.5),
    tosa.avg_pool2d: Recipe(_pool, (4,), 1.5),
    tosa.conv2d: Recipe(_convolution, (4,), 1.5),
    tosa.conv3d: Recipe(_convolution, (5,), 0.5),
    tosa.depthwise_conv2d: Recipe(_convolution, (4,), 1.5),
    tosa.transpose_conv2d: Recipe(_convolution, (4,)),
    tosa.matmul: Recipe(_matmul, (3,), 1.5),
    tosa.resize: Recipe(_resize, (4,), 5),
    tosa.fft2d: Recipe(_fourier, (3,), 0.3),
    tosa.rfft2d: Recipe(_fourier, (3,), 0.3),
}
