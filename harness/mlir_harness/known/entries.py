"""The files of known bugs and of refusals, read and checked. docs/known-bugs.md has the format."""

import datetime
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.errors import UsageError
from mlir_harness.ir.build import with_script
from mlir_harness.judging.verdict import FAULTS
from mlir_harness.known.conditions import Condition
from mlir_harness.known.expressions import parsed
from mlir_harness.shipped import suite_folder
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Options, bare_pipeline
from mlir_harness.tables import Table
from mlir_harness.toolchains.identity import Identity

FORMAT = 1
_REFUSALS = ("compile-error", "invalid-input")


@dataclass(frozen=True, eq=False)
class KnownBug:
    name: str
    title: str
    link: str | None
    cause: str
    releases: tuple[int, ...]
    fixed: Identity | None
    conditions: tuple[Condition, ...]
    witness: Source

    @property
    def verdicts(self) -> set[str]:
        return {kind for condition in self.conditions for kind in condition.verdicts}


@dataclass(frozen=True, eq=False)
class Refusal:
    reason: str
    condition: Condition


def read_bugs(paths: Sequence[Path] = ()) -> list[KnownBug]:
    """The shipped entries, then those in the user's files."""
    bugs: dict[str, KnownBug] = {}
    files = {path.resolve(): path for path in paths}.values()
    for bug in (*_shipped_bugs(), *(_bug(t) for path in files for t in _tables(path, "bug"))):
        if bugs.setdefault(bug.name, bug) is not bug:
            raise UsageError(f"{bug.conditions[0].origin}: another entry has this name")
    return list(bugs.values())


@functools.cache
def _shipped_bugs() -> list[KnownBug]:
    paths = sorted((suite_folder() / "known_bugs").glob("*.toml"))
    return [_bug(table) for path in paths for table in _tables(path, "bug")]


@functools.cache
def read_refusals() -> list[Refusal]:
    refusals = []
    paths = sorted(suite_folder().glob("unsupported/*.toml"))
    for table in (table for path in paths for table in _tables(path, "refusal")):
        with table:
            refusals.append(Refusal(table.get("reason", str), _condition(table, _REFUSALS)))
    return refusals


def _tables(path: Path, key: str) -> Iterator[Table]:
    with Table.of_file(path) as file:
        if (version := file.optional("format", int) or FORMAT) > FORMAT:
            raise UsageError(f"{path} has format {version}, which needs a newer mlir-harness")
        tables = file.tables(key, named_by="name")
    yield from tables


def _bug(table: Table) -> KnownBug:
    with table:
        conditions = []
        for match in table.tables("match"):
            with match:
                conditions.append(_condition(match, match.list("verdicts", str)))
        if not conditions:
            raise table.error("it needs a [[bug.match]] table")
        fixed = table.optional_table("fixed")
        return KnownBug(
            table.get("name", str),
            table.get("title", str),
            table.optional("link", str),
            " ".join((table.optional("cause", str) or "").split()),
            table.list("releases", int),
            _fix(fixed) if fixed else None,
            tuple(conditions),
            _witness(table.table("witness")),
        )


def _fix(table: Table) -> Identity:
    with table:
        version = _release(table, table.get("version", str)).version
        return Identity(
            version, table.optional("commit", str), table.optional("date", datetime.date)
        )


def _release(table: Table, version: str) -> Identity:
    if not re.fullmatch(r"\d+(\.\d+){0,2}(git)?", version):
        raise table.error(f"{version!r} is not a version of LLVM")
    return Identity(version)


def _witness(table: Table) -> Source:
    with table:
        options = Options(
            bare_pipeline(table.optional("passes", str) or ""),
            table.optional("opt_level", int) or 0,
            table.list("folds", str),
            script=table.optional("script", str) or "",
        )
        text = with_script(table.get("ir", str), options.script)
        inputs = table.optional("inputs", list) or []
        return Source(text, options, inputs, table.optional("expected", list))


def _condition(table: Table, verdicts: tuple[str, ...]) -> Condition:
    if not verdicts or set(verdicts) - {*FAULTS, *_REFUSALS}:
        raise table.error(f"verdicts must be some of {', '.join(FAULTS)}")
    patterns, expressions = ("passes", "message", "ir"), ("when", "elements", "instead")
    texts = {key: table.optional(key, str) or "" for key in patterns + expressions}
    for key, text in texts.items():
        try:
            re.compile(text) if key in patterns else parsed(text)
        except (re.error, SyntaxError) as error:
            raise table.error(f"{key} does not parse: {error}") from None
    ops = table.list("ops", str)
    if not (ops or texts["message"]):
        raise table.error("it needs ops or a message, or it would match every failure")
    version = table.optional("before", str)
    before = _release(table, version) if version else None
    return Condition(table.origin, verdicts, before, ops, table.list("types", str), **texts)
