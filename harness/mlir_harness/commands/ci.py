"""`mlir-harness ci`: all that a CI job does, so that no workflow holds any logic."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from mlir_harness.commands.options import folder_option
from mlir_harness.commands.run import command_line
from mlir_harness.errors import UsageError
from mlir_harness.reports import files
from mlir_harness.reports.job_summary import add_to_job_summary
from mlir_harness.reports.results import FAILED, Group, Results

_MOST_BISECTED = 10


@click.command("ci")
@folder_option
@click.option("--toolchain", metavar="T", help="The LLVM to test. It is installed if need be.")
@click.option("--cases", default="", help="Files or folders, and other arguments for pytest.")
@click.option("--passes", metavar="P", help="The passes under test, for cases that name none.")
@click.option("--known-bugs", metavar="FILE", help="Known bugs of your own.")
@click.option("--shard", metavar="I/N", help="Run only this part of the cases.")
@click.option("--bisect", is_flag=True, help="Bisect and reduce each new failure.")
def command(folder: Path, cases: str, bisect: bool, **given: str | None) -> None:
    """Run the cases, and write results.json, report.html and junit.xml to DIR.

    On GitHub it also writes the job's summary. An option that is empty counts as not given.
    """
    try:
        arguments = shlex.split(cases)
    except ValueError as error:
        raise UsageError(f"--cases: {error}") from None
    toolchain = given["toolchain"] = _installed(given["toolchain"])
    saved = folder / files.RESULTS
    files.check_writable(saved)
    saved.unlink(missing_ok=True)
    outputs = {"results": saved, "html": folder / files.PAGE, "junitxml": folder / "junit.xml"}
    options = (
        f"--{name.replace('_', '-')}={item}" for name, item in (given | outputs).items() if item
    )
    status = subprocess.call(command_line("run", "-q", "-n", "auto", *options, *arguments))
    lost = Results(problems=[f"Nothing was run: pytest ended with {status}."])
    results = files.load_results(saved) if saved.exists() else lost
    failures = results.of_state(FAILED)[:_MOST_BISECTED] if bisect else []
    notes = [
        "\n".join(_followed(group, toolchain, folder / "reproducers" / str(number)))
        for number, group in enumerate(failures, 1)
    ]
    add_to_job_summary(results, notes)
    sys.exit(status)


def _installed(name: str | None) -> str | None:
    """A new nightly may appear during the job, so that name is replaced by its version."""
    from mlir_harness.commands.toolchains import installed
    from mlir_harness.supply import nightlies

    name = str(nightlies.find(name)) if name == "nightly" else name
    if name:
        installed(name)
    return name


def _followed(group: Group, toolchain: str | None, folder: Path) -> Iterator[str]:
    """Runs the two commands that a failure's message gives."""
    from mlir_harness.supply import nightlies

    yield f"{group.cause['title']}\n{group.names[0]}"
    if not (commands := group.examples and group.examples[0]["commands"]):
        return
    bisect, repro = (shlex.split(line)[1:] for line in commands)
    if toolchain and nightlies.is_nightly(toolchain):
        bisect += [f"--toolchain={name}" for name in (nightlies.available()[0], toolchain)]
    searched = subprocess.run(command_line(*bisect), capture_output=True, text=True)
    subprocess.run(command_line(*repro[:-1], folder))
    files.save(searched.stdout + searched.stderr, folder / "bisection.txt")
    yield searched.stdout.partition("\n\n")[2] or searched.stderr
