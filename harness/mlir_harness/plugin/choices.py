"""pytest's options, over the project's settings."""

from pathlib import Path
from typing import Any

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.settings import Settings, project_settings

_SENT = "mlir_harness"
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


def choices_for_a_worker(config: pytest.Config) -> dict[str, Any]:
    choices = choices_of(config)
    return {_SENT: vars(choices) | {"known_bugs": list(map(str, choices.known_bugs))}}
