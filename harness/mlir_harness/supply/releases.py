"""Releases of LLVM: those at hand, and those that conda-forge has."""

import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from packaging.version import Version

from mlir_harness.errors import ToolchainError
from mlir_harness.supply import cache

OLDEST = 16
NAME = re.compile(r"(\d{1,2}(?:\.\d+){0,2})(-bindings)?")
_SYSTEM = Path("/usr/lib")
# Headers and static libraries are four fifths of an install.
_UNUSED = ("include", "share", "lib/objects-*", "lib/*.a")


def system_releases() -> Iterator[tuple[str, Path]]:
    """Debian's and Ubuntu's, by major version."""
    for tool in _SYSTEM.glob("llvm-[0-9][0-9]/bin/mlir-opt"):
        major = tool.parents[1].name.removeprefix("llvm-")
        if int(major) >= OLDEST:
            yield major, tool.parents[1]


def cached_releases(name: str = "") -> list[Path]:
    """Those that a name such as `21`, `21.1.8` or `19-bindings` stands for, oldest first."""
    wanted = NAME.fullmatch(name)
    found = [(NAME.fullmatch(folder.name), folder) for folder in cache.entries()]
    matching = [
        (Version(have[1]), folder)
        for have, folder in found
        if have and (not wanted or (is_within(have[1], wanted[1]) and have[2] == wanted[2]))
    ]
    return [folder for _, folder in sorted(matching)]


def is_within(version: str, wanted: str) -> bool:
    return f"{version.removesuffix('git')}.".startswith(f"{wanted}.")


def install_release(name: str) -> Path:
    import asyncio

    version, _, bindings = name.partition("-")
    if Version(version).major < OLDEST:
        raise ToolchainError(f"LLVM {version} is too old: the oldest that works is {OLDEST}")
    package = "mlir-python-bindings" if bindings else "mlir"
    records = asyncio.run(_solved(package, version))
    exact = next(str(one.version) for one in records if one.name.normalized == package)
    entry = f"{exact}-bindings" if bindings else exact
    return cache.filled(entry, lambda folder: asyncio.run(_install(records, folder, entry)))


async def _solved(package: str, version: str) -> list[Any]:
    import rattler
    from rattler.exceptions import GatewayError, SolverError

    try:
        records: list[Any] = await rattler.solve(
            ["conda-forge"],
            [f"{package} {version}.*"],
            gateway=rattler.Gateway(cache_dir=cache.cache_folder() / "repodata"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    except GatewayError as error:
        raise ToolchainError(f"cannot list conda-forge's packages: {error}") from None
    except SolverError:
        major = version.partition(".")[0]
        advice = f" On Debian or Ubuntu, try:\n  sudo apt-get install mlir-{major}-tools"
        advice = advice if package == "mlir" else ""
        raise ToolchainError(
            f"conda-forge has no {package} {version} for this machine.{advice}"
        ) from None
    return [record for record in records if record.name.normalized != "llvmdev"]


async def _install(records: list[Any], folder: Path, entry: str) -> None:
    import rattler
    from rattler.exceptions import InstallerError

    try:
        await rattler.install(
            records,
            folder,
            cache_dir=folder.parent / "packages",
            alternative_target_prefix=cache.entry_folder(entry),
            show_progress=sys.stderr.isatty(),
        )
    except InstallerError as error:
        raise ToolchainError(f"cannot install {entry}: {error}") from None
    for path in [path for pattern in _UNUSED for path in folder.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
