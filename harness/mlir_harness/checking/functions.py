"""Gives each function of some files its verdict."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mlir_harness.checking.files import Chunk, File, Request
from mlir_harness.checking.given import takers_of_arrays
from mlir_harness.checking.modelled_inputs import modelled_subjects
from mlir_harness.checking.unmodelled_inputs import unmodelled_subjects
from mlir_harness.errors import Unsupported
from mlir_harness.groups import in_groups
from mlir_harness.ir.module import Function
from mlir_harness.judging.batches import BATCH
from mlir_harness.judging.definedness import undefined
from mlir_harness.judging.intake import attempted, unopened
from mlir_harness.judging.verdict import Verdict, gravest
from mlir_harness.known.ledger import Ledger
from mlir_harness.subjects.source import Opened, open_all
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Failure, Toolchain
from mlir_reference.errors import InvalidInput

_BYTES_AT_ONCE = 16 << 20


@dataclass(frozen=True)
class Checked:
    file: str
    function: str | None
    verdict: Verdict
    generated: bool = False
    """Whether the inputs were made up from the seed."""

    @property
    def place(self) -> str:
        return self.file + (f" @{self.function}" if self.function else "")


@dataclass(eq=False)
class _Pending:
    file: str
    function: str | None
    parts: list[Subject | Verdict] = field(default_factory=list)
    """One for each set of inputs."""
    generated: bool = False


def read_files(names: Iterable[str], request: Request) -> Iterator[File | Checked]:
    for name in names:
        try:
            yield File.read(name, request)
        except InvalidInput as error:
            yield Checked(name, None, Verdict.of("invalid-input", str(error)))


def check_files(
    files: Iterable[File | Checked], request: Request, ledger: Ledger
) -> Iterator[Checked]:
    """In order, and a batch at a time, so that memory does not grow with the number of files."""
    for window in in_groups(files, BATCH, _bytes_read, _BYTES_AT_ONCE):
        pending = _pending_in(window, request, ledger.toolchain)
        for batch in in_groups(pending, BATCH, _bytes_held, _BYTES_AT_ONCE):
            yield from _judged(batch, request, ledger)


def _bytes_read(file: File | Checked) -> int:
    if isinstance(file, Checked):
        return 0
    return len(file.whole.text) + sum(array.nbytes for array in file.inputs or ())


def _bytes_held(pending: _Pending) -> int:
    return sum(8 * part.elements for part in pending.parts if isinstance(part, Subject))


def _pending_in(
    window: Sequence[File | Checked], request: Request, toolchain: Toolchain
) -> Iterator[_Pending]:
    chunks = {file: file.chunks for file in window if isinstance(file, File)}
    modules = iter(open_all([one.text for some in chunks.values() for one in some], toolchain))
    for file in window:
        if isinstance(file, Checked):
            yield _Pending(file.file, None, [file.verdict])
            continue
        parts = [(chunk, next(modules)) for chunk in chunks[file]]
        if parts[1:] and any(isinstance(opened, Failure) for _, opened in parts):
            # The dashes may be a mere comment.
            (whole,) = open_all([file.whole.text], toolchain)
            parts = [(file.whole, whole)] if isinstance(whole, Opened) else parts
        yield from _pending_of(file, parts, request)


def _pending_of(
    file: File, parts: Sequence[tuple[Chunk, Opened | Failure]], request: Request
) -> Iterator[_Pending]:
    chosen = {
        opened: opened.functions if request.function is None else opened.named(request.function)
        for _, opened in parts
        if isinstance(opened, Opened)
    }
    functions = [function for some in chosen.values() for function in some]
    if not functions and len(chosen) == len(parts):
        absent = Verdict.of("invalid-input", f"it has no function @{request.function}")
        empty = Verdict.of("unsupported", "it has no func.func with a body at its top level")
        yield _Pending(file.name, None, [absent if request.function else empty])
    takers = attempted(lambda: takers_of_arrays(file, functions))
    if isinstance(takers, Verdict):
        yield _Pending(file.name, None, [takers])
        return
    for chunk, opened in parts:
        if isinstance(opened, Failure):
            placed = replace(opened, message=_placed(opened.message, file.name, chunk))
            yield _Pending(file.name, None, [unopened(placed)])
            continue
        for function in chosen[opened]:
            given = file if function in takers else None
            subjects = attempted(functools.partial(_subjects, opened, function, given, request))
            found: list[Subject | Verdict] = (
                [subjects] if isinstance(subjects, Verdict) else [*subjects]
            )
            yield _Pending(file.name, function.name, found, generated=given is None)


def _subjects(
    opened: Opened, function: Function, given: File | None, request: Request
) -> list[Subject]:
    function.check_sizes()
    if any(declared.shape is None for declared in function.parameter_types):
        raise Unsupported("the harness cannot pass an unranked tensor to a function")
    attempt = functools.partial(opened.subject, function, request.options)
    if given is None:
        return modelled_subjects(function, attempt, request.seed)
    return [attempt(given.inputs or [], given.expected)]


def _placed(message: str, name: str, chunk: Chunk) -> str:
    def place(found: re.Match[str]) -> str:
        return f"{name}:{int(found[1]) + chunk.first_line - 1}:"

    return re.sub(r"^(\d+):(?=\d+: )", place, message, flags=re.MULTILINE)


def _judged(batch: Sequence[_Pending], request: Request, ledger: Ledger) -> Iterator[Checked]:
    drafts = [(one, one.parts[0]) for one in batch]
    unknown = {one: part for one, part in drafts if isinstance(part, Subject) and not part.program}
    made_up = {one: part for one, part in unknown.items() if one.generated}
    defined = unmodelled_subjects(list(made_up.values()), request.seed, ledger.toolchain)
    for one, part in zip(made_up, defined, strict=True):
        one.parts = [part]
    given = {
        one: part for one, part in unknown.items() if not one.generated and part.expected is None
    }
    for one, reason in zip(given, undefined(list(given.values()), ledger.toolchain), strict=True):
        if reason:
            one.parts = [Verdict.of("invalid-input", f"it is undefined on these inputs: {reason}")]
    verdicts = iter(ledger.judge([p for one in batch for p in one.parts if isinstance(p, Subject)]))
    for one in batch:
        verdict = gravest([next(verdicts) if isinstance(p, Subject) else p for p in one.parts])
        generated = one.generated and bool(verdict.subject and verdict.subject.inputs)
        yield Checked(one.file, one.function, verdict, generated)
