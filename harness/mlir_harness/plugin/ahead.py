"""Finds the tests whose bodies can run early, so that their programs share a compile.

pytest and xdist need each item's report before the next item starts, so a verdict cannot wait for
its batch. A body that takes nothing but `check` and parameters can come early instead.
"""

import contextlib
import inspect
import io
import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import pytest

from mlir_harness.plugin.checker import Checker

_OWN_NAMES = {"check", "request", "known_bug"}
_DECIDING_MARKS = {"skip", "skipif", "xfail", "filterwarnings", "timeout"}


class Queue:
    """The items that this process has yet to run."""

    def __init__(self, session: pytest.Session) -> None:
        self._items = session.items
        self._places = {item: place for place, item in enumerate(session.items)}
        plugins = session.config.pluginmanager.get_plugins()
        self._worker = next((p for p in plugins if type(p).__name__ == "WorkerInteractor"), None)

    def following(self, item: pytest.Item, count: int) -> list[pytest.Item]:
        if self._worker is None:
            start = self._places.get(item, len(self._items)) + 1
            return self._items[start : start + count]
        # xdist has no hook that tells a worker what it has been sent.
        worker: Any = self._worker
        with worker.torun.lock() as queued:
            places = [worker.nextitem_index, *itertools.islice(queued, count - 1)]
        return [self._items[place] for place in places if isinstance(place, int)]


def can_run_early(item: pytest.Item) -> bool:
    if type(item) is not pytest.Function or item.cls or "check" not in item.fixturenames:
        return False
    names = set(_OWN_NAMES)
    for mark in item.iter_markers():
        if mark.name in _DECIDING_MARKS:
            return False
        if mark.name == "parametrize" and mark.args and not mark.kwargs.get("indirect"):
            given = mark.args[0]
            names.update(given.replace(",", " ").split() if isinstance(given, str) else given)
    code = getattr(item.obj, "__code__", None)
    plain = (
        code and not hasattr(item.obj, "__wrapped__") and not inspect.iscoroutinefunction(item.obj)
    )
    return (
        bool(plain) and names.issuperset(item.fixturenames) and "request" not in _parameters(item)
    )


def _parameters(item: pytest.Function) -> tuple[str, ...]:
    code = item.obj.__code__
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return names


def parameters_of(item: pytest.Item) -> dict[str, Any]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def ran_quietly(item: pytest.Function, checker: Checker) -> bool:
    """A body that raises, warns or prints is left to run in its turn, where pytest reports it."""
    given = parameters_of(item) | {"check": checker}
    arguments = {name: given[name] for name in _parameters(item) if name in given}
    try:
        with _noise() as heard:
            returned = item.obj(**arguments)
    except (Exception, SystemExit, pytest.skip.Exception, pytest.fail.Exception):
        return False
    return returned is None and not heard


@contextlib.contextmanager
def _noise() -> Iterator[list[Any]]:
    printed = io.StringIO()
    with (
        warnings.catch_warnings(record=True) as heard,
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
    ):
        yield heard
    heard.extend(printed.getvalue()[:1])  # type: ignore[arg-type]
