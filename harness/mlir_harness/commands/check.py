"""`mlir-harness check`."""

import functools
import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.given import Given
from mlir_harness.commands.options import (
    check_options,
    html_option,
    jobs_option,
    json_option,
    toolchain_option,
)
from mlir_harness.reports.files import check_writable, save_page
from mlir_harness.reports.results import Results

if TYPE_CHECKING:
    from mlir_harness.checking.functions import Checked
    from mlir_harness.known.ledger import Ledger

NOTHING_RAN = 125


@dataclass
class _Share:
    lines: list[str] = field(default_factory=list)
    kinds: Counter[str] = field(default_factory=Counter)
    generated: bool = False
    results: Results = field(default_factory=Results)


@click.command("check")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@check_options
@toolchain_option
@json_option
@html_option
@jobs_option
def command(
    files: tuple[str, ...],
    toolchain: str | None,
    as_json: bool,
    html: Path | None,
    jobs: int,
    **values: Any,
) -> None:
    """Run each function in some MLIR files, and say whether the compiler gets it right.

    A FILE of - is standard input. NAME.inputs.npz and NAME.expected.npz beside NAME.mlir are
    used. The exit status is 1 for a compiler fault, else 2 for invalid input, else 0 if anything
    passed, else 125.
    """
    given = Given(values)
    check_writable(html)
    # The worker starts first, so that its imports and ours overlap.
    with given.open(toolchain) as llvm:
        from mlir_harness.checking.files import shares_of
        from mlir_harness.checking.functions import check_files, read_files
        from mlir_harness.judging.verdict import FAULTS
        from mlir_harness.reports.recording import Recorder

        ledger, request = given.ledger(llvm), given.request
        click.echo(f"Testing {llvm}", err=as_json)

        def work(ledger: "Ledger", names: list[str]) -> _Share:
            share, recorder = _Share(), Recorder(ledger, is_for_a_page=True)
            for one in check_files(read_files(names, request), request, ledger):
                commands = functools.partial(_commands, one, given, toolchain)
                share.kinds[one.verdict.kind] += 1
                share.generated |= one.generated
                share.lines.append(_json(one, ledger) if as_json else _text(one, ledger, commands))
                if html:
                    share.results.add(recorder.record(one.place, one.verdict, commands))
            return share

        whole, shares = _Share(), shares_of(files)
        jobs = min(jobs, len(shares))
        for share in given.spread(work, shares, jobs, ledger, toolchain):
            click.echo("\n".join(share.lines))
            whole.kinds += share.kinds
            whole.generated |= share.generated
            whole.results.merge(share.results)
    kinds = whole.kinds
    counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    seed = f". Inputs were generated from --seed {request.seed}." if whole.generated else ""
    click.echo(counts + seed, err=as_json)
    if html:
        save_page(whole.results, html)
    if kinds.keys() & set(FAULTS):
        sys.exit(1)
    sys.exit(2 if kinds["invalid-input"] else 0 if kinds["pass"] else NOTHING_RAN)


def _json(checked: "Checked", ledger: "Ledger") -> str:
    from mlir_harness.judging.wording import details

    verdict = checked.verdict
    return json.dumps(
        {
            "file": checked.file,
            "function": checked.function,
            "toolchain": str(ledger.toolchain.identity),
            "verdict": verdict.kind,
            "oracle": verdict.oracle,
            "known_bug": verdict.known_bug,
            "detail": details(verdict),
        }
    )


def _text(checked: "Checked", ledger: "Ledger", commands: Callable[[], list[str]]) -> str:
    from mlir_harness.judging.wording import details, explained, next_steps, printable

    verdict, place = checked.verdict, checked.place
    if not verdict.faults:
        return printable(f"{place}: {verdict.kind}: {details(verdict)}".replace("\n", "\n  "))
    lines = [f"{place}: {explained(verdict, ledger.toolchain.identity)}", *ledger.notes(verdict)]
    return printable("\n".join(lines + next_steps(commands())))


def _commands(checked: "Checked", given: Given, toolchain: str | None) -> list[str]:
    from mlir_harness.judging.wording import next_commands

    name = checked.function
    only = ["--function", name] if name and name != "main" else []
    return next_commands([checked.file, *only, *given.words()], toolchain)
