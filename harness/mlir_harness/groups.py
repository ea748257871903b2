"""Work in portions of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def in_groups(
    items: Iterable[T], count: int, size_of: Callable[[T], int], most: int
) -> Iterator[list[T]]:
    """A group ends at `count` items, or with the item that takes its size past `most`."""
    group, size = list[T](), 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if len(group) == count or size > most:
            yield group
            group, size = [], 0
    if group:
        yield group
