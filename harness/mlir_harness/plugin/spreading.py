"""What it takes to spread cases over machines, beyond what xdist does."""

import argparse
import re
import zlib
from typing import Any

import pytest

from mlir_harness.shipped import suite_folder


def shard_named(text: str) -> str:
    found = re.fullmatch(r"(\d+)/(\d+)", text.strip())
    if not (found and 1 <= int(found[1]) <= int(found[2])):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 2/4, the second of four shards")
    return f"{int(found[1])}/{int(found[2])}"


def keep_shard(shard: str, config: pytest.Config, items: list[pytest.Item]) -> None:
    """By a hash of the id, so that machines need not agree on anything else."""
    number, count = map(int, shard.split("/"))
    ours = {item: zlib.crc32(item.nodeid.encode()) % count == number - 1 for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not ours[item]])
    items[:] = [item for item in items if ours[item]]


class LostWorkers:
    """The compiler runs outside a worker, so a worker's death says nothing about its case."""

    def __init__(self, config: pytest.Config) -> None:
        self._has_cases = config.rootpath == suite_folder()
        self._foreign: set[str] = set()
        """Running tests that do not use `check`, and cases that have had their second try."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "setup" and vars(report).pop("uses_mlir_harness", False):
            self._has_cases = True
        elif report.when == "setup":
            self._foreign.add(report.nodeid)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        # xdist starts another at the same address, and gives up the whole run if that is gone.
        if error and self._has_cases and not node.gateway.spec.popen:
            node.gateway.spec = type(node.gateway.spec)("popen")

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, crashitem: str, report: Any, sched: Any) -> None:
        if self._has_cases and crashitem not in self._foreign:
            self._foreign.add(crashitem)
            sched.mark_test_pending(crashitem)
            report.outcome = "rerun"

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        is_ours = str(report.outcome) == "rerun" and report.nodeid in self._foreign
        return ("rerun", "R", "RERUN") if is_ours else None
