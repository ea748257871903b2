"""`mlir-harness check`."""

import json
import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.options import (
    Given,
    check_options,
    jobs_option,
    json_option,
    toolchain_option,
)

if TYPE_CHECKING:
    from mlir_harness.checking.functions import Checked
    from mlir_harness.known.ledger import Ledger

NOTHING_RAN = 125


@click.command("check")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@check_options
@toolchain_option
@json_option
@jobs_option
def command(
    files: tuple[str, ...], toolchain: str | None, as_json: bool, jobs: int, **values: Any
) -> None:
    """Run each function in some MLIR files, and say whether the compiler gets it right.

    A FILE of - is standard input. NAME.inputs.npz and NAME.expected.npz beside NAME.mlir are
    used. The exit status is 1 for a compiler fault, else 2 for invalid input, else 0 if anything
    passed, else 125.
    """
    given = Given(values)
    # The worker starts first, so that its imports and ours overlap.
    with given.open(toolchain) as llvm:
        from mlir_harness.checking.files import shares_of
        from mlir_harness.checking.functions import check_files, read_files
        from mlir_harness.commands.jobs import in_order
        from mlir_harness.judging.verdict import FAULTS

        ledger, request = given.ledger(llvm), given.request
        click.echo(f"Testing {llvm}", err=as_json)

        def work(ledger: "Ledger", names: list[str]) -> list[tuple[str, bool, str]]:
            return [
                (
                    one.verdict.kind,
                    one.generated,
                    _json(one, ledger) if as_json else _text(one, ledger, given, toolchain),
                )
                for one in check_files(read_files(names, request), request, ledger)
            ]

        kinds: Counter[str] = Counter()
        generated = False
        shares = shares_of(files)
        jobs = min(jobs, len(shares))
        for share in in_order(work, shares, jobs, ledger, given.reopener(toolchain)):
            kinds.update(kind for kind, _, _ in share)
            generated |= any(made_up for _, made_up, _ in share)
            click.echo("\n".join(shown for _, _, shown in share))
    counts = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    seed = f". Inputs were generated from --seed {request.seed}." if generated else ""
    click.echo(counts + seed, err=as_json)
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


def _text(checked: "Checked", ledger: "Ledger", given: Given, toolchain: str | None) -> str:
    from mlir_harness.judging.wording import details, explained, next_steps, printable

    verdict, name = checked.verdict, checked.function
    place = checked.file + (f" @{name}" if name else "")
    if not verdict.faults:
        return printable(f"{place}: {verdict.kind}: {details(verdict)}".replace("\n", "\n  "))
    lines = [f"{place}: {explained(verdict, ledger.toolchain.identity)}", *ledger.notes(verdict)]
    only = ["--function", name] if name and name != "main" else []
    lines += next_steps([checked.file, *only, *given.words()], toolchain)
    return printable("\n".join(lines))
