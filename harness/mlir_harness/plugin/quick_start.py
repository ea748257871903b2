"""Hooks that shorten the start of a run of the shipped suite."""

import contextlib

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.plugin.choices import toolchain_of
from mlir_harness.plugin.hooks import RUNNER


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """The compiler starts while the cases are imported. An error shows when it is first needed."""
    config = session.config
    only_collects = config.option.collectonly or RUNNER in config.stash
    if not (only_collects or config.pluginmanager.has_plugin("dsession")):
        with contextlib.suppress(UsageError):
            toolchain_of(config)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str) -> list[pytest.Item] | None:
    """For one id, pytest would make all the items of its file."""
    asked = [word.partition("::")[2].partition("[")[0] for word in collector.config.args]
    return [] if all(asked) and name not in asked else None
