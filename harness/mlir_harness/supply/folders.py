"""Finds the toolchain in a folder or behind an interpreter."""

import importlib.machinery
import re
import shutil
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.bindings import Bindings
from mlir_harness.toolchains.tools import Tools

# Where an unpacked wheel, an install and a build keep the bindings.
_PACKAGE_ROOTS = (".", "python_packages/*", "tools/mlir/python_packages/*")


def at_path(path: Path, package: str | None, timeout: float) -> Toolchain:
    if path.is_file() and path.name == "mlir-opt":
        return Tools(path.parents[1], timeout)
    if path.is_file():
        return Bindings(
            f"{path}{f':{package}' if package else ''}", package or "mlir", path, timeout=timeout
        )
    inside = (package or "mlir").replace(".", "/")
    if any(path.glob(f"lib/python3*/site-packages/{inside}/_mlir_libs")):
        return at_path(path / "bin" / "python", package, timeout)
    has_tools = (path / "bin" / "mlir-opt").exists() and not package
    try:
        return _built_bindings(path, package, timeout)
    except ToolchainError:
        if has_tools:
            return Tools(path, timeout)
        if (path / "mlir-opt").exists() and path.name == "bin":
            return Tools(path.parent, timeout)
        if (path / "bin" / "python").exists():
            return at_path(path / "bin" / "python", package, timeout)
        raise


def _built_bindings(folder: Path, package: str | None, timeout: float) -> Toolchain:
    patterns = [package.replace(".", "/")] if package else ["mlir", "*", "*/*"]
    roots = [
        root
        for place in _PACKAGE_ROOTS
        for root in ([folder] if place == "." else sorted(folder.glob(place)))
    ]
    for pattern in patterns:
        for root in roots:
            for libraries in sorted(root.glob(f"{pattern}/_mlir_libs")):
                name = ".".join(libraries.parent.relative_to(root).parts)
                return Bindings(str(folder), name, _python_for(libraries), [root], timeout)
    raise ToolchainError(
        f"{folder} has no bin/mlir-opt, and no bindings{f' named {package}' if package else ''}"
    )


def _python_for(libraries: Path) -> Path | None:
    """None if this interpreter can load them."""
    modules = [path.name.removeprefix("_mlir") for path in libraries.glob("_mlir.*so")]
    if not modules or set(modules) & set(importlib.machinery.EXTENSION_SUFFIXES):
        return None
    minor = re.search(r"cpython-3(\d+t?)", modules[0])
    name = f"python3.{minor[1]}" if minor else "another Python"
    if python := shutil.which(name):
        return Path(python)
    raise ToolchainError(f"the bindings in {libraries.parent} need {name}, which is not on PATH")
