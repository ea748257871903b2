"""numpy kernels that follow the specification.

PYTEST_DONT_REWRITE: the command has imported this before pytest starts.
"""
