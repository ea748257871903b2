"""What a case needs. Names load on first use, since pytest imports this package in every run.

PYTEST_DONT_REWRITE: the command has imported this before pytest starts.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlir_harness.public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    return getattr(importlib.import_module("mlir_harness.public"), name)
