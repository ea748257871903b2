"""What differs between two runs of the same cases."""

from collections import defaultdict
from collections.abc import Iterator

from mlir_harness.reports.results import UNSUPPORTED, Results

BROKE = "broke"
HEADINGS = {
    BROKE: "Broke",
    "fixed": "Fixed",
    "unsupported": "Became unsupported",
    "supported": "No longer unsupported",
    "uncovered": "Fails, and could not be executed before",
    "hidden": "Failed before, and cannot be executed now",
}

Changes = dict[str, dict[str, list[str]]]
"""The names of cases, by kind of change and then by cause."""


def changes(old: Results, new: Results) -> Changes:
    found: Changes = {kind: defaultdict(list) for kind in HEADINGS}
    for name in (name for name in new.cases if name in old.cases):
        for kind, cause in _of_case(name, old, new):
            found[kind][cause].append(name)
    return {
        kind: dict(sorted(causes.items(), key=lambda pair: (-len(pair[1]), pair[0])))
        for kind, causes in found.items()
    }


def _of_case(name: str, old: Results, new: Results) -> Iterator[tuple[str, str]]:
    """One fault can hide another, so only a case that ran is known to have been free of it."""
    (ran_before, before), (runs_now, now) = old.cases[name], new.cases[name]
    for cause in (cause for cause in now if cause not in before):
        is_refusal = new.groups[cause].cause["state"] == UNSUPPORTED
        if not is_refusal:
            yield BROKE if ran_before else "uncovered", cause
        elif not _is_unsupported(before, old):
            yield "unsupported", cause
    for cause in (cause for cause in before if cause not in now):
        is_refusal = old.groups[cause].cause["state"] == UNSUPPORTED
        if not is_refusal:
            yield "fixed" if runs_now else "hidden", cause
        elif not _is_unsupported(now, new):
            yield "supported", cause


def _is_unsupported(causes: list[str], results: Results) -> bool:
    return bool(causes) and results.groups[causes[0]].cause["state"] == UNSUPPORTED
