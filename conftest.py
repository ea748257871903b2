"""Shared by `cases` and `tests`. The `check` fixture comes from the installed plugin."""

pytest_plugins = ["pytester"]
