"""Opens the toolchain that the user names."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.limits import DEFAULT_TIMEOUT
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.environment import bundled, own_bindings

KINDS_OF_NAME = (
    "a release such as 21, a nightly's date or commit, an LLVM build or install folder, "
    "a Python with bindings, or a wheel"
)


def open_toolchain(
    name: str | None = None, timeout: float = DEFAULT_TIMEOUT, opt_tool: str | None = None
) -> Toolchain:
    """Starts it without waiting. Whether it works shows when its identity is first asked for."""
    toolchain = _named(name, timeout) if name else own_bindings(timeout) or bundled(timeout)
    if opt_tool:
        from mlir_harness.toolchains.opt_tool import OptTool

        with contextlib.ExitStack() as on_error:
            on_error.enter_context(toolchain)
            toolchain.front = front = OptTool(
                Path(shutil.which(opt_tool) or opt_tool).absolute(), timeout
            )
            front.verify()
            on_error.pop_all()
    return toolchain


def check_exists(name: str) -> None:
    """A name that stands for nothing is the user's slip, unlike a toolchain that is broken."""
    from mlir_harness.supply import nightlies

    if nightlies.is_nightly(name) and not Path(name).exists():
        nightlies.find(name)
    elif not Path(name).exists():
        _named(name, DEFAULT_TIMEOUT).resources.close()


def _named(name: str, timeout: float) -> Toolchain:
    from mlir_harness.supply import cache, folders, nightlies, releases, wheels

    if name == "bundled":
        return bundled(timeout)
    if name == "environment" and (own := own_bindings(timeout)):
        return own
    if name.startswith("wheel-") and cache.entry_folder(name).is_dir():
        return folders.at_path(cache.entry_folder(name), None, timeout)
    if releases.NAME.fullmatch(name):
        return _release(name, timeout)
    whole = Path(name).expanduser()
    if not whole.exists() and nightlies.is_nightly(name):
        return folders.at_path(nightlies.find(name).fetched(), None, timeout)
    place, _, package = (name, "", "") if whole.exists() else name.partition(":")
    path = Path(place).expanduser()
    if not path.exists() and not (path := Path(shutil.which(place) or path)).exists():
        raise ToolchainError(f"there is no toolchain {name}. Name {KINDS_OF_NAME}.")
    # Not resolved: a virtual environment's interpreter is a link.
    path = wheels.unpacked(path) if path.suffix == ".whl" else path.absolute()
    return folders.at_path(path, package or None, timeout)


def _release(name: str, timeout: float) -> Toolchain:
    from mlir_harness.supply.releases import is_within

    version = name.removesuffix("-bindings")
    for toolchain in _candidates(name, timeout):
        with contextlib.ExitStack() as unless_chosen:
            unless_chosen.enter_context(toolchain)
            if is_within(toolchain.identity.version, version):
                unless_chosen.pop_all()
                return toolchain
    raise NotInstalled(
        f"LLVM {name} is not installed. Fetch it with: mlir-harness toolchains install {name}"
    )


class NotInstalled(ToolchainError):
    """A release that may yet be fetched."""


def _candidates(name: str, timeout: float) -> Iterator[Toolchain]:
    from mlir_harness.supply import folders, releases

    system = [folder for major, folder in releases.system_releases() if name.split(".")[0] == major]
    for folder in (*reversed(releases.cached_releases(name)), *system):
        yield folders.at_path(folder, None, timeout)
    yield bundled(timeout)
    if own := own_bindings(timeout):
        yield own
