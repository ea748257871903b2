"""`mlir-harness compare`."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from mlir_harness.commands.options import json_option
from mlir_harness.commands.run import PYTEST_ARGUMENTS, command_line, pytest_arguments
from mlir_harness.errors import UsageError
from mlir_harness.reports.comparison import BROKE, HEADINGS, changes
from mlir_harness.reports.files import RESULTS, load_results
from mlir_harness.reports.results import Results


@click.command("compare", context_settings=PYTEST_ARGUMENTS)
@click.argument("old")
@click.argument("new")
@pytest_arguments
@json_option
def command(old: str, new: str, pytest_args: tuple[str, ...], as_json: bool) -> None:
    """Say what changes if LLVM is bumped from OLD to NEW.

    Each is a toolchain, or results that `run --results` saved. Further arguments are those of
    `run`. The exit status is 1 if anything broke.
    """
    from mlir_harness.judging.wording import printable
    from mlir_harness.supply.locate import check_exists

    for name in (name for name in (old, new) if not _is_saved(name)):
        check_exists(name)
    before, after = (_results(name, pytest_args) for name in (old, new))
    common = len(before.cases.keys() & after.cases.keys())
    if not common:
        raise UsageError(f"{old} and {new} have no case in common")
    found = changes(before, after)
    lines = [f"From {'; '.join(before.toolchains)}", f"  to {'; '.join(after.toolchains)}"]
    lines.append(
        f"{common} programs were compared." + " Nothing changed." * (not any(found.values()))
    )
    for kind, causes in found.items():
        lines += [f"\n{HEADINGS[kind]}:"] * bool(causes)
        for cause, names in causes.items():
            about = (after.groups.get(cause) or before.groups[cause]).cause["about"]
            lines += [f"{len(names):7}  {cause}" + f": {about}" * bool(about), f"{'':9}{names[0]}"]
            if as_json:
                click.echo(json.dumps({"change": kind, "cause": cause, "cases": names}))
    click.echo(printable("\n".join(lines)), err=as_json)
    sys.exit(int(bool(found[BROKE])))


def _is_saved(name: str) -> bool:
    return name.endswith(".json") or Path(name, RESULTS).is_file()


def _results(name: str, arguments: Sequence[str]) -> Results:
    said = ""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(name) if _is_saved(name) else Path(folder, RESULTS)
        if not _is_saved(name):
            click.echo(f"Running the cases on {name}", err=True)
            options = ["-q", "-n", "auto", "--tb=no", f"--toolchain={name}", f"--results={path}"]
            run = subprocess.run(command_line("run", *options, *arguments), capture_output=True)
            said = (run.stderr or run.stdout).decode(errors="replace").strip()[-1500:]
        results = load_results(path) if path.exists() or _is_saved(name) else None
    # Where all is unsupported, pytest does not end well, but there is something to compare.
    if results is None or (results.problems and (results.executed or not results.cases)):
        raise UsageError(f"the run on {name} is not whole. {said}".strip())
    return results
