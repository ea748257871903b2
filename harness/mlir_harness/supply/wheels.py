"""Wheels of bindings. The worker needs nothing but the bindings, so unpacking one installs it."""

import hashlib
import zipfile
import zlib
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.supply import cache


def unpack(wheel: Path, folder: Path, name: str) -> None:
    try:
        with zipfile.ZipFile(wheel) as archive:
            if not any("/_mlir_libs/" in member for member in archive.namelist()):
                raise ToolchainError(f"{name} holds no MLIR bindings")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ToolchainError(f"{name} is not a whole wheel: {error}") from None


def unpacked(wheel: Path) -> Path:
    try:
        with wheel.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
    except OSError as error:
        raise ToolchainError(f"cannot read {wheel}: {error.strerror}") from None
    return cache.filled(f"wheel-{digest}", lambda folder: unpack(wheel, folder, str(wheel)))
