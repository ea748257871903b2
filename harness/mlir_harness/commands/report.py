"""`mlir-harness report`."""

import sys
from pathlib import Path

import click

from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.commands.options import folder_option
from mlir_harness.reports import files
from mlir_harness.reports.job_summary import add_to_job_summary
from mlir_harness.reports.results import FAILED, Results


@click.command("report")
@click.argument("parts", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@folder_option
def command(parts: tuple[Path, ...], folder: Path) -> None:
    """Merge the results of shards, or the folders of fuzzing campaigns, into one report.

    The exit status is 1 for a new failure, else 2 if a shard is missing or was cut short.
    """
    from mlir_harness.fuzzing.findings import Findings
    from mlir_harness.judging.wording import printable

    merged, findings = Results(), Findings(folder)
    for part in dict.fromkeys(part.resolve() for part in parts):
        if part in (folder.resolve(), (folder / files.RESULTS).resolve()):
            raise click.UsageError(f"{part} would be written over; choose another folder for -o")
        merged.merge(files.load_results(part))
    for part in filter(Path.is_dir, parts):
        findings.take_from(Findings(part))
    merged.problems += _gaps(merged.shards)
    files.save_json(vars(merged), folder / files.RESULTS)
    results = findings.shown_in(merged)
    files.save_page(results, folder / files.PAGE)
    add_to_job_summary(results)
    failed = [f"{group.count:7}  {group.cause['title']}" for group in results.of_state(FAILED)]
    lines = [*results.toolchains, results.totals, *results.problems, *failed]
    click.echo(printable("\n".join([*lines, f"Wrote {folder / files.PAGE}"])))
    sys.exit(1 if failed else 2 if results.problems else 0 if results.executed else NOTHING_RAN)


def _gaps(shards: list[str]) -> list[str]:
    counts = {int(shard.partition("/")[2]) for shard in shards}
    whole = [f"{number}/{count}" for count in sorted(counts) for number in range(1, count + 1)]
    most = max(map(shards.count, whole), default=0)
    return [f"Shard {shard} is missing." for shard in whole if shards.count(shard) < most]
