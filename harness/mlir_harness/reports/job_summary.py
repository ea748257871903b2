"""Results in Markdown, for the summary page of a GitHub job."""

import os
import re
from collections.abc import Sequence

from mlir_harness.reports.results import FAILED, KNOWN, Group, Results

# GitHub drops a summary of over 1 MiB.
_MOST_ROWS = 50
_LONGEST_TEXT = 300


def add_to_job_summary(results: Results, notes: Sequence[str] = ()) -> None:
    """Does nothing outside GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8", errors="replace") as file:  # noqa: PTH123
            file.write(_markdown(results, notes))


def _markdown(results: Results, notes: Sequence[str]) -> str:
    unrecorded = [name for name, is_recorded in results.fixed.items() if not is_recorded]
    fixed = [f"Now fixed: {', '.join(unrecorded)}"] * bool(unrecorded)
    lines = (*results.toolchains, results.totals, *results.problems, *fixed)
    parts = ["## mlir-harness", *map(_text, lines)]
    parts += _table("New failures", results.of_state(FAILED))
    # An indented block is shown as it is, whatever it holds.
    parts += ["Bisection:\n\n" + "\n".join(f"    {line}" for line in n.splitlines()) for n in notes]
    parts += _table("Known bugs", results.of_state(KNOWN))
    return "\n\n".join(parts) + "\n\n"


def _table(title: str, groups: Sequence[Group]) -> list[str]:
    rows = (
        f"| {group.count} | {_text(group.cause['title'])} | {_text(group.names[0])} |"
        for group in groups[:_MOST_ROWS]
    )
    table = "\n".join(["| Cases | Cause | First case |", "|--:|---|---|", *rows])
    more = [f"And {len(groups) - _MOST_ROWS} more."] * (len(groups) > _MOST_ROWS)
    return [f"### {title}", table, *more] if groups else []


def _text(words: str) -> str:
    """In CommonMark, a backslash makes any ASCII punctuation plain."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(words[:_LONGEST_TEXT].split()))
