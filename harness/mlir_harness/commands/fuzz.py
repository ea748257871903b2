"""`mlir-harness fuzz`."""

import functools
import itertools
import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.commands.given import Given
from mlir_harness.commands.options import (
    compiler_options,
    folder_option,
    html_option,
    jobs_option,
    json_option,
    toolchain_option,
)
from mlir_harness.reports.files import RESULTS, check_writable, save_json, save_page
from mlir_harness.reports.results import Results

if TYPE_CHECKING:
    from mlir_harness.fuzzing.campaign import Campaign
    from mlir_harness.fuzzing.findings import Found
    from mlir_harness.known.ledger import Ledger


# The programs are tiny, so a hang shows sooner than it does for users' files.
@click.command("fuzz", context_settings={"default_map": {"compile_timeout": 20}})
@click.option(
    "--seconds", type=click.FloatRange(0, min_open=True), required=True, help="How long to run."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="It decides the programs.")
@click.option("--ops", metavar="OP,...", multiple=True, help="Use only these ops.")
@folder_option
@compiler_options
@toolchain_option
@json_option
@html_option
@jobs_option
def command(
    seconds: float,
    seed: int,
    ops: tuple[str, ...],
    folder: Path,
    toolchain: str | None,
    as_json: bool,
    html: Path | None,
    jobs: int,
    **values: Any,
) -> None:
    """Run random programs, and write a reduced reproducer to DIR for each cause of failure.

    Run it again with the same DIR to go on. The exit status is 1 if DIR holds a new bug.
    """
    given, deadline = Given(values), time.monotonic() + seconds
    check_writable(html)
    with given.open(toolchain) as llvm:
        from mlir_harness.fuzzing.breeding import Aim
        from mlir_harness.fuzzing.campaign import Campaign
        from mlir_harness.fuzzing.findings import Findings
        from mlir_harness.fuzzing.growth import ops_named

        passes = None if given.passes is None else given.request.options.passes
        aim = Aim(ops_named(" ".join(ops).replace(",", " ").split()), passes)
        ledger = given.ledger(llvm)
        click.echo(f"Testing {llvm}, with --seed {seed}", err=as_json)
        hunt = _Hunt(Campaign(seed, aim, Findings(folder), deadline, toolchain), as_json)
        with hunt.campaign.findings.opened():
            try:
                hunt.run(ledger, jobs, given)
            finally:
                hunt.conclude(html)
    sys.exit(1 if hunt.new else 0 if hunt.totals.executed else NOTHING_RAN)


class _Hunt:
    def __init__(self, campaign: "Campaign", as_json: bool) -> None:
        self.campaign, self._as_json = campaign, as_json
        self.totals = Results()
        self._shown: dict[str, Found] = {}

    @property
    def new(self) -> int:
        return sum(found.known_bug is None for found in self._shown.values())

    def run(self, ledger: "Ledger", jobs: int, given: Given) -> None:
        from mlir_harness.commands.progress import progress_bar

        campaign, start = self.campaign, time.monotonic()
        title = campaign.title(ledger)
        done, stored = campaign.findings.rounds_done(title), campaign.findings.totals()
        later = itertools.takewhile(lambda _: not campaign.is_over, itertools.count(done + 1))
        numbers, work = (
            itertools.chain([done], later),
            functools.partial(campaign.round, first=done),
        )
        save_json(vars(stored), campaign.findings.folder / RESULTS)
        self._show(campaign.findings.all())
        with progress_bar(campaign.deadline - start) as show:
            show(0, self._status)
            is_unbroken = True
            for tally in given.spread(work, numbers, jobs, ledger, campaign.toolchain):
                self.totals.merge(tally.totals)
                stored.merge(tally.totals)
                save_json(vars(stored), campaign.findings.folder / RESULTS)
                self._show(tally.found)
                if is_unbroken := is_unbroken and tally.is_whole:
                    campaign.findings.record(title, done := done + 1)
                show(time.monotonic() - start, self._status)

    def conclude(self, html: Path | None) -> None:
        """A round that was cut short may have stored findings too."""
        self._show(self.campaign.findings.all())
        click.echo(self._status, err=self._as_json)
        if html:
            save_page(self.campaign.findings.shown_in(self.campaign.findings.totals()), html)

    @property
    def _status(self) -> str:
        programs, executed = self.totals.verdicts.total(), self.totals.executed
        return (
            f"{programs} programs, {executed / max(programs, 1):.1%} executed. "
            f"Findings: {self.new} new, {len(self._shown) - self.new} known"
        )

    def _show(self, findings: "list[Found]") -> None:
        from mlir_harness.judging.wording import printable

        for found in (one for one in findings if one.name not in self._shown):
            self._shown[found.name] = found
            file = str(self.campaign.findings.program_of(found))
            keys = ("passes", "opt_level", "verdict", "known_bug")
            as_json = json.dumps({"file": file} | {key: getattr(found, key) for key in keys})
            words = f"{'known' if found.known_bug else 'NEW'}: {found.cause}\n  {file}"
            click.echo(as_json if self._as_json else printable(words))
