"""The tensor dialect's strided slices."""

from collections.abc import Sequence

from mlir_reference.errors import defined, legal
from mlir_reference.movement import overwritten, picked, reshaped
from mlir_reference.rules import not_negative, one_per_axis
from mlir_reference.tensor import Tensor


def extract_slice(
    x: Tensor,
    offsets: Sequence[int],
    sizes: Sequence[int],
    strides: Sequence[int] | None = None,
    dropped: Sequence[int] = (),
) -> Tensor:
    """Along each axis, element i of the slice is element offset + i * stride of the source. Axes
    of size 1 may be left out of the result."""
    window = _window(x, offsets, sizes, strides)
    legal(
        all(0 <= axis < len(sizes) and sizes[axis] == 1 for axis in dropped),
        f"only axes of size 1 can be dropped, got axes {dropped} of {sizes}",
    )
    kept = [size for axis, size in enumerate(sizes) if axis not in dropped]
    return reshaped(picked(x, window), kept)


def insert_slice(
    x: Tensor,
    destination: Tensor,
    offsets: Sequence[int],
    sizes: Sequence[int],
    strides: Sequence[int] | None = None,
) -> Tensor:
    """The result is the destination, with element i of the source at offset + i * stride along
    each axis. The source may lack axes of size 1."""
    window = _window(destination, offsets, sizes, strides)
    defined(
        _lacks_only_ones(x.shape, sizes),
        f"the source must have the slice's sizes {sizes}, got shape {x.shape}",
    )
    return overwritten(destination, window, reshaped(x, sizes))


def _lacks_only_ones(shape: Sequence[int], sizes: Sequence[int]) -> bool:
    pending = list(shape)
    for size in sizes:
        if pending[:1] == [size]:
            pending.pop(0)
        elif size != 1:
            return False
    return not pending


def _window(
    x: Tensor, offsets: Sequence[int], sizes: Sequence[int], strides: Sequence[int] | None
) -> tuple[slice, ...]:
    strides = (1,) * len(x.shape) if strides is None else strides
    one_per_axis(x, offsets=offsets, sizes=sizes, strides=strides)
    not_negative(offsets=offsets, sizes=sizes)
    defined(0 not in strides, f"no stride may be 0, got {strides}")
    window = []
    for first, count, step, length in zip(offsets, sizes, strides, x.shape, strict=True):
        places = range(first, first + count * step, step)
        defined(
            (first < length and 0 <= places[-1] < length) if places else first <= length,
            f"the slice must lie inside {x.shape}, "
            f"got offsets {offsets}, sizes {sizes} and strides {strides}",
        )
        # numpy would count a negative end from the back.
        window.append(slice(first, places.stop if places.stop >= 0 else None, step))
    return tuple(window)
