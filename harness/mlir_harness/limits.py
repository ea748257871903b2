"""The largest inputs that the harness takes on."""

from mlir_reference.limits import MOST_ELEMENTS as MOST_ELEMENTS

DEFAULT_TIMEOUT = 60.0
"""Seconds for one compile or run, after which it counts as hung."""

LARGEST_FILE = 256 << 20
"""In bytes of IR."""

DEEPEST_NESTING = 256
"""Of brackets in IR. A loop nest takes two for each level."""
