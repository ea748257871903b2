"""Which input positions meet which output positions, for pools and convolutions."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlir_reference.errors import legal


class Window(NamedTuple):
    """Along one axis, tap `k` of position `i` is at `i * stride + k * dilation - before`."""

    positions: int
    size: int
    """That of the axis on which the taps fall."""
    kernel: int
    stride: int
    dilation: int
    before: int

    def tap(self, k: int) -> tuple[slice, slice]:
        """The positions whose tap `k` is not in the padding, and where those taps fall."""
        offset = k * self.dilation - self.before
        first = max(0, -(offset // self.stride))
        count = max(0, min(self.positions, (self.size - 1 - offset) // self.stride + 1) - first)
        start = first * self.stride + offset
        return slice(first, first + count), slice(start, start + count * self.stride, self.stride)


def sliding(
    sizes: Sequence[int],
    kernel: Sequence[int],
    pad: Sequence[int],
    stride: Sequence[int],
    dilation: Sequence[int],
) -> list[Window]:
    """A position for each output, whose taps fall on the input."""
    _check_steps(len(sizes), pad, kernel=kernel, stride=stride, dilation=dilation)
    legal(min(pad) >= 0, f"padding must not be negative, got {pad}")
    windows = []
    for size, k, before, after, step, gap in zip(
        sizes, kernel, pad[::2], pad[1::2], stride, dilation, strict=True
    ):
        travel = size + before + after - (k - 1) * gap - 1
        legal(travel >= 0, f"the kernel must fit the padded input, got {kernel} and {sizes}")
        legal(
            travel % step == 0,
            f"the stride must divide the distance that the kernel travels, got {step} and {travel}",
        )
        windows.append(Window(travel // step + 1, size, k, step, gap, before))
    return windows


def spreading(
    sizes: Sequence[int], kernel: Sequence[int], out_pad: Sequence[int], stride: Sequence[int]
) -> list[Window]:
    """A position for each input, whose taps fall on the output."""
    _check_steps(len(sizes), out_pad, kernel=kernel, stride=stride)
    windows = []
    for count, k, before, after, step in zip(
        sizes, kernel, out_pad[::2], out_pad[1::2], stride, strict=True
    ):
        legal(min(before, after) > -k, f"out_pad must crop less than the kernel, got {out_pad}")
        size = (count - 1) * step + k + before + after
        legal(size >= 1, f"out_pad must leave some output, got {out_pad}")
        windows.append(Window(count, size, k, step, 1, -before))
    return windows


def taps(
    windows: Sequence[Window],
) -> Iterator[tuple[tuple[int, ...], tuple[slice, ...], tuple[slice, ...]]]:
    """Each place in the kernel, with the two halves of `Window.tap` as indices into a batch."""
    for place in itertools.product(*(range(window.kernel) for window in windows)):
        positions, reached = zip(*map(Window.tap, windows, place), strict=True)
        yield place, (slice(None), *positions), (slice(None), *reached)


def _check_steps(rank: int, pad: Sequence[int], **steps: Sequence[int]) -> None:
    legal(len(pad) == 2 * rank, f"the padding needs {2 * rank} numbers, got {pad}")
    for name, numbers in steps.items():
        legal(
            len(numbers) == rank and min(numbers) >= 1,
            f"{name} needs {rank} positive numbers, got {numbers}",
        )
