"""The options that several commands share."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mlir_harness.limits import DEFAULT_TIMEOUT, MOST_JOBS, usual_jobs

if TYPE_CHECKING:
    from mlir_harness.checking.files import Request
    from mlir_harness.known.ledger import Ledger
    from mlir_harness.toolchains.base import Toolchain

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

toolchain_option = click.option(
    "--toolchain",
    metavar="T",
    help="The LLVM to test: a release, nightly, folder, Python or wheel.",
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object per line."
)
folder_option = click.option(
    "-o",
    "folder",
    metavar="DIR",
    required=True,
    type=click.Path(path_type=Path),
    help="Where to write.",
)
html_option = click.option(
    "--html", metavar="FILE", type=click.Path(path_type=Path), help="Write a report to look at."
)
opt_level_option = click.option(
    "--opt-level", type=click.IntRange(0, 3), help="The JIT level.  [default: 0]"
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=usual_jobs,
    help=f"How many processes work at once.  [default: one for each core, up to {MOST_JOBS}]",
)

_COMPILER = (
    click.option("--passes", metavar="P", help="The passes under test, as for --pass-pipeline."),
    click.option("--opt-tool", metavar="PATH", help="A downstream foo-opt that runs those passes."),
    click.option(
        "--compile-timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        default=DEFAULT_TIMEOUT,
        help=f"When a compile or a run counts as hung.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
    click.option("--known-bugs", type=_FILE, multiple=True, help="Known bugs of your own."),
    click.option("--no-known-bugs", is_flag=True, help="Recognise no known bug."),
)
_DATA = (
    click.option("--inputs", type=_FILE, help="The arguments, in an .npz file."),
    click.option("--expect", type=_FILE, help="The expected results, in an .npz file."),
    click.option("--function", metavar="NAME", help="Only this function."),
    opt_level_option,
    click.option("--seed", type=click.IntRange(0), help="For generated inputs.  [default: 0]"),
    click.option("--ulps", type=click.FloatRange(0), help="Float error allowed with no reference."),
)
_REPEATED = ("passes", "opt_tool", "inputs", "expect", "opt_level", "seed", "ulps")


def compiler_options(command: F) -> F:
    for option in reversed(_COMPILER):
        command = option(command)
    return command


def check_options(command: F) -> F:
    for option in reversed(_DATA):
        command = option(command)
    return compiler_options(command)


class Given:
    """What the user gave for those options, over the project's settings."""

    def __init__(self, values: dict[str, Any]) -> None:
        from mlir_harness.settings import project_settings

        self.values, self._settings = values, project_settings(Path.cwd())

    @property
    def passes(self) -> str | None:
        given: str | None = self.values["passes"]
        return self._settings.passes if given is None else given

    @property
    def known_bugs(self) -> list[Path]:
        return [*self._settings.known_bugs, *self.values["known_bugs"]]

    @property
    def opt_tool(self) -> str | None:
        return self.values["opt_tool"] or self._settings.opt_tool

    @property
    def request(self) -> "Request":
        from mlir_harness.checking.files import Request
        from mlir_harness.subjects.subject import Options, bare_pipeline

        get = self.values.get
        options = Options(bare_pipeline(self.passes or ""), get("opt_level") or 0, ulps=get("ulps"))
        function = get("function") and get("function", "").removeprefix("@")
        return Request(options, get("inputs"), get("expect"), function, get("seed") or 0)

    def open(self, name: str | None) -> "Toolchain":
        from mlir_harness.supply.locate import open_toolchain

        return open_toolchain(
            name or self._settings.toolchain, self.values["compile_timeout"], self.opt_tool
        )

    def ledger(self, toolchain: "Toolchain") -> "Ledger":
        from mlir_harness.known.ledger import Ledger

        toolchain.require_passes(self.request.options.passes)
        return Ledger(toolchain, self.known_bugs, not self.values["no_known_bugs"])

    def spread(
        self,
        work: Callable[["Ledger", T], R],
        tasks: Iterable[T],
        jobs: int,
        ledger: "Ledger",
        name: str | None,
    ) -> Iterator[R]:
        """One job uses `ledger`. Several each open the toolchain of that name."""
        from mlir_harness.ir.context import renew_context
        from mlir_harness.jobs import in_order

        opened = functools.cache(lambda: self.ledger(self.open(name)) if jobs > 1 else ledger)

        def run(task: T) -> R:
            renew_context()
            own = opened()
            try:
                return work(own, task)
            except KeyboardInterrupt:
                own.toolchain.resources.close()
                raise

        return in_order(run, tasks, jobs)

    def words(self) -> list[str]:
        """As arguments that repeat them."""
        given = {name: self.values.get(name) for name in _REPEATED}
        pairs = ((f"--{name.replace('_', '-')}", item) for name, item in given.items())
        return [word for flag, item in pairs if item is not None for word in (flag, str(item))]
