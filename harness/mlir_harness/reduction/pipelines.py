"""Pass pipelines as flat lists, so that single passes can be taken out."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|[{}(),]|[^{}(),'"]+""")


@dataclass(frozen=True)
class Pass:
    anchors: tuple[str, ...]
    """The ops that it is nested under, such as `func.func`."""
    text: str

    @property
    def name(self) -> str:
        return self.text.partition("{")[0].strip()


def split(pipeline: str) -> list[Pass]:
    return list(_passes(pipeline))


def _passes(pipeline: str) -> Iterator[Pass]:
    anchors: list[str] = []
    text, braces = "", 0
    for token in [*_TOKEN.findall(pipeline), ","]:
        if braces or token not in "(),":
            braces += (token == "{") - (token == "}")
            text += token
            continue
        if token == "(":
            anchors.append(text.strip())
        elif text.strip():
            yield Pass(tuple(anchors), " ".join(text.split()))
        if token == ")":
            anchors.pop()
        text = ""


def join(passes: Sequence[Pass]) -> str:
    parts = []
    for anchors, group in itertools.groupby(passes, lambda one: one.anchors):
        inner = ",".join(one.text for one in group)
        parts.append("".join(f"{anchor}(" for anchor in anchors) + inner + ")" * len(anchors))
    return ",".join(parts)
