"""The header and the summary. They are made from reports alone, so xdist changes nothing."""

from collections import Counter
from typing import TypedDict

import pytest

_MOST_REASONS = 12


class Record(TypedDict):
    """One program's verdict, in types that xdist can send."""

    toolchain: str
    verdict: str
    executed: bool
    known: bool
    bugs: list[tuple[str, str, str | None]]
    """The name, title and link of each known bug that it met."""
    fixed: list[tuple[str, bool]]
    """The bug whose witness this is, if that is gone, and whether its entry says so."""
    reason: str


RECORDS = pytest.StashKey[list[Record]]()


def announce(config: pytest.Config, toolchain: str) -> None:
    summary = config.pluginmanager.get_plugin("mlir-harness-summary")
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if summary and toolchain not in summary.toolchains:
        summary.toolchains.append(toolchain)
        if terminal:
            terminal.write_line(f"mlir-harness: testing {toolchain}", bold=True)


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.toolchains: list[str] = []
        self._executed = 0
        self._other_tests = 0
        self._verdicts: Counter[str] = Counter()
        self._bugs: Counter[tuple[str, str, str | None]] = Counter()
        self._fixed: dict[str, bool] = {}
        self._reasons: Counter[str] = Counter()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        records: list[Record] = vars(report).pop("mlir_harness", [])
        self._other_tests += int(report.when == "call" and report.passed and not records)
        for record in records:
            announce(self._config, record["toolchain"])
            self._executed += int(record["executed"])
            self._verdicts["known bug" if record["known"] else record["verdict"]] += 1
            self._bugs.update(record["bugs"])
            self._fixed.update(record["fixed"])
            self._reasons.update(filter(None, [record["reason"]]))

    @property
    def _nothing_ran(self) -> bool:
        tested = self._verdicts.total() - self._verdicts["unsupported"] + self._other_tests
        return bool(self.toolchains) and not tested

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and self._nothing_ran:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.toolchains:
            return
        terminalreporter.section("mlir-harness")
        for line in (*self._totals(), *self._known(), *self._unsupported()):
            terminalreporter.write_line(line)

    def _totals(self) -> list[str]:
        counts = ", ".join(f"{count} {name}" for name, count in self._verdicts.most_common())
        totals = f"{self._verdicts.total()} programs, {self._executed} executed: {counts or 'none'}"
        return [*self.toolchains, totals, *["Nothing was executed."] * self._nothing_ran]

    def _known(self) -> list[str]:
        lines = ["Known bugs:"] if self._bugs else []
        for (name, title, link), count in sorted(
            self._bugs.items(), key=lambda one: (-one[1], one[0][0])
        ):
            lines += [f"{count:7}  {name}: {title}", f"{'':9}{link or 'no upstream report'}"]
        for name, recorded in sorted(self._fixed.items()):
            if not recorded:
                lines.append(f"{name} is fixed in this toolchain, which its entry does not say yet")
        if expected := sum(self._fixed.values()):
            lines.append(f"Known bugs that are fixed in this toolchain, as on record: {expected}")
        return lines

    def _unsupported(self) -> list[str]:
        ranked = sorted(self._reasons.items(), key=lambda one: (-one[1], one[0]))
        lines = [f"{count:7}  {reason}" for reason, count in ranked[:_MOST_REASONS]]
        if rest := sum(count for _, count in ranked[_MOST_REASONS:]):
            lines.append(f"{rest:7}  for other reasons, which -rs lists")
        return ["Unsupported:", *lines] if lines else []
