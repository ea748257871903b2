"""The header, the summary and the files. They are made from reports alone, as xdist needs."""

from pathlib import Path

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.reports import files
from mlir_harness.reports.results import FAILED, KNOWN, UNSUPPORTED, Cause, Example, Record, Results

_MOST_REASONS = 12
_LONGEST_ERROR = 4000

NAME = "mlir-harness-summary"
RECORDS = pytest.StashKey[list[Record]]()


def announce(config: pytest.Config, toolchain: str) -> None:
    summary = config.pluginmanager.get_plugin(NAME)
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if summary and toolchain not in summary.results.toolchains:
        summary.results.toolchains.append(toolchain)
        if terminal:
            terminal.write_line(f"mlir-harness: testing {toolchain}", bold=True)


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._page: Path | None = config.option.harness_html
        self._file: Path | None = config.option.harness_results
        self.results = Results(shards=list(filter(None, [config.option.harness_shard])))
        self._other_tests = 0
        self._unwritten: str | None = None
        try:
            for path in (self._page, self._file):
                files.check_writable(path)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        records: list[Record] = vars(report).pop("mlir_harness", [])
        self._other_tests += int(report.when == "call" and report.passed and not records)
        for record in records:
            announce(self._config, record["toolchain"])
            self.results.add(record)
            if self._file:
                self.results.remember(record)
        causes = (cause for record in records for cause in record["causes"])
        if report.failed and not any(cause["state"] == FAILED for cause in causes):
            self._add_error(report)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._add_error(report)

    def _add_error(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        """A test that fails with no verdict must not leave a page that looks clean."""
        name, detail = report.nodeid, report.longreprtext[-_LONGEST_ERROR:]
        record = Record(
            name=name,
            toolchain="",
            verdict="error",
            executed=False,
            causes=[
                Cause(state=FAILED, title=f"error in {name.partition('[')[0]}", about="", link="")
            ],
            cells=[],
            example=Example(name=name, detail=detail, passes="", ir="", commands=[], maps=None),
            fixed={},
        )
        self.results.group(record)

    @property
    def _nothing_ran(self) -> bool:
        verdicts = self.results.verdicts
        tested = verdicts.total() - verdicts[UNSUPPORTED] + self._other_tests
        return bool(self.results.toolchains) and not tested

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK and self._nothing_ran:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        is_whole = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if session.shouldfail or not is_whole:
            problem = f"The run is not whole: pytest ended with {int(session.exitstatus)}."
            self.results.problems.append(problem)
        try:
            if self._file:
                files.save_json(vars(self.results), self._file)
            if self._page:
                files.save_page(self.results, self._page)
        except UsageError as error:
            self._unwritten = f"Error: {error}"
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.results.toolchains:
            terminalreporter.section("mlir-harness")
            totals = [self.results.totals, *["Nothing was executed."] * self._nothing_ran]
            for line in (*self.results.toolchains, *totals, *self._known(), *self._unsupported()):
                terminalreporter.write_line(line)
        if self._unwritten:
            terminalreporter.write_line(self._unwritten, red=True)

    def _known(self) -> list[str]:
        groups, fixed = self.results.of_state(KNOWN), self.results.fixed
        lines = ["Known bugs:"] if groups else []
        for group in groups:
            lines.append(f"{group.count:7}  {group.cause['title']}: {group.cause['about']}")
            lines.append(f"{'':9}{group.cause['link'] or 'no upstream report'}")
        for name, recorded in sorted(fixed.items()):
            if not recorded:
                lines.append(f"{name} is fixed in this toolchain, which its entry does not say yet")
        if expected := sum(fixed.values()):
            lines.append(f"Known bugs that are fixed in this toolchain, as on record: {expected}")
        return lines

    def _unsupported(self) -> list[str]:
        ranked = self.results.of_state(UNSUPPORTED)
        lines = [f"{group.count:7}  {group.cause['title']}" for group in ranked[:_MOST_REASONS]]
        if rest := sum(group.count for group in ranked[_MOST_REASONS:]):
            lines.append(f"{rest:7}  for other reasons, which -rs lists")
        return ["Unsupported:", *lines] if lines else []
