"""Runs the whole suite on each release, and holds the known bugs' releases against their witnesses.

Usage: python -m tools.ladder [TOOLCHAIN...]
"""

import subprocess
import sys
import time
from pathlib import Path

from mlir_harness.commands.run import command_line
from mlir_harness.known.ledger import Ledger
from mlir_harness.reports.files import PAGE, load_results
from mlir_harness.reports.results import FAILED
from mlir_harness.supply.locate import open_toolchain
from tools.doc_tables import RELEASES

REPORTS = Path("build", "ladder")


def problems_on(name: str) -> list[str]:
    start, folder = time.monotonic(), REPORTS / name
    arguments = ["ci", "-o", folder, "--toolchain", name, "--cases=--tb=no"]
    run = subprocess.run(command_line(*arguments), capture_output=True, text=True)
    if run.returncode not in (0, 1):
        return [f"{name}: exit status {run.returncode}: {run.stderr or run.stdout[-2000:]}"]
    results = load_results(folder)
    share = results.executed / results.verdicts.total()
    print(f"{name}: {results.totals} ({share:.1%}, {time.monotonic() - start:.0f} s)", flush=True)
    failed = results.of_state(FAILED)
    problems = [f"{one.count} x {one.cause['title']}: {one.names[0]}" for one in failed]
    problems += [f"exit status 1; see {folder / PAGE}"] * run.returncode
    with open_toolchain(name) as toolchain:
        major, ledger = toolchain.identity.major, Ledger(toolchain)
        # Before a bug's first release, an older bug may fail its witness in the same way.
        for bug in (bug for bug in ledger.bugs.values() if min(bug.releases) <= major):
            status = ledger.status(bug)
            if status != "untestable" and (status == "present") != (major in bug.releases):
                problems.append(f"{bug.name} is {status}, but its releases are {bug.releases}")
    least = 0.95 if major >= 19 else 0.8
    return problems + [f"less than {least:.0%} was executed"] * (share < least)


def main() -> int:
    failed = False
    for name in sys.argv[1:] or [*map(str, RELEASES), "19-bindings"]:
        for problem in problems_on(name):
            failed = True
            print(f"  {problem}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
