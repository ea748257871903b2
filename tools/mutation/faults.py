"""The faults, each a change to one line of printed IR."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

_VALUE = r"%[\w#.-]+"


def _both_ways(*pairs: str) -> list[tuple[str, str]]:
    words = [tuple(pair.split()) for pair in pairs]
    return [(one, other) for one, other in words] + [(other, one) for one, other in words]


_WORDS = {
    "signedness": _both_ways(
        *(
            f"arith.{op}si arith.{op}ui"
            for op in ("ext", "div", "rem", "shr", "max", "min", "fpto")
        ),
        "arith.sitofp arith.uitofp",
        *(f"s{order}, u{order}," for order in ("lt", "le", "gt", "ge")),
    ),
    "predicate": [
        *_both_ways(*(f"{sign}{way}t, {sign}{way}e," for sign in "suo" for way in "lg"), "eq, ne,"),
        *[("oeq,", "ueq,"), ("ogt,", "ugt,"), ("oge,", "uge,"), ("uno,", "ord,")],
    ],
    "rounding": [
        *_both_ways("math.floor math.ceil", "SINGLE_ROUND} DOUBLE_ROUND}"),
        *[("math.roundeven", "math.round"), ("math.roundeven", "math.trunc")],
        ("arith.floordivsi", "arith.divsi"),
    ],
    "min for max": _both_ways(
        *(f"arith.min{kind} arith.max{kind}" for kind in ("si", "ui", "imumf", "numf"))
    ),
    "operator": _both_ways(
        "arith.addi arith.subi",
        "arith.addf arith.subf",
        "arith.andi arith.ori",
        "math.sin math.cos",
    ),
}
_ORDERED = r"arith\.(?:sub[if]|\w*div\w+|rem\w+|sh\w+|cmp[if] [suo][lg][te],)|math\.powf"
_PATTERNS = (
    ("swapped operands", rf"((?:{_ORDERED}) )({_VALUE}), ({_VALUE})", r"\1\3, \2"),
    ("swapped operands", rf"(arith\.select {_VALUE}, )({_VALUE}), ({_VALUE})", r"\1\3, \2"),
    (
        "dropped fill",
        rf"linalg\.fill .* outs\(({_VALUE}) : (.*)\) -> .*",
        r"tensor.cast \1 : \2 to \2",
    ),
    (
        "dropped slice",
        rf"tensor\.insert_slice \S+ into ({_VALUE})\[.* into (.*)",
        r"tensor.cast \1 : \2 to \2",
    ),
    (
        "dropped encoding",
        rf'({_VALUE}) = (tensor\.(?:collapse|expand)_shape .* into )(tensor<[^,]*)(, "\w+")>',
        r"\1_bare = \2\3>\n    \1 = tensor.cast \1_bare : \3> to \3\4>",
    ),
)


@dataclass(frozen=True, order=True)
class Fault:
    family: str
    change: str
    site: str
    """The line, without the names and sizes that differ from one program to the next."""
    occurrence: int

    def __str__(self) -> str:
        return f"{self.family}: {self.change} in `{self.site}` #{self.occurrence}"


def mutants_of(module: str) -> dict[Fault, str]:
    lines = module.splitlines()
    constants = set(re.findall(rf"({_VALUE}) = arith\.constant", module))
    uses = Counter(re.findall(_VALUE, module))
    definitions = Counter(re.findall(rf"({_VALUE}) = ", module))
    seen: Counter[str] = Counter()
    mutants = {}
    for number, line in enumerate(lines):
        site = _site(line)
        defined = re.match(rf"\s*({_VALUE}) = ", line)
        if defined and uses[defined[1]] == definitions[defined[1]]:
            continue  # Lowerings leave many values that nothing uses.
        if defined and "arith.constant" in line:
            site += f" for {_first_user(defined[1], lines[number + 1 :])}"
        seen[site] += 1
        for family, change, changed in _changes(line, constants):
            if changed != line:
                text = "\n".join([*lines[:number], changed, *lines[number + 1 :], ""])
                mutants[Fault(family, change, site, seen[site])] = text
    return mutants


def _first_user(value: str, lines: list[str]) -> str:
    """Constants are many and alike, so they are told apart by the op that they are for."""
    uses = (line for line in lines if value in re.findall(_VALUE, line))
    name = re.search(r"\b[a-z]+\.\w+|return", next(uses, ""))
    return name[0] if name else "nothing"


def _site(line: str) -> str:
    text = re.sub(rf"^\s*{_VALUE} = |{_VALUE},? ?|\[[^]]*\]+ ?|\]", "", line)
    text = re.sub(r"(?<=constant )\S+ (?=:)|(?<=<)(?:[\d?]+x)+|, \"\w+\"", "", text)
    return " ".join(text.split())


def _changes(line: str, constants: set[str]) -> Iterator[tuple[str, str, str]]:
    for family, pairs in _WORDS.items():
        for old, new in pairs:
            if f" {old} " in line:
                yield (
                    family,
                    f"{old} -> {new}".replace(",", ""),
                    line.replace(f" {old} ", f" {new} "),
                )
    for family, pattern, replacement in _PATTERNS:
        yield family, "here", re.sub(pattern, replacement, line)
    if clamp := re.search(rf"(arith\.m(?:in|ax)\w+ )({_VALUE}), ({_VALUE})", line):
        free = [name for name in clamp.groups()[1:] if name not in constants]
        if len(free) == 1:
            yield "dropped clamp", "here", line.replace(clamp[0], f"{clamp[1]}{free[0]}, {free[0]}")
    if number := re.search(r"(?<=arith\.constant )-?\d[\d.e+-]*(?= : [ifb])", line):
        for step in (1, -1):
            moved = f"{float(number[0]) + step:.9e}" if "." in number[0] else int(number[0]) + step
            yield (
                "off by one",
                f"{step:+}",
                f"{line[: number.start()]}{moved}{line[number.end() :]}",
            )
    if offset := re.search(r"(?<=_slice ).*?\[(\d+)", line):
        yield (
            "off by one",
            "offset",
            f"{line[: offset.start(1)]}{int(offset[1]) + 1}{line[offset.end(1) :]}",
        )
