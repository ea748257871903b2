"""The toolchains in this Python environment: the bundled one, and its own `mlir` package."""

import importlib.metadata
import importlib.util
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.limits import DEFAULT_TIMEOUT
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.bindings import Bindings

BUNDLED = "the bundled torch-mlir wheel"
_PLACEHOLDER = "0.0.1"


def bundled(timeout: float = DEFAULT_TIMEOUT) -> Toolchain:
    return Bindings(BUNDLED, "torch_mlir", timeout=timeout)


def bundled_beside(toolchain: Toolchain) -> Toolchain:
    """The bundled toolchain, kept open for as long as the given one."""
    if toolchain.origin == BUNDLED:
        return toolchain
    return toolchain.probed(BUNDLED, lambda: toolchain.resources.enter_context(bundled()))


def own_bindings(timeout: float = DEFAULT_TIMEOUT) -> Toolchain | None:
    return (
        Bindings("this environment's mlir package", timeout=timeout) if has_own_bindings() else None
    )


def has_own_bindings() -> bool:
    installed = importlib.metadata.distributions(name="mlir-python-bindings")
    if any(distribution.version == _PLACEHOLDER for distribution in installed):
        raise ToolchainError(
            f"mlir-python-bindings {_PLACEHOLDER} is an empty placeholder. Replace it:\n"
            "  pip uninstall mlir-python-bindings\n"
            "  pip install --no-index -f https://llvm.github.io/eudsl mlir-python-bindings"
        )
    # Any folder named mlir, such as the one in an LLVM checkout, is a namespace package.
    spec = importlib.util.find_spec("mlir")
    folders = spec.submodule_search_locations if spec else None
    return any(Path(folder, "_mlir_libs").is_dir() for folder in folders or ())
