"""Writes the pages of the docs that are made from data."""

from collections.abc import Sequence
from pathlib import Path

from mlir_harness.known.entries import KnownBug, Refusal, read_bugs, read_refusals
from mlir_harness.ops.table import OPERATIONS
from mlir_harness.program.op import Op
from mlir_harness.toolchains.identity import Identity

RELEASES = (16, 17, 19, 20, 21, 22, 24)
DOCS = Path(__file__).parents[1] / "docs"


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def _bug_row(bug: KnownBug) -> list[str]:
    verdicts = dict.fromkeys(kind for one in bug.conditions for kind in one.verdicts)
    name = f"[{bug.name}]({bug.link})" if bug.link else bug.name
    marks = ["●" * (release in bug.releases) for release in RELEASES]
    return [f"{name}<br>{bug.title}", ", ".join(verdicts), *marks]


def bug_table() -> str:
    bugs = sorted(read_bugs(), key=lambda bug: (-max(bug.releases), bug.name))
    present = sum(RELEASES[-1] in bug.releases for bug in bugs)
    return f"""# LLVM's known bugs

`make docs` writes this page from [the entries](known-bugs.md). Of these {len(bugs)} bugs, \
{present} are in the bundled LLVM, 24. A mark means that the bug was seen on that release. \
A name is a link where an upstream report is known. The causes in the entries were read from \
the source of 16, 19 or 22, or inferred from the IR, so confirm one before you file it.

{_table([["Bug", "Verdict", *map(str, RELEASES)], *map(_bug_row, bugs)])}
"""


def _types(op: Op) -> str:
    results: dict[str, list[str]] = {}
    for data, result in op.types:
        results.setdefault("" if data is result else f" → {result}", []).append(data.name)
    return "; ".join(", ".join(names) + arrow for arrow, names in results.items()) or "any"


def _op_row(op: Op, refusals: Sequence[Refusal]) -> list[str]:
    def notes(release: int) -> str:
        llvm = Identity(f"{release}.1.99")
        return ", ".join(
            str(number)
            for number, one in enumerate(refusals, 1)
            if op.name in one.condition.ops
            and (one.condition.before is None or llvm.predates(one.condition.before))
        )

    return [f"`{op.name}`", _types(op), *(notes(release) or "✓" for release in RELEASES)]


def op_table() -> str:
    refusals = [one for one in read_refusals() if one.condition.ops]
    rows = (_op_row(op, refusals) for op in sorted(OPERATIONS, key=lambda op: op.name))
    reasons = "\n".join(f"{number}. {one.reason}" for number, one in enumerate(refusals, 1))
    return f"""# Ops

`make docs` writes this page from the op table and [the refusals](known-bugs.md#refusals). \
A number names a refusal of the op, or of some form of it, in that release. \
Those cases are `unsupported`. A tick means that there is none, though there may be \
[bugs](bug-table.md).

{_table([["Op", "Types", *map(str, RELEASES)], *rows])}

{reasons}
"""


PAGES = {"bug-table.md": bug_table, "ops.md": op_table}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
