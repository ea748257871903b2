"""Errors that are shown to the user as one message, with no traceback."""


class UsageError(Exception):
    """The user asked for something that cannot be done as stated."""


class ToolchainError(UsageError):
    """A toolchain is missing or broken. Nothing that it produced can be trusted."""


class Unsupported(Exception):
    """The harness cannot express or run a valid program."""
