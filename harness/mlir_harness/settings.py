"""A project's `[tool.mlir-harness]` table, which stands in for options that are not given."""

import re
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.errors import UsageError
from mlir_harness.tables import Table

_NAME = "mlir-harness"
_MENTION = re.compile(rb"(?:tool\s*\.\s*|^\s*)[\"']?mlir[-_]?harness[\"']?\s*[].=]", re.I | re.M)


@dataclass(frozen=True)
class Settings:
    toolchain: str | None = None
    opt_tool: str | None = None
    passes: str | None = None
    known_bugs: tuple[Path, ...] = ()


def project_settings(start: Path) -> Settings:
    """From the nearest pyproject.toml at or above the folder that has any."""
    for path in (folder / "pyproject.toml" for folder in (start, *start.parents)):
        # Another project's file is not ours to find fault with.
        if path.is_file() and _MENTION.search(path.read_bytes().replace(b"\0", b"")):
            tools = Table.of_file(path).optional("tool", dict) or {}
            for name in tools:
                if name != _NAME and re.sub("[-_]", "", name.lower()) == "mlirharness":
                    raise UsageError(f"{path}: [tool.{name}] must be spelt [tool.{_NAME}]")
            if items := Table(tools, f"{path}, [tool]").optional(_NAME, dict):
                return _read(Table(items, f"{path}, [tool.{_NAME}]"), path.parent)
    return Settings()


def _read(table: Table, folder: Path) -> Settings:
    def placed(key: str) -> str | None:
        """A path is relative to the file. Anything else is a name."""
        name = table.optional(key, str)
        is_path = name and "/" in name and not name.startswith("~")
        return str(folder / name) if name and (is_path or (folder / name).exists()) else name

    with table:
        files = tuple(folder / name for name in table.one_or_more("known-bugs"))
        for file in files:
            if not file.is_file():
                raise table.error(f"known-bugs names {file}, which is not a file")
        return Settings(
            placed("toolchain"), placed("opt-tool"), table.optional("passes", str), files
        )
