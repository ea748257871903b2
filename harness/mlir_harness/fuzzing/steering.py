"""Keeps programs clear of what is known to stop them from running."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable

from mlir_harness.known.conditions import Condition
from mlir_harness.known.entries import read_refusals
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.graph import Node, Program
from mlir_harness.subjects.subject import Options, Subject

_STILL_RUNS = {"wrong-result", "encoding-dropped", "missed-fold"}


class Steering:
    """Wrong numbers need none, since an entry excuses only its own elements."""

    def __init__(self, ledger: Ledger) -> None:
        llvm = ledger.toolchain.identity
        bugs = (bug for bug in ledger.possible if llvm.major >= min(bug.releases, default=0))
        conditions = [one for bug in bugs for one in bug.conditions]
        conditions += [refusal.condition for refusal in read_refusals()]
        self._by_op: dict[str, list[Condition]] = defaultdict(list)
        for one in conditions:
            # What an encoding trips runs again without it.
            narrow = (one.when or one.types) and "encoded" not in one.when
            applies = not one.before or llvm.predates(one.before)
            if narrow and applies and not _STILL_RUNS.issuperset(one.verdicts):
                for name in one.ops:
                    self._by_op[name].append(one)

    def under(self, options: Options) -> Callable[[Node], bool]:
        subject = Subject(Program((), ()), options)
        text = f"{options.passes} {' '.join(options.script.split())} tosa-to-linalg"

        @functools.cache
        def conditions(name: str) -> list[Condition]:
            return [one for one in self._by_op[name] if re.search(one.passes, text)]

        return lambda node: any(one.is_about(node, subject) for one in conditions(node.op.name))
