"""Results as one page that needs no other file."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

import jinja2

from mlir_harness.reports.results import FAILED, KNOWN, STATES, UNSUPPORTED, Results

_MOST_SHOWN = 100
"""Causes of each state whose evidence is on the page."""
_MOST_LISTED = 1000


def page_of(results: Results) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    grid: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for cell, count in sorted(results.grid.items()):
        op, dtype, state = cell.split(" ", 2)
        grid[op][dtype][state] += count
    return environment.get_template("page.html").render(
        results=results,
        failed=results.of_state(FAILED),
        known=results.of_state(KNOWN),
        unsupported=results.of_state(UNSUPPORTED),
        grid=grid,
        dtypes=sorted({dtype for row in grid.values() for dtype in row}, key=_by_kind_and_width),
        states=STATES,
        paths=_paths,
        most_shown=_MOST_SHOWN,
        most_listed=_MOST_LISTED,
    )


def _by_kind_and_width(dtype: str) -> tuple[bool, int, str]:
    digits = "".join(itertools.takewhile(str.isdigit, dtype.lstrip("bfiu")))
    return "f" in dtype, int(digits or 99), dtype


def _paths(rows: list[str]) -> Iterator[tuple[int, str]]:
    """For each colour of a heat map, its letter's code and an SVG path of its cells."""
    runs: dict[str, list[str]] = defaultdict(list)
    for y, row in enumerate(rows):
        x = 0
        for letter, cells in itertools.groupby(row):
            width = len(list(cells))
            runs[letter].append(f"M{x} {y}h{width}v1H{x}")
            x += width
    return ((ord(letter), "".join(parts)) for letter, parts in runs.items() if letter != " ")
