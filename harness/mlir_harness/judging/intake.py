"""Opens the modules that users hand in. What cannot be judged gets its verdict here."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from mlir_harness.errors import Unsupported
from mlir_harness.judging.failures import finding_of
from mlir_harness.judging.verdict import Verdict
from mlir_harness.subjects.source import Opened, Source, open_all
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Failure, Toolchain
from mlir_reference.errors import InvalidInput

T = TypeVar("T")
Case = Subject | Source


def admit(cases: Sequence[Case], toolchain: Toolchain) -> list[Subject | Verdict]:
    sources = [case for case in cases if isinstance(case, Source)]
    opened = dict(zip(sources, open_all([one.text for one in sources], toolchain), strict=True))
    return [_subject(case, opened[case]) if isinstance(case, Source) else case for case in cases]


def _subject(source: Source, opened: Opened | Failure) -> Subject | Verdict:
    if isinstance(opened, Failure):
        return unopened(opened)
    return attempted(
        lambda: opened.subject(
            opened.only_function(source.function), source.options, source.inputs, source.expected
        )
    )


def unopened(failure: Failure) -> Verdict:
    if failure.kind == "parse":
        foreign = re.search("unregistered (dialect|operation)", failure.message)
        return Verdict.of("unsupported" if foreign else "invalid-input", failure.message)
    return Verdict((finding_of(failure, "input"),))


def attempted(make: Callable[[], T]) -> T | Verdict:
    try:
        return make()
    except InvalidInput as error:
        return Verdict.of("invalid-input", str(error))
    except Unsupported as error:
        return Verdict.of("unsupported", str(error))
    except MemoryError:
        return Verdict.of("unsupported", "the reference ran out of memory")
