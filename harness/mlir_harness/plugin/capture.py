"""Gets what a pytest case checks, without judging it."""

import contextlib
import io
from collections.abc import Iterator

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.judging.intake import Case
from mlir_harness.plugin.checker import Checker
from mlir_harness.plugin.hooks import RUNNER
from mlir_harness.plugin.runner import Runner
from mlir_harness.plugin.suite import suite_arguments


class _Collector(Runner):
    cases: list[Case]

    def start(self) -> None:
        """No toolchain is needed."""

    @contextlib.contextmanager
    def judging(self, item: pytest.Function) -> Iterator[None]:
        yield
        checker = item.funcargs["check"]
        self.cases += checker.cases if isinstance(checker, Checker) else []


def cases_of(case_id: str, *arguments: str) -> list[Case]:
    cases: list[Case] = []

    class Plugin:
        def pytest_configure(self, config: pytest.Config) -> None:
            config.stash[RUNNER] = collector = _Collector(config)
            collector.cases = cases

    # Without the cache, this run leaves what --lf remembers alone.
    quiet = ["-qq", "-n0", "--tb=line", "-p", "no:cacheprovider", "--disable-warnings"]
    # An id that names a row may come from a thorough run.
    quiet += ["--thorough"] * case_id.endswith("]")
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        status = pytest.main([*suite_arguments([case_id]), *quiet, *arguments], [Plugin()])
    if status == pytest.ExitCode.INTERRUPTED and "KeyboardInterrupt" in said.getvalue():
        raise KeyboardInterrupt
    if status or not cases:
        reason = said.getvalue().strip() if status else "it does not call check()"
        raise UsageError(f"cannot use the case {case_id}: {reason}")
    return cases
