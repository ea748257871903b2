"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from mlir_harness.limits import DEFAULT_TIMEOUT, MOST_JOBS, usual_jobs

F = TypeVar("F", bound=Callable[..., Any])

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


def compiler_options(command: F) -> F:
    for option in reversed(_COMPILER):
        command = option(command)
    return command


def check_options(command: F) -> F:
    for option in reversed(_DATA):
        command = option(command)
    return compiler_options(command)
