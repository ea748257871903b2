"""`mlir-harness bisect`."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.commands.given import Given
from mlir_harness.commands.options import check_options, json_option
from mlir_harness.commands.run import command_line
from mlir_harness.errors import ToolchainError, UsageError
from mlir_harness.limits import usual_jobs

if TYPE_CHECKING:
    from mlir_harness.bisection.observation import Observation
    from mlir_harness.bisection.search import Result
    from mlir_harness.commands.targets import Target


@click.command("bisect")
@click.argument("target")
@check_options
@click.option("--toolchain", "names", metavar="T", multiple=True, help="Repeat it, oldest first.")
@click.option(
    "--checkout",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A git checkout of LLVM to bisect.",
)
@click.option("--good", metavar="COMMIT", help="With --checkout: where the target passes.")
@click.option("--bad", metavar="COMMIT", help="With --checkout: where it fails.")
@click.option(
    "--build", metavar="COMMAND", help="With --checkout: builds --toolchain, in the shell."
)
@json_option
def command(target: str, names: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Find the toolchains or the commit at which TARGET broke or was fixed.

    TARGET is a file, a pytest case id or the name of a known bug. With no --toolchain it uses the
    releases at hand. Two nightlies stand for all those between them.
    """
    from mlir_harness.bisection.report import conclusion
    from mlir_harness.commands.targets import target_named

    in_git = [values[name] for name in ("checkout", "good", "bad", "build")]
    if any(in_git) and not (all(in_git) and len(names) == 1 and target != "-"):
        raise UsageError(
            "bisecting a checkout takes --checkout, --good, --bad, --build, one --toolchain "
            "(the folder that the build fills), and a target other than standard input"
        )
    bisection = _Bisection(target_named(target, given := Given(values)), given, as_json)
    result = bisection.of_checkout(names[0]) if any(in_git) else bisection.of_list(names)
    click.echo(f"\n{conclusion(result)}", err=as_json)
    verdicts = {name: seen.verdict for name, seen in result.seen.items()}
    if as_json:
        changes = [
            {"from": one.before, "to": one.after, "kind": one.kind} for one in result.changes
        ]
        click.echo(json.dumps({"verdicts": verdicts, "changes": changes}))
    if set(verdicts.values()) <= {"unsupported", "invalid-input"}:
        sys.exit(2 if "invalid-input" in verdicts.values() else NOTHING_RAN)
    sys.exit(0 if result.is_complete else 1)


class _Bisection:
    def __init__(self, target: "Target", given: Given, as_json: bool) -> None:
        self._target, self._given, self._as_json = target, given, as_json

    def of_list(self, given: Sequence[str]) -> "Result":
        from mlir_harness.bisection.journal import Journal
        from mlir_harness.bisection.search import MOST_TO_TRY_ALL, binary_search, try_all
        from mlir_harness.jobs import in_order
        from mlir_harness.supply.inventory import releases_at_hand
        from mlir_harness.supply.locate import check_exists
        from mlir_harness.supply.nightlies import with_those_between

        for name in given:
            check_exists(name)
        names = with_those_between(list(dict.fromkeys(given))) or releases_at_hand()
        if len(names) <= (min(len(given), MOST_TO_TRY_ALL) or MOST_TO_TRY_ALL):
            seen: dict[str, Observation] = {}
            observations = in_order(self._observed, names, min(len(names), usual_jobs()))
            for name, observation in zip(names, observations, strict=True):
                self._tell(name, seen.setdefault(name, observation))
            return try_all(names, seen.__getitem__)
        journal = Journal.of(self._target.fingerprint, self._given.words(), given)
        remembered = journal.read()

        def observe(name: str) -> "Observation":
            key = _stamped(name)
            if key in remembered:
                self._tell(name, remembered[key])
                return remembered[key]
            self._tell(name, observation := self._observed(name))
            if observation.version and name != "nightly":
                journal.add(key, observation)
            return observation

        result = binary_search(names, observe)
        journal.discard()
        return result

    def of_checkout(self, built: str) -> "Result":
        from mlir_harness.bisection.checkout import ABORT, STEP, Checkout
        from mlir_harness.bisection.journal import Journal

        values = self._given.values
        folder, build = values["checkout"].resolve(), values["build"]
        journal = Journal.of(self._target.fingerprint, self._given.words(), folder, build, built)

        def observe() -> "Observation":
            inside = folder / built
            return self._observed(str(inside) if inside.exists() else built)

        checkout = Checkout(folder, build, observe, journal, self._tell)
        if orders := os.environ.pop(STEP, None):
            self._as_json = True
            status = ABORT
            try:
                status = checkout.step(Path(orders))
            finally:
                # Git would take any other way out, such as Ctrl-C, for a verdict.
                sys.stderr.flush()
                os._exit(status)
        again = command_line(*sys.argv[1:])
        result = checkout.bisect(values["good"], values["bad"], again)
        journal.discard()
        return result

    def _observed(self, name: str) -> "Observation":
        from mlir_harness.bisection.observation import Observation
        from mlir_harness.known.ledger import Ledger

        try:
            with self._given.open(name) as toolchain:
                llvm = toolchain.identity
                return Observation.of(
                    self._target.verdicts(Ledger(toolchain, use_bugs=False)), llvm
                )
        except ToolchainError as error:
            return Observation.untestable(str(error))

    def _tell(self, name: str, observation: "Observation") -> None:
        from mlir_harness.bisection.report import row

        click.echo(row(name, observation), err=self._as_json)


def _stamped(name: str) -> str:
    """A folder may have been built again since the bisection was interrupted."""
    tool = Path(name, "bin", "mlir-opt")
    return f"{name} {tool.stat().st_mtime_ns}" if tool.exists() else name
