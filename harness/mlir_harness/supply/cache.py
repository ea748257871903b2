"""The per-user cache. An entry appears whole, by a rename, or not at all."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from mlir_harness.errors import ToolchainError

SETTING = "MLIR_HARNESS_CACHE"


def cache_folder() -> Path:
    chosen = os.environ.get(SETTING)
    return Path(chosen).absolute() if chosen else platformdirs.user_cache_path("mlir-harness")


def entry_folder(name: str) -> Path:
    return cache_folder() / "toolchains" / name


def entries() -> list[Path]:
    return sorted(entry_folder("").glob("[!.]*"))


def filled(name: str, fill: Callable[[Path], None]) -> Path:
    """The entry, which `fill` makes in the folder that it is given if it is not there yet."""
    folder = entry_folder(name)
    if not folder.exists():
        with _locked(name) as staging:
            if not folder.exists():
                (staging / "entry").mkdir(parents=True)
                fill(staging / "entry")
                (staging / "entry").rename(folder)
    return folder


def remove(folder: Path) -> None:
    with _locked(folder.name) as staging:
        folder.rename(staging)


@contextlib.contextmanager
def _locked(name: str) -> Iterator[Path]:
    """Gives a scratch path, cleared of whatever a killed process left there."""
    import filelock

    staging = entry_folder(f".{name}.partial")
    try:
        staging.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(entry_folder(f".{name}.lock")):
            shutil.rmtree(staging, ignore_errors=True)
            try:
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise ToolchainError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}. "
            f"Set {SETTING} to use another folder."
        ) from None
