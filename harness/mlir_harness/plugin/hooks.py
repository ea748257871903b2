"""What pytest loads in every run. The rest of the harness is imported once a test needs it."""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from mlir_harness.limits import DEFAULT_TIMEOUT
from mlir_harness.plugin.choices import choices_for_a_worker, choices_of, toolchain_of
from mlir_harness.plugin.spreading import LostWorkers, keep_shard, shard_named
from mlir_harness.plugin.summary import NAME, RECORDS, Summary

if TYPE_CHECKING:
    from mlir_harness.plugin.checker import Checker
    from mlir_harness.plugin.runner import Runner

RUNNER = pytest.StashKey["Runner"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("mlir-harness").addoption
    add("--toolchain", metavar="T", help="the LLVM to test (default: this environment's)")
    add("--opt-tool", metavar="PATH", help="a foo-opt that runs the passes under test")
    add(
        "--known-bugs",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a file of your own known bugs, used beside the shipped ones",
    )
    add("--harness-passes", metavar="P", help="the passes under test, for cases that name none")
    add("--harness-shard", metavar="I/N", type=shard_named, help="run only this part of the tests")
    add("--harness-html", metavar="FILE", type=Path, help="write a report to look at")
    add("--harness-results", metavar="FILE", type=Path, help="save results, to merge or compare")
    add("--thorough", action="store_true", help="run the full product of the axes")
    add("--no-known-bugs", action="store_true", help="let known bugs fail like any other")
    add(
        "--compile-timeout",
        metavar="SECONDS",
        type=float,
        default=DEFAULT_TIMEOUT,
        help=f"when a compile or a run counts as hung (default: {DEFAULT_TIMEOUT:g})",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "axes: also run with constants, dynamic shapes and the rest")
    if not hasattr(config, "workerinput"):
        choices_of(config)  # So that an error in them is not taken for a test's.
        config.pluginmanager.register(Summary(config), NAME)
        config.pluginmanager.register(LostWorkers(config), "mlir-harness-lost-workers")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if config.option.harness_shard:
        keep_shard(config.option.harness_shard, config, items)


def _runner(config: pytest.Config) -> "Runner":
    if RUNNER not in config.stash:
        from mlir_harness.plugin.runner import Runner

        config.stash[RUNNER] = Runner(config)
    return config.stash[RUNNER]


def _uses_check(item: pytest.Item) -> bool:
    return "check" in getattr(item, "fixturenames", ())


@pytest.fixture
def check(request: pytest.FixtureRequest) -> "Checker":
    """Checks a program or a module against the LLVM under test when the test ends."""
    return _runner(request.config).checker_for(request.node)


@pytest.hookimpl(trylast=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "check" in metafunc.fixturenames:
        _runner(metafunc.config).parametrize(metafunc)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config: pytest.Config, specs: list[Any]) -> None:
    """An error in a worker would reach the user as a crash, so it must show before they start."""
    if any(vars(choices_of(config)).values()) and all(spec.popen for spec in specs):
        _runner(config).start()
        toolchain_of(config).resources.close()


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput.update(choices_for_a_worker(node.config))


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    if not session.config.option.collectonly and any(map(_uses_check, session.items)):
        _runner(session.config).start()
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    __tracebackhide__ = True
    if not _uses_check(pyfuncitem):
        return (yield)
    with _runner(pyfuncitem.config).judging(pyfuncitem):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
    report = yield
    if call.when == "setup" and _uses_check(item):
        report.uses_mlir_harness = True
    if call.when == "call" and RECORDS in item.stash:
        # An attribute of a report travels from an xdist worker to the summary.
        report.mlir_harness = item.stash[RECORDS]
        del item.stash[RECORDS]
    return report
