"""Results on disk. A file is replaced whole or not at all."""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from mlir_harness.errors import UsageError
from mlir_harness.reports.results import Group, Results

FORMAT = 1
RESULTS = "results.json"
PAGE = "report.html"
_SURROGATES = re.compile("[\ud800-\udfff]")


def check_writable(path: Path | None) -> None:
    """Before a long run, so that its results are not lost at the end."""
    if path is None or path.is_char_device() or path.is_fifo():
        return
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if path.is_dir() or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"cannot write {path}: it is not a file in a folder that is writable")


def save(text: str, path: Path) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    # A file's name need not be UTF-8.
    contents = _SURROGATES.sub("\ufffd", text).encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            path.write_bytes(contents)
            return
        try:
            partial.write_bytes(contents)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def save_json(items: dict[str, Any], path: Path) -> None:
    save(json.dumps({"format": FORMAT, **items}, default=vars) + "\n", path)


def load_json(path: Path) -> dict[str, Any]:
    try:
        items: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = items.pop("format") > FORMAT
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{path} is damaged, or mlir-harness did not write it") from None
    if is_newer:
        raise UsageError(f"{path} needs a newer mlir-harness")
    return items


def save_page(results: Results, path: Path) -> None:
    from mlir_harness.reports.page import page_of

    save(page_of(results), path)


def load_results(path: Path) -> Results:
    """`path` may be the folder that holds the file."""
    path = path / RESULTS if path.is_dir() else path
    items = load_json(path)
    try:
        counters = {name: Counter(items[name]) for name in ("verdicts", "grid")}
        groups = {title: Group(**group) for title, group in items["groups"].items()}
        return Results(**{**items, **counters, "groups": groups})
    except (KeyError, TypeError, AttributeError):
        raise UsageError(f"{path} holds no results of a run") from None
