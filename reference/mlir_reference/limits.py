"""The largest results that the reference takes on."""

MOST_ELEMENTS = 1 << 27
"""In one tensor. An 8K image with three channels has about 100 million."""
