"""Holds a pytest process's toolchain, and gives each test its verdicts."""

import contextlib
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pytest

from mlir_harness.errors import UsageError
from mlir_harness.judging.batches import BATCH
from mlir_harness.judging.verdict import Verdict
from mlir_harness.known.entries import read_bugs
from mlir_harness.known.ledger import Ledger
from mlir_harness.plugin.ahead import Queue, can_run_early, parameters_of, ran_quietly
from mlir_harness.plugin.checker import Checker
from mlir_harness.plugin.choices import choices_of, toolchain_of
from mlir_harness.plugin.outcome import conclude, records_of
from mlir_harness.plugin.summary import RECORDS, announce
from mlir_harness.reports.recording import Recorder
from mlir_harness.subjects.axes import Axes, rows
from mlir_harness.subjects.subject import Subject, bare_pipeline
from mlir_reference.errors import InvalidInput, NotModelled

# Some rows of the axes are at JIT level 2, and they too should make a large batch.
_MOST_AHEAD = 2 * BATCH
_MOST_ELEMENTS_AHEAD = 1 << 21


@dataclass(frozen=True)
class _Judged:
    checker: Checker
    verdicts: Sequence[Verdict]


class Runner:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._choices = config, choices_of(config)
        self._early: dict[pytest.Item, _Judged | None] = {}
        self._queue: Queue | None = None

    @cached_property
    def _ledger(self) -> Ledger:
        option, choices = self._config.option, self._choices
        toolchain = toolchain_of(self._config)
        toolchain.require_passes(bare_pipeline(choices.passes or ""))
        return Ledger(toolchain, choices.known_bugs, not option.no_known_bugs)

    @cached_property
    def _recorder(self) -> Recorder:
        option = self._config.option
        return Recorder(self._ledger, bool(option.harness_html or option.harness_results))

    def start(self) -> None:
        try:
            announce(self._config, str(self._ledger.toolchain))
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        if mark := metafunc.definition.get_closest_marker("axes"):
            chosen = rows(**mark.kwargs, thorough=self._config.option.thorough)
            metafunc.parametrize("check", chosen, indirect=True, ids=str)
        if "known_bug" in metafunc.fixturenames:
            try:
                bugs = read_bugs(self._choices.known_bugs)
            except UsageError as error:
                pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
            metafunc.parametrize("known_bug", bugs, ids=[bug.name for bug in bugs])

    def checker_for(self, item: pytest.Item) -> Checker:
        return Checker(parameters_of(item).get("check", Axes()), self._choices.passes)

    @contextlib.contextmanager
    def judging(self, item: pytest.Function) -> Iterator[None]:
        """Surrounds the call of a test's body, which is left out if it has already run."""
        __tracebackhide__ = True
        judged, body = self._early.pop(item, None), item.obj
        item.obj = (lambda **_: None) if judged else body
        try:
            yield
            judged = judged or self._judge_from(item)
            bug = judged.checker.witnessed
            fixed = {bug.name: bool(bug.fixed)} if bug and self._ledger.is_fixed(bug) else {}
            item.stash[RECORDS] = records_of(item, judged.verdicts, self._recorder, fixed)
        except (InvalidInput, NotModelled) as error:
            raise pytest.fail.Exception(_invalid(item, error), pytrace=False) from None
        except UsageError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        finally:
            item.obj = body
        conclude(item, judged.verdicts, self._ledger)

    def _judge_from(self, item: pytest.Function) -> _Judged:
        checker = item.funcargs["check"]
        if not isinstance(checker, Checker):
            # The test's `check` is another plugin's fixture.
            return _Judged(Checker(Axes()), ())
        checkers: dict[pytest.Item, Checker] = {item: checker}
        if can_run_early(item) and not self._config.getoption("trace", False):
            checkers |= self._run_ahead(item)
        cases = [case for one in checkers.values() for case in one.cases]
        # A known hang can meet a thousand cases, so even a short wait for each is too long.
        try:
            verdicts = iter(self._ledger.judge(cases, wait=False))
        except OSError as error:
            raise UsageError(f"cannot use temporary files: {error.strerror}") from None
        for owner, one in checkers.items():
            self._early[owner] = _Judged(one, [next(verdicts) for _ in one.cases])
        judged = self._early.pop(item)
        assert judged
        return judged

    def _run_ahead(self, item: pytest.Function) -> dict[pytest.Item, Checker]:
        self._queue = self._queue or Queue(item.session)
        following = self._queue.following(item, _MOST_AHEAD - 1)
        # xdist may have moved the others to another worker.
        self._early = {one: self._early[one] for one in following if one in self._early}
        checkers: dict[pytest.Item, Checker] = {}
        elements = 0
        for later in following:
            if elements > _MOST_ELEMENTS_AHEAD or not can_run_early(later):
                break
            assert isinstance(later, pytest.Function)
            if later not in self._early:
                self._early[later] = None
                checker = self.checker_for(later)
                if ran_quietly(later, checker):
                    checkers[later] = checker
                    elements += sum(
                        one.elements for one in checker.cases if isinstance(one, Subject)
                    )
        return checkers


def _invalid(item: pytest.Function, error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(item.path)]
    place = [f"  {item.path.name}:{frame.lineno}: {frame.line}" for frame in own[-1:]]
    cause = f"no specification defines {error}" if isinstance(error, NotModelled) else error
    return "\n".join([f"invalid-input: {cause}", *place])
