"""Runs the whole suite on each release, and holds the known bugs' releases against their witnesses.

Usage: python -m tools.ladder [TOOLCHAIN...]
"""

import re
import subprocess
import sys
import time

from mlir_harness.known.ledger import Ledger
from mlir_harness.supply.locate import open_toolchain
from tools.doc_tables import RELEASES

HARNESS = [sys.executable, "-m", "mlir_harness"]


def problems_on(name: str) -> list[str]:
    subprocess.run([*HARNESS, "toolchains", "install", name], check=True, stdout=subprocess.DEVNULL)
    start = time.monotonic()
    arguments = ["run", "-q", "-n", "auto", "--tb=no", "--toolchain", name]
    run = subprocess.run([*HARNESS, *arguments], capture_output=True, text=True)
    totals = re.search(r"^(\d+) programs, (\d+) executed.*", run.stdout, re.MULTILINE)
    if totals is None:
        return [f"no summary: {run.stderr}"]
    share = int(totals[2]) / int(totals[1])
    print(f"{name}: {totals[0]} ({share:.1%}, {time.monotonic() - start:.0f} s)", flush=True)
    problems = re.findall(r"^(?:FAILED|ERROR) .*", run.stdout, re.MULTILINE)[:20]
    problems += [f"exit status {run.returncode}"] * (run.returncode != 0)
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
