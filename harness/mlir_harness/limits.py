"""The largest inputs that the harness takes on."""

import os

from mlir_reference.limits import MOST_ELEMENTS as MOST_ELEMENTS

DEFAULT_TIMEOUT = 60.0
"""Seconds for one compile or run, after which it counts as hung."""

LARGEST_FILE = 256 << 20
"""In bytes of IR."""

DEEPEST_NESTING = 256
"""Of brackets in IR. A loop nest takes two for each level."""

MOST_JOBS = 32


def usual_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)
