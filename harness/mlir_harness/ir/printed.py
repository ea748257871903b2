"""A module as a toolchain prints it, taken apart at its top level.

The printer's layout is regular, so symbols can be found and renamed without parsing. That keeps
batching cheap, and it works for dialects that the bundled bindings do not have.
"""

import re
from dataclasses import dataclass
from functools import cached_property

SYMBOL = re.compile(r'@([\w$.-]+|"(?:[^"\\\n]|\\.)*")')

_MODULE = re.compile(r"^module\b.*\{\n", re.MULTILINE)
_TOP_LEVEL_OP = re.compile(r"\n(?=  [^ }^])")
_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_NESTED = r'(?:"(?:[^"\\]|\\.)*"|->|[^<>"]|<{}>)*+'
_ENCODING = re.compile(
    r"(tensor<[^<>,]*), (?!#sparse)"
    + _NESTED.format(_NESTED.format(_NESTED.format(_NESTED.format("[^<>]*"))))
    + ">"
)


def has_encodings(text: str) -> bool:
    return bool(re.search(r"tensor<[^<>,]*, ", text))


def without_encodings(text: str) -> str:
    """An opaque encoding means nothing at run time. A sparse one does, so it stays."""
    return _ENCODING.sub(r"\1>", text)


def symbol_of(name: str) -> str:
    """A symbol's name as it is printed after `@`."""
    if _BARE_NAME.fullmatch(name):
        return name
    plain = (chr(b) if 32 <= b < 127 and b != 34 else f"\\{b:02X}" for b in name.encode())
    return '"{}"'.format("".join("\\\\" if part == "\\" else part for part in plain))


@dataclass(frozen=True)
class Definition:
    text: str

    @cached_property
    def header(self) -> str:
        return self.text.partition("\n")[0]

    @cached_property
    def symbol(self) -> str | None:
        found = SYMBOL.search(self.header)
        return found[1] if found else None

    @property
    def is_function(self) -> bool:
        return self.header.startswith(("  func.func ", "  llvm.func "))

    @property
    def is_external(self) -> bool:
        return self.is_function and not self.header.endswith("{")


@dataclass(frozen=True)
class Printed:
    aliases: str
    opening: str
    definitions: tuple[Definition, ...]
    resources: str

    @classmethod
    def of(cls, text: str) -> "Printed":
        opening = _MODULE.search(text)
        assert opening, f"not a printed module: {text[:200]}"
        body, _, resources = text[opening.end() - 1 :].partition("\n}")
        definitions = tuple(Definition(op) for op in _TOP_LEVEL_OP.split(body) if op)
        return cls(text[: opening.start()], opening[0], definitions, resources.strip())

    def find(self, symbol: str) -> Definition | None:
        return self._by_symbol.get(symbol)

    @cached_property
    def _by_symbol(self) -> dict[str | None, Definition]:
        return {definition.symbol: definition for definition in self.definitions}

    def needed_by(self, *symbols: str) -> "Printed":
        """Only these symbols' definitions and those that they refer to, in that order."""
        reached = dict.fromkeys(symbol for symbol in symbols if symbol in self._by_symbol)
        pending = list(reached)
        while pending:
            for symbol in SYMBOL.findall(self._by_symbol[pending.pop()].text):
                if symbol in self._by_symbol and symbol not in reached:
                    reached[symbol] = None
                    pending.append(symbol)
        definitions = tuple(self._by_symbol[symbol] for symbol in reached)
        return Printed(self.aliases, self.opening, definitions, self.resources)

    def only_function(self, symbol: str) -> "Printed":
        """Without the other functions that it has no need of. Transform scripts stay."""
        others = [part.symbol for part in self.definitions if not part.is_function and part.symbol]
        needed = self.needed_by(symbol, *others).definitions
        kept = tuple(part for part in self.definitions if part in needed or not part.is_function)
        return Printed(self.aliases, self.opening, kept, self.resources)

    def __str__(self) -> str:
        body = "".join(f"{definition.text}\n" for definition in self.definitions)
        return f"{self.aliases}{self.opening}{body}}}\n{self.resources}"
