"""A run's verdicts, added up. All of it is plain data, which xdist can send and JSON can hold."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TypedDict

EXAMPLES = 3
"""How many failures of each cause keep their evidence."""
_NAMES = 50

FAILED, KNOWN, UNSUPPORTED, PASSED = STATES = ("failed", "known bug", "unsupported", "pass")


class HeatMaps(TypedDict):
    """Each row of a map is a string, with one letter for the colour of each cell."""

    caption: str
    scale: str
    expected: list[str]
    actual: list[str]
    difference: list[str]


class Example(TypedDict):
    name: str
    detail: str
    passes: str
    ir: str
    commands: list[str]
    maps: HeatMaps | None


class Cause(TypedDict):
    state: str
    title: str
    """A known bug's name, a failure in a few words, or the reason why nothing ran."""
    about: str
    link: str


class Record(TypedDict):
    """One program."""

    name: str
    toolchain: str
    verdict: str
    executed: bool
    causes: list[Cause]
    """The one that decides the verdict comes first."""
    cells: list[str]
    """Each op with its data type, as in `tosa.add f32`."""
    example: Example | None
    fixed: dict[str, bool]
    """The bug whose witness this is, if that is gone, and whether its entry says so."""


@dataclass
class Group:
    cause: Cause
    count: int = 0
    names: list[str] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)

    def extend(self, count: int, names: list[str], examples: list[Example]) -> None:
        self.count += count
        self.names = (self.names + names)[:_NAMES]
        self.examples = (self.examples + examples)[:EXAMPLES]


@dataclass
class Results:
    toolchains: list[str] = field(default_factory=list)
    verdicts: Counter[str] = field(default_factory=Counter)
    executed: int = 0
    grid: Counter[str] = field(default_factory=Counter)
    """By op, type and state, as in `tosa.add f32 pass`."""
    groups: dict[str, Group] = field(default_factory=dict)
    fixed: dict[str, bool] = field(default_factory=dict)
    cases: dict[str, tuple[bool, list[str]]] = field(default_factory=dict)
    """For comparing runs: whether each was executed, and the titles of its causes."""
    shards: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why the run is not whole."""

    def add(self, record: Record) -> None:
        self.count(record)
        self.group(record)

    def count(self, record: Record) -> None:
        state = record["causes"][0]["state"] if record["causes"] else PASSED
        self.toolchains += {record["toolchain"]}.difference(self.toolchains, [""])
        self.verdicts[KNOWN if state == KNOWN else record["verdict"]] += 1
        self.executed += record["executed"]
        self.grid.update(f"{cell} {state}" for cell in record["cells"])
        self.fixed |= record["fixed"]

    def group(self, record: Record) -> None:
        examples = [record["example"]] if record["example"] else []
        for cause in record["causes"]:
            group = self.groups.setdefault(cause["title"], Group(cause))
            group.extend(1, [record["name"]], examples)
            examples = []

    def remember(self, record: Record) -> None:
        titles = [cause["title"] for cause in record["causes"]]
        self.cases[record["name"]] = record["executed"], titles

    def merge(self, other: "Results") -> None:
        self.toolchains = list(dict.fromkeys(self.toolchains + other.toolchains))
        self.verdicts += other.verdicts
        self.executed += other.executed
        self.grid += other.grid
        self.fixed |= other.fixed
        self.cases |= other.cases
        self.shards += other.shards
        self.problems += other.problems
        for title, theirs in other.groups.items():
            ours = self.groups.setdefault(title, Group(theirs.cause))
            ours.extend(theirs.count, theirs.names, theirs.examples)

    def of_state(self, state: str) -> list[Group]:
        """The commonest first."""
        groups = (group for group in self.groups.values() if group.cause["state"] == state)
        return sorted(groups, key=lambda group: (-group.count, group.cause["title"]))

    @property
    def totals(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.verdicts.most_common())
        return f"{self.verdicts.total()} programs, {self.executed} executed: {counts or 'none'}"
