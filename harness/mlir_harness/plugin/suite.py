"""Points pytest at the shipped suite, wherever it is installed."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from mlir_harness.shipped import suite_folder
from mlir_harness.supply.cache import cache_folder

# Their values may look like cases.
_TAKE_A_PATH = {"--deselect", "--ignore", "--ignore-glob", "--toolchain", "--basetemp", "-k", "-m"}


def suite_arguments(given: Sequence[str]) -> list[str]:
    """Case ids are relative to the suite, so they are the same in every installation."""
    suite = suite_folder()
    named = [
        None if option in _TAKE_A_PATH else _case_file(argument, suite)
        for option, argument in zip(["", *given], given, strict=False)
    ]
    if any(path and not path.resolve().is_relative_to(suite) for path in named):
        return list(given)
    arguments = [
        "::".join([str(path), *argument.split("::")[1:]]) if path else argument
        for argument, path in zip(given, named, strict=True)
    ]
    # The suite's folder may be read-only, and the settings of a project around it don't apply.
    place = hashlib.sha256(os.fsencode(Path.cwd())).hexdigest()[:16]
    cache = cache_folder() / "pytest" / place
    settings = ["-c", str(suite / "suite.ini"), f"--rootdir={suite}", f"--confcutdir={suite}"]
    return [
        *settings,
        # No shipped case has an assert, and rewriting the harness's modules takes a while.
        "--assert=plain",
        "-o",
        f"cache_dir={cache}",
        *arguments,
        *([] if any(named) else [str(suite)]),
    ]


def _case_file(argument: str, suite: Path) -> Path | None:
    name = argument.partition("::")[0]
    if argument.startswith("-"):
        return None
    if not name.endswith(".py"):
        return Path(name) if name and any(Path(name).glob("**/test_*.py")) else None
    return Path(name) if Path(name).is_file() else suite / name.rpartition(f"{suite.name}/")[2]
