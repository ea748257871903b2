"""`mlir-harness repro`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.commands.given import Given
from mlir_harness.commands.options import check_options, folder_option, toolchain_option

if TYPE_CHECKING:
    from mlir_harness.reduction.trials import Failing


@click.command("repro")
@click.argument("target")
@check_options
@toolchain_option
@folder_option
def command(target: str, toolchain: str | None, folder: Path, **values: Any) -> None:
    """Reduce a failure, and write a lit test and the draft of an upstream report.

    TARGET is a file, a pytest case id or the name of a known bug. Nothing is filed or sent.
    """
    given = Given(values)
    with given.open(toolchain) as llvm:
        from mlir_harness.commands.targets import target_named
        from mlir_harness.judging.verdict import gravest
        from mlir_harness.judging.wording import details, explained, printable
        from mlir_harness.reduction.shrink import Shrinker
        from mlir_harness.reduction.trials import Failing
        from mlir_harness.reproducers.folder import check_free, report_of, write
        from mlir_harness.supply.inventory import releases_at_hand

        check_free(folder)
        ledger = given.ledger(llvm)
        click.echo(f"Testing {llvm}")
        verdict = gravest(target_named(target, given).verdicts(ledger))
        if not (verdict.faults and verdict.subject):
            outcome = "passes" if verdict.kind == "pass" else f"is {verdict.kind}"
            click.echo(printable(f"{target} {outcome}, so nothing was written: {details(verdict)}"))
            sys.exit({"pass": 0, "invalid-input": 2}.get(verdict.kind, NOTHING_RAN))
        shrinker = Shrinker(
            Failing(verdict.subject, verdict.chief, verdict), ledger, progress := _Progress()
        )
        progress(shrinker.best)
        shrinker.shrink()
        report = report_of(
            shrinker, shrinker.blame(), ledger, [] if given.opt_tool else releases_at_hand()
        )
        write(report.files, folder)
        click.echo(printable(explained(report.failing.verdict, llvm.identity)))
    click.echo(f"Pass at fault: {report.culprit.name or 'not found'}. {report.culprit.evidence}")
    click.echo(f"Wrote {folder / 'repro.mlir'} and {folder / 'issue.md'}. Read them before filing.")
    if not report.shows_it:
        click.echo(
            "The lit test does not show this fault by itself; program.mlir does, under check."
        )
        sys.exit(1)


class _Progress:
    def __init__(self) -> None:
        self._last = ""

    def __call__(self, failing: "Failing") -> None:
        from mlir_harness.reduction.pipelines import split

        subject = failing.subject
        ops = (
            subject.written.function.operations
            if subject.written
            else subject.program and subject.program.operations
        )
        passes = len(split(subject.options.passes))
        line = f"shrinking: ops {len(ops or ())}, elements {subject.elements}, passes {passes}"
        if line != self._last:
            click.echo(line, err=True)
        self._last = line
