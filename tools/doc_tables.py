"""Writes the pages of the docs that are made from data."""

from collections.abc import Sequence
from pathlib import Path

from mlir_harness.known.entries import KnownBug, read_bugs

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
A name is a link where an upstream report is known.

{_table([["Bug", "Verdict", *map(str, RELEASES)], *map(_bug_row, bugs)])}
"""


PAGES = {"bug-table.md": bug_table}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
