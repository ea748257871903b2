"""pytest's options, over the project's settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.settings import Settings, project_settings

if TYPE_CHECKING:
    from mlir_harness.toolchains.base import Toolchain

_SENT = "mlir_harness"
_TOOLCHAIN = pytest.StashKey["Toolchain"]()
_CHOICES = pytest.StashKey[Settings]()


def choices_of(config: pytest.Config) -> Settings:
    if _CHOICES not in config.stash:
        config.stash[_CHOICES] = _chosen(config)
    return config.stash[_CHOICES]


def _chosen(config: pytest.Config) -> Settings:
    # A worker on another machine may not have the project's folder.
    if sent := getattr(config, "workerinput", {}).get(_SENT):
        return Settings(**{**sent, "known_bugs": tuple(map(Path, sent["known_bugs"]))})
    start, option = config.invocation_params.dir, config.option
    try:
        settings = project_settings(start)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    return Settings(
        option.toolchain or settings.toolchain,
        option.opt_tool or settings.opt_tool,
        settings.passes if option.harness_passes is None else option.harness_passes,
        (*settings.known_bugs, *(start / path for path in option.known_bugs)),
    )


def toolchain_of(config: pytest.Config) -> "Toolchain":
    """Started, but not waited for. Raises `UsageError`."""
    from mlir_harness.supply.locate import open_toolchain

    if _TOOLCHAIN not in config.stash:
        choices, timeout = choices_of(config), config.option.compile_timeout
        toolchain = open_toolchain(choices.toolchain, timeout, choices.opt_tool)
        config.stash[_TOOLCHAIN] = toolchain
        config.add_cleanup(toolchain.resources.close)
    return config.stash[_TOOLCHAIN]


def choices_for_a_worker(config: pytest.Config) -> dict[str, Any]:
    choices = choices_of(config)
    return {_SENT: vars(choices) | {"known_bugs": list(map(str, choices.known_bugs))}}
