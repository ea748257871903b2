"""Searches a list of toolchains, oldest first."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mlir_harness.bisection.observation import Failure, Observation, State

MOST_TO_TRY_ALL = 10

Observe = Callable[[str], Observation]


@dataclass(frozen=True)
class Change:
    before: str
    after: str
    kind: Literal["broke", "fixed"]
    skipped: Sequence[str] = ()
    """Those in between, which could not be tested. The change may be in any of them."""


@dataclass
class Result:
    seen: dict[str, Observation] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    followed: Failure | None = None
    is_complete: bool = True
    """False if the ends agree, so that a binary search has nothing to look for."""


def try_all(names: Sequence[str], observe: Observe) -> Result:
    seen = {name: observe(name) for name in names}
    states = {name: one.state(None) for name, one in seen.items()}
    tested = [name for name in names if states[name] != "skip"]
    pairs = itertools.pairwise(tested)
    return Result(
        seen, [_change(names, a, b, states[b]) for a, b in pairs if states[a] != states[b]]
    )


def binary_search(names: Sequence[str], observe: Observe) -> Result:
    seen: dict[str, Observation] = {}

    def state(index: int, followed: Failure | None) -> State:
        if names[index] not in seen:
            seen[names[index]] = observe(names[index])
        return seen[names[index]].state(followed)

    def first_testable(places: range, followed: Failure | None) -> int | None:
        return next((index for index in places if state(index, followed) != "skip"), None)

    def result(*found: Change, followed: Failure | None = None) -> Result:
        ordered = {name: seen[name] for name in names if name in seen}
        return Result(ordered, list(found), followed, is_complete=bool(found))

    new = first_testable(range(len(names))[::-1], None)
    old = None if new is None else first_testable(range(new), None)
    if new is None or old is None:
        return result()
    followed = failure_to_follow(seen[names[old]], seen[names[new]])
    old = first_testable(range(old, new), followed)
    new = first_testable(range(new, -1 if old is None else old, -1), followed)
    if old is None or new is None or state(old, followed) == state(new, followed):
        return result(followed=followed)
    while (middle := _probe(old, new, lambda index: state(index, followed))) is not None:
        old, new = (
            (middle, new) if state(middle, followed) == state(old, followed) else (old, middle)
        )
    return result(_change(names, names[old], names[new], state(new, followed)), followed=followed)


def failure_to_follow(oldest: Observation, newest: Observation) -> Failure | None:
    """The gravest failure that one end has and the other is free of, the newer end's first."""
    ends = ((newest, oldest), (oldest, newest))
    lone = (one for has, other in ends for one in has.failures if other.state(one) == "good")
    return next(itertools.chain(lone, newest.failures, oldest.failures), None)


def _probe(old: int, new: int, state: Callable[[int], State]) -> int | None:
    """The testable one that is nearest the middle."""
    between = sorted(range(old + 1, new), key=lambda index: abs(2 * index - old - new))
    return next((index for index in between if state(index) != "skip"), None)


def _change(names: Sequence[str], before: str, after: str, now: State) -> Change:
    skipped = names[names.index(before) + 1 : names.index(after)]
    return Change(before, after, "broke" if now == "bad" else "fixed", skipped)
