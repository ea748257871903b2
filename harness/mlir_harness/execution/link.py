"""Joins many programs into one module, so that they share one lowering and one JIT."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlir_harness.execution import driver
from mlir_harness.execution.lowering import HALF_BUFFERIZED, standard_lowering
from mlir_harness.execution.signature import Signature
from mlir_harness.ir.printed import SYMBOL, Definition, Printed
from mlir_harness.toolchains.base import Executable, Toolchain
from mlir_reference.dtypes import Array

_BYTES_PER_TIMEOUT = 1 << 20
_OWN_ATTRIBUTES = "linkage|passthrough|inline|bareptr"


@dataclass(frozen=True, eq=False)
class Unit:
    """A function that is ready to be lowered and called."""

    module: Printed
    """The function comes first, followed by only what it needs."""
    signature: Signature
    inputs: Sequence[Array]

    @property
    def can_share(self) -> bool:
        module = self.module
        external = any(part.is_external for part in module.definitions)
        # Its way of bufferizing would hide faults of the usual one in the others.
        half = any(re.search(HALF_BUFFERIZED, part.text) for part in module.definitions)
        return not (module.aliases or module.resources or external or half)

    @property
    def has_state(self) -> bool:
        """With a mutable global, a second call may rightly give another result."""
        headers = (part.header for part in self.module.definitions[1:])
        return any(re.match(r"  [\w.]+global (?!.*constant)", header) for header in headers)

    @property
    def bare(self) -> "Unit":
        """Called in the way that is quickest to compile, where that can be done."""
        function, *others = self.module.definitions
        if any(part.is_function for part in others) or re.search(_OWN_ATTRIBUTES, function.header):
            return self
        return replace(self, signature=self.signature.bare(function) or self.signature)

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        text = sum(len(part.text) for part in self.module.definitions)
        return text + sum(array.nbytes for array in self.inputs)


def link(
    units: Sequence[Unit], opt_level: int, toolchain: Toolchain, shortcuts: bool
) -> Executable:
    pointers = driver.Pointers.of(toolchain)
    parts: list[str] = []
    external: dict[str | None, str] = {}
    thunks: dict[driver.Thunk, str] = {}
    table: list[str] = []
    compiled: dict[tuple[Definition, ...], str] = {}
    for number, unit in enumerate(units):
        definitions = unit.module.definitions
        # One function may come with several sets of inputs.
        if definitions not in compiled or unit.has_state:
            own = [part for part in definitions if not part.is_external]
            names = {part.symbol: f"unit{number}_{index}" for index, part in enumerate(own)}
            texts = (_internal(part, opt_level, unit.signature.is_bare) for part in own)
            parts += [_renamed(text, names) for text in texts]
            external |= {part.symbol: part.text for part in definitions if part.is_external}
            compiled[definitions] = names[own[0].symbol]
        thunk = thunks.setdefault(driver.thunk_for(unit.signature), f"harness_thunk{len(thunks)}")
        table += [thunk, compiled[definitions]]
    parts += [text for name, text in external.items() if name not in driver.runtime_symbols()]
    parts += [
        f"llvm.func internal @{name}{driver.thunk_body(thunk, pointers)}"
        for thunk, name in thunks.items()
    ]
    body = "\n".join([*parts, driver.runtime(pointers)])
    first = units[0].module
    needs = [*(f"{name}()" for name in dict.fromkeys(table)), "harness_serve(i64)"]
    return Executable(
        f"{first.aliases}module {{\n{body}\n}}\n{first.resources}",
        standard_lowering(toolchain, body, shortcuts),
        driver.entry(table),
        [f"llvm.func @{need}\n" for need in needs],
        opt_level,
        # Unoptimised loops over a large model are slow without being stuck.
        1 + max(unit.size for unit in units) // _BYTES_PER_TIMEOUT,
        shortcuts,
    )


def _renamed(text: str, names: dict[str | None, str]) -> str:
    return SYMBOL.sub(lambda found: f"@{names.get(found[1], found[1])}", text)


def _internal(part: Definition, opt_level: int, is_bare: bool) -> str:
    """Internal linkage spares the engine a wrapper. Without `optnone`, code generation runs at
    its default level whatever the engine is told. Releases differ in which name they pass on."""
    header = part.header
    if not header.startswith("  func.func"):
        return part.text
    # The shortcuts give out-parameters to private functions only.
    header = re.sub(r"^  func\.func [a-z ]*", "  func.func " + "private " * is_bare, header)
    added = "llvm.linkage = #llvm.linkage<internal>" + ", llvm.bareptr" * is_bare
    if opt_level == 0:
        flags = '["noinline", "optnone"]'
        added += f", passthrough = {flags}, llvm.passthrough = {flags}"
    if re.search(_OWN_ATTRIBUTES, header):
        changed = header
    elif " attributes {" in header:
        changed = header.replace(" attributes {", f" attributes {{{added}, ", 1)
    else:
        changed = f"{header[:-1]}attributes {{{added}}} {{"
    return changed + part.text[len(part.header) :]
