"""Points pytest at the shipped suite, wherever it is installed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_harness.shipped import suite_folder
from mlir_harness.supply.cache import cache_folder

# Their values may look like cases, and xdist refuses to send a remote worker a bare path.
_TAKE_A_VALUE = {
    *("--deselect", "--ignore", "--ignore-glob", "--basetemp", "--junitxml", "--junit-xml"),
    *("--toolchain", "--known-bugs", "--opt-tool"),
}


def suite_arguments(given: Sequence[str]) -> list[str]:
    """Case ids are relative to the suite, so they are the same in every installation."""
    suite, words = suite_folder(), list(_joined(given))
    named = [
        None if option in ("-k", "-m") else _case_file(argument, suite)
        for option, argument in zip(["", *words], words, strict=False)
    ]
    if any(path and not path.resolve().is_relative_to(suite) for path in named):
        return words
    arguments = [
        "::".join([_module(path, suite), *argument.split("::")[1:]]) if path else argument
        for argument, path in zip(words, named, strict=True)
    ]
    # The suite's folder may be read-only, and the settings of a project around it don't apply.
    place = hashlib.sha256(os.fsencode(Path.cwd())).hexdigest()[:16]
    return [
        f"--config-file={suite / 'suite.ini'}",
        f"--rootdir={suite}",
        f"--confcutdir={suite}",
        f"--override-ini=cache_dir={cache_folder() / 'pytest' / place}",
        # No shipped case has an assert, and rewriting the harness's modules takes a while.
        "--assert=plain",
        # With --pyargs, pytest would look for them in the current folder and its `tests`.
        "--noconftest",
        # One collects garbage five times over, and the other rewrites a list of all the ids.
        "-pno:unraisableexception",
        *["-pno:nfplugin"] * {"--nf", "--new-first"}.isdisjoint(words),
        f"-p{__package__}.quick_start",
        "--pyargs",
        *arguments,
        *([] if any(named) else [suite.name]),
    ]


def _joined(given: Sequence[str]) -> Iterator[str]:
    words = iter(given)
    for word in words:
        value = next(words, None) if word in _TAKE_A_VALUE else None
        yield word if value is None else f"{word}={value}"


def _module(path: Path, suite: Path) -> str:
    return ".".join(path.resolve().relative_to(suite.parent).with_suffix("").parts)


def _case_file(argument: str, suite: Path) -> Path | None:
    name = argument.partition("::")[0]
    if argument.startswith("-"):
        return None
    if not name.endswith(".py"):
        return Path(name) if name and any(Path(name).glob("**/test_*.py")) else None
    return Path(name) if Path(name).is_file() else suite / name.rpartition(f"{suite.name}/")[2]
