"""`mlir-harness sweep`."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.commands.given import Given
from mlir_harness.commands.options import (
    compiler_options,
    jobs_option,
    opt_level_option,
    toolchain_option,
)

if TYPE_CHECKING:
    from mlir_harness.checking.sweep import Miss


@click.command("sweep")
@click.argument("name", metavar="OP")
@click.option("--step", type=click.IntRange(1), default=1, help="Take only every Nth bit pattern.")
@compiler_options
@opt_level_option
@toolchain_option
@jobs_option
def command(name: str, step: int, toolchain: str | None, jobs: int, **values: Any) -> None:
    """Feed all 2^32 f32 values to a unary TOSA op, and report its worst error in ULPs.

    The exit status is 1 if any result is outside the specification's bound.
    """
    given = Given(values)
    with given.open(toolchain) as llvm:
        from mlir_harness.checking.sweep import Tally, stretches, swept, unary_op
        from mlir_harness.commands.progress import progress_bar
        from mlir_harness.execution.lowering import TOSA_TO_LINALG

        op, ledger, tasks = unary_op(name), given.ledger(llvm), stretches(step)
        options = given.request.options
        options = replace(options, passes=options.passes or TOSA_TO_LINALG)
        click.echo(f"Testing {llvm}")
        tallies = given.spread(
            lambda ledger, patterns: swept(op, patterns, options, ledger.toolchain),
            tasks,
            min(jobs, len(tasks)),
            ledger,
            toolchain,
        )
        total = Tally()
        with progress_bar(len(tasks)) as show:
            for done, tally in enumerate(tallies, 1):
                if not isinstance(tally, Tally):
                    click.echo(f"{tally.kind}: {tally.detail}")
                    sys.exit(NOTHING_RAN if tally.kind == "unsupported" else 1)
                total += tally
                show(done, f"{op.name}: {total.values:,} values")
    click.echo(f"{op.name}: {total.values:,} values, {total.illegal:,} outside the bound")
    click.echo(f"Worst error: {_words(total.worst)}")
    if total.worst_illegal:
        click.echo(f"Worst outside the bound: {_words(total.worst_illegal)}")
    sys.exit(int(total.illegal > 0))


def _words(miss: "Miss | None") -> str:
    if miss is None:
        return "none, every result is correctly rounded"
    place = f"{miss.input:.9g} ({miss.input.hex()})"
    return f"{miss.ulps:.4g} ULPs at {place}: got {miss.got:.9g}, exactly {miss.exact:.12g}"
