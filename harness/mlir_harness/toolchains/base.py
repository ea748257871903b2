"""What every kind of toolchain offers."""

import contextlib
import re
import signal
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Literal, Self, TypeVar

from mlir_harness.errors import UsageError
from mlir_harness.toolchains.identity import Identity

T = TypeVar("T")

Task = tuple[str | bytes, str]
"""A module, and the pipeline for it."""

ENTRY_POINT = "harness_main"
_LONGEST_MESSAGE = 4000
_OPTIMISATIONS = ("optimize-regalloc", "enable-misched", "x86-machine-combiner")
_SKIPPED = (
    *("lsr", "cgp", "constant-hoisting", "partial-libcall-inlining", "early-ifcvt", "machine-licm"),
    *("machine-cse", "machine-sink", "postra-machine-licm", "branch-fold", "block-placement"),
    *("early-taildup", "tail-duplicate", "copyprop", "peephole", "machine-dce", "post-ra"),
)


@dataclass(frozen=True)
class Failure:
    """Why a toolchain gave no output.

    `parse`, `passes` and `jit` are errors that the compiler reported at that step.
    `unsupported` is a limit of the harness.
    """

    kind: Literal["parse", "passes", "jit", "crash", "timeout", "unsupported"]
    message: str

    @classmethod
    def of_death(cls, status: int, stderr: str) -> "Failure":
        """`status` is negative for a signal, as in `subprocess`."""
        # A wrapper script reports its child's signal as 128 more.
        number = -status if status < 0 else status - 128
        known = {member.value: member.name for member in signal.Signals}
        cause = known.get(number, f"exit status {status}")
        said = re.split(r"^(?:PLEASE submit|Stack dump)", stderr, flags=re.MULTILINE)[0]
        return cls("crash", f"{cause}\n{said[-_LONGEST_MESSAGE:]}".strip())

    @classmethod
    def of_timeout(cls, seconds: float) -> "Failure":
        return cls("timeout", f"no answer in {seconds:g} s")


@dataclass(frozen=True)
class Executable:
    """A module, the passes that take it to the LLVM dialect, and its entry point."""

    module: str
    lowering: Sequence[str]
    """Pipelines. The module must verify after each."""
    entry: str
    """Top-level ops that join the module once it is lowered. They define `ENTRY_POINT`."""
    entry_needs: Sequence[str]
    """Declarations of the module's functions that `entry` names, so that it parses alone."""
    opt_level: int
    patience: float
    """How many timeouts it may take."""
    shortcuts: bool

    @property
    def llvm_options(self) -> list[str]:
        """An engine runs the optimising code generator at every level. These switch it off."""
        skips = self.shortcuts and self.opt_level == 0
        states = {f"disable-{name}": skips for name in _SKIPPED}
        states |= dict.fromkeys(_OPTIMISATIONS, not skips)
        # Without the combiner, some ops on floats of 16 bits cannot be legalised.
        states["combiner-disabled"] = skips and "f16" not in self.module
        return [f"-{name}={state:d}" for name, state in states.items()]


@dataclass(frozen=True)
class Execution:
    output: bytes
    """What the compiled code wrote to standard output, up to a failure if there was one."""
    failure: Failure | None = None


class PassRunner(ABC):
    def __init__(self, origin: str, timeout: float) -> None:
        self.origin = origin
        self.timeout = timeout
        self.is_hasty = False
        """While it is, a failure is only a lead, so none is tried again by itself."""
        self._probed: dict[Hashable, Any] = {}

    @abstractmethod
    def pipeline_error(self, pipeline: str) -> str | None:
        """Why the pipeline does not parse, if it does not."""

    @abstractmethod
    def run_passes(
        self,
        modules: Sequence[str | bytes],
        pipeline: str,
        *,
        generic: bool = False,
        verify: bool = True,
    ) -> list[str | Failure]:
        """Runs the passes on each module by itself, and prints it."""

    def run_each(self, tasks: Sequence[Task], verify: bool = True) -> list[str | Failure]:
        """As `run_passes`, with a pipeline for each module."""
        groups: dict[str, list[str | bytes]] = defaultdict(list)
        for module, pipeline in tasks:
            groups[pipeline].append(module)
        outputs = {
            pipeline: iter(self.run_passes(modules, pipeline, verify=verify))
            for pipeline, modules in groups.items()
        }
        return [next(outputs[pipeline]) for _, pipeline in tasks]

    @contextlib.contextmanager
    def haste(self, is_hasty: bool) -> Iterator[None]:
        before, self.is_hasty = self.is_hasty, is_hasty
        try:
            yield
        finally:
            self.is_hasty = before

    @contextlib.contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """A shorter timeout, for where a hang is to be expected."""
        before, self.timeout = self.timeout, min(self.timeout, seconds)
        try:
            yield
        finally:
            self.timeout = before

    def complaint_about(self, pipeline: str) -> str | None:
        """As `pipeline_error`, asked once."""
        if not pipeline:
            return None
        return self.probed(("pipeline", pipeline), lambda: self.pipeline_error(pipeline))

    def accepted(self, modules: Sequence[str | bytes]) -> list[str | None]:
        """The generic form of each module that verifies."""
        printed = self.run_passes(modules, "", generic=True)
        return [text if isinstance(text, str) else None for text in printed]

    def probed(self, question: Hashable, ask: Callable[[], T]) -> T:
        """Asks once for the life of this toolchain."""
        if question not in self._probed:
            self._probed[question] = ask()
        answer: T = self._probed[question]
        return answer


class Toolchain(PassRunner):
    kind: str

    def __init__(self, origin: str, timeout: float) -> None:
        super().__init__(origin, timeout)
        self.resources = contextlib.ExitStack()
        self.front: PassRunner = self
        """What reads users' IR and runs the passes under test. It may be a downstream tool."""

    @property
    @abstractmethod
    def identity(self) -> Identity: ...

    @abstractmethod
    def execute(self, executable: Executable, standard_input: bytes) -> Execution: ...

    def require_passes(self, passes: str) -> None:
        """Also makes sure that the toolchain works."""
        llvm = self.identity
        if error := self.front.complaint_about(passes):
            raise UsageError(f"{llvm} does not take --passes: {error}")

    def forget(self) -> None:
        """Drops all state that compiled code may have damaged."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.resources.close()

    def __str__(self) -> str:
        front = "" if self.front is self else f", with the passes of {self.front.origin}"
        return f"{self.identity}, {self.kind} of {self.origin}{front}"


def has_resources(module: str | bytes) -> bool:
    """Resource blobs are printed only with a whole file's aliases, never in local scope."""
    return isinstance(module, bytes) or "dialect_resources" in module
