"""Where the shipped suite and its data are."""

import importlib.util
from pathlib import Path


def suite_folder() -> Path:
    """Found without importing it: the cases import the harness, never the other way."""
    spec = importlib.util.find_spec("mlir_cases")
    assert spec is not None
    assert spec.origin
    return Path(spec.origin).resolve().parent
