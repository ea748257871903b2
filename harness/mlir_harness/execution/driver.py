"""The IR that calls the programs of a batch: the runtime, the thunks and the entry point."""

import functools
import importlib.resources
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import Template

from mlir_harness.errors import ToolchainError
from mlir_harness.execution.signature import Signature, Slot
from mlir_harness.limits import MOST_ELEMENTS
from mlir_harness.toolchains.base import ENTRY_POINT, Toolchain

Thunk = tuple[tuple[str, ...], tuple[tuple[str, int], ...]]
"""The LLVM type of each word of a function's parameters, which is empty if it is not passed, and
the types of its results with their sizes in words."""


@dataclass(frozen=True)
class Pointers:
    """Typed pointers are what lowerings gave up to LLVM 16."""

    typed: bool

    @classmethod
    def of(cls, toolchain: Toolchain) -> "Pointers":
        def probe() -> Pointers:
            for pointers in (cls(typed=False), cls(typed=True)):
                call = pointers.call("%f", [], "()")
                text = f"llvm.func @f(%f: i64) {{\n{call}\nllvm.return\n}}"
                if toolchain.accepted([text])[0]:
                    return pointers
            raise ToolchainError(f"{toolchain.origin} accepts no indirect call in the LLVM dialect")

        return toolchain.probed("pointers", probe)

    def call(self, address: str, arguments: Sequence[tuple[str, str]], result: str) -> str:
        """Calls the function at an address. Its result, if it has one, is `%returned`."""
        names, types = (", ".join(pair[part] for pair in arguments) for part in (0, 1))
        returns = "void" if result == "()" else result
        pointer = f"!llvm.ptr<func<{returns} ({types})>>" if self.typed else "!llvm.ptr"
        return (
            f"%callee = llvm.inttoptr {address} : i64 to {pointer}\n"
            f"{'' if result == '()' else '%returned = '}llvm.call %callee({names}) : "
            f"{'' if self.typed else '!llvm.ptr, '}({types}) -> {result}"
        )


@functools.cache
def runtime(pointers: Pointers) -> str:
    source = importlib.resources.files(__package__).joinpath("runtime.mlir").read_text()
    return Template(source).substitute(
        ptr="!llvm.ptr<i8>" if pointers.typed else "!llvm.ptr",
        unranked="!llvm.ptr<struct<(i64, ptr<i8>)>>" if pointers.typed else "!llvm.ptr",
        call_thunk=pointers.call("%thunk", [("%function", "i64"), ("%slots", "i64")], "()"),
        most_elements=MOST_ELEMENTS,
    )


@functools.cache
def runtime_symbols() -> frozenset[str]:
    return frozenset(re.findall(r"^llvm\.func .*?@(\w+)", runtime(Pointers(False)), re.MULTILINE))


def thunk_for(signature: Signature) -> Thunk:
    """Programs whose operands have the same ranks share a thunk, whatever their elements are."""
    words = (_expanded(slot, signature.is_bare) for slot in signature.parameters)
    parameters = tuple(itertools.chain.from_iterable(words))
    return parameters, tuple((_returned(slot), slot.words) for slot in signature.results)


def _scalar(slot: Slot) -> str:
    native = slot.dtype.is_float and slot.dtype.bits > 8
    return slot.dtype.name if native else f"i{slot.dtype.bits}"


def _expanded(slot: Slot, is_bare: bool) -> list[str]:
    if slot.rank is None:
        return [_scalar(slot)]
    pointers, size = (["!llvm.ptr", ""], "") if is_bare else (["!llvm.ptr"] * 2, "i64")
    return pointers + [size] * (slot.words - 2)


def _returned(slot: Slot) -> str:
    if slot.rank is None:
        return _scalar(slot)
    extents = f", array<{slot.rank} x i64>" * 2 if slot.rank else ""
    return f"!llvm.struct<(ptr, ptr, i64{extents})>"


@functools.lru_cache(maxsize=1024)
def thunk_body(thunk: Thunk, pointers: Pointers) -> str:
    """It loads the arguments from consecutive words, calls, and stores the results after them."""
    return "\n".join(_thunk_lines(thunk, pointers))


def _thunk_lines(thunk: Thunk, pointers: Pointers) -> Iterator[str]:
    parameters, results = thunk

    def address(word: int) -> str:
        return f"%at{word} = llvm.getelementptr %base[{word}] : (!llvm.ptr) -> !llvm.ptr, i64"

    yield "(%function: i64, %slots: i64) {\n%base = llvm.inttoptr %slots : i64 to !llvm.ptr"
    passed = [(word, name) for word, name in enumerate(parameters) if name]
    for word, name in passed:
        yield f"{address(word)}\n%in{word} = llvm.load %at{word} : !llvm.ptr -> {name}"
    names = [name for name, _ in results]
    packed = f"!llvm.struct<({', '.join(names)})>" if names[1:] else "".join(names) or "()"
    arguments = [(f"%in{word}", name) for word, name in passed]
    yield pointers.call("%function", arguments, packed)
    word = len(parameters)
    for index, (name, words) in enumerate(results):
        value = f"%out{index}" if names[1:] else "%returned"
        if names[1:]:
            yield f"{value} = llvm.extractvalue %returned[{index}] : {packed}"
        yield f"{address(word)}\nllvm.store {value}, %at{word} : {name}, !llvm.ptr"
        word += words
    yield "llvm.return\n}"


def entry(table: Sequence[str]) -> str:
    """The entry point, and the table of the addresses of these functions.

    It can be written only after lowering. The table is external and not constant, so that the
    optimiser cannot see through it and specialise a program for the harness's call.
    """
    array = f"!llvm.array<{len(table)} x ptr>"
    rows = "".join(
        f"%f{index} = llvm.mlir.addressof @{name} : !llvm.ptr\n"
        f"%t{index + 1} = llvm.insertvalue %f{index}, %t{index}[{index}] : {array}\n"
        for index, name in enumerate(table)
    )
    return f"""
llvm.mlir.global external @harness_table() : {array} {{
%t0 = llvm.mlir.undef : {array}
{rows}llvm.return %t{len(table)} : {array}
}}
llvm.func @{ENTRY_POINT}() {{
%table = llvm.mlir.addressof @harness_table : !llvm.ptr
%address = llvm.ptrtoint %table : !llvm.ptr to i64
llvm.call @harness_serve(%address) : (i64) -> ()
llvm.return
}}
"""
