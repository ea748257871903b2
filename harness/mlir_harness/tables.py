"""TOML tables that users write, read so that a misspelt or mistyped key is named."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, Self, TypeVar

from mlir_harness.errors import UsageError

T = TypeVar("T")

_TYPE_NAMES = {"str": "string", "int": "whole number", "dict": "table", "bool": "boolean"}


class Table:
    """As a context manager, it rejects on exit any key that was not asked for."""

    def __init__(self, items: dict[str, Any], origin: str) -> None:
        self._items, self.origin = items, origin
        self._asked: set[str] = set()

    @classmethod
    def of_file(cls, path: Path) -> "Table":
        try:
            return cls(tomllib.loads(path.read_text("utf-8-sig")), str(path))
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise UsageError(f"{path} is not UTF-8 text") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(f"{path} is not valid TOML: {error}") from None

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.origin}: {message}")

    def optional(self, key: str, kind: type[T]) -> T | None:
        self._asked.add(key)
        item = self._items.get(key)
        if item is not None and type(item) is not kind:
            raise self.error(f"{key} must be a {_name(kind)}, not {item!r}")
        return item

    def get(self, key: str, kind: type[T]) -> T:
        item = self.optional(key, kind)
        if item is None:
            near = difflib.get_close_matches(key, self._items.keys() - self._asked, 1)
            raise self.error(f"{key} is missing" + (f"; is {near[0]} misspelt?" if near else ""))
        return item

    def list(self, key: str, kind: type[T]) -> tuple[T, ...]:
        items = self.optional(key, list) or ()
        if any(type(item) is not kind for item in items):
            raise self.error(f"each item of {key} must be a {_name(kind)}")
        return tuple(items)

    def one_or_more(self, key: str) -> tuple[str, ...]:
        return (self.get(key, str),) if type(self._items.get(key)) is str else self.list(key, str)

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict), f"{self.origin}, {key}")

    def optional_table(self, key: str) -> "Table | None":
        return None if self.optional(key, dict) is None else self.table(key)

    def tables(self, key: str, named_by: str = "") -> tuple["Table", ...]:
        return tuple(
            Table(items, f"{self.origin}, {key} {items.get(named_by, number)}")
            for number, items in enumerate(self.list(key, dict), 1)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failed: type[BaseException] | None, *_: object) -> None:
        unknown = sorted(self._items.keys() - self._asked)
        if unknown and not failed:
            near = difflib.get_close_matches(unknown[0], self._asked, 1)
            hint = (
                f"did you mean {near[0]}?"
                if near
                else f"the keys are {', '.join(sorted(self._asked))}"
            )
            raise self.error(f"unknown key {unknown[0]}; {hint}")


def _name(kind: type) -> str:
    return _TYPE_NAMES.get(kind.__name__, kind.__name__)
