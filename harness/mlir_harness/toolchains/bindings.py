"""A toolchain made of MLIR's Python bindings: `PassManager` and `ExecutionEngine`."""

import datetime
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.limits import DEFAULT_TIMEOUT
from mlir_harness.toolchains.base import (
    ENTRY_POINT,
    Executable,
    Execution,
    Failure,
    Toolchain,
    has_resources,
)
from mlir_harness.toolchains.diagnostics import pipeline_complaint
from mlir_harness.toolchains.identity import Identity, embedded_commit, nightly_version, version_in
from mlir_harness.toolchains.process import require_room
from mlir_harness.toolchains.worker_process import WorkerProcess, contents, refill

# A context keeps every type and attribute that it has seen.
_BYTES_PER_CHILD = 32 << 20


class Bindings(Toolchain):
    kind = "bindings"

    def __init__(
        self,
        origin: str,
        package: str = "mlir",
        python: Path | None = None,
        search_path: Sequence[Path] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(origin, timeout)
        # Another interpreter must not see this one's PYTHONPATH or user packages.
        command = [str(python), "-I"] if python else [sys.executable, "-P"]
        self._worker = WorkerProcess(command, package, search_path)
        self.resources.callback(self._worker.close)
        self._bytes_compiled = 0

    @cached_property
    def identity(self) -> Identity:
        try:
            (answer,) = self._worker.ask("describe", [()], DEFAULT_TIMEOUT)
        except ToolchainError as error:
            raise ToolchainError(f"{self.origin} has no working MLIR bindings: {error}") from None
        if isinstance(answer, Failure):
            raise ToolchainError(f"{self.origin} has no working MLIR bindings: {answer.message}")
        version = version_in(answer[0])
        if version is None:
            raise ToolchainError(f"{self.origin} does not say which version of MLIR it is")
        package = Path(answer[1]).parent
        libraries = package.glob("_mlir_libs/lib*CAPI*")
        commits = (embedded_commit(library, version) for library in libraries)
        date, commit = _wheel_version(package)
        return Identity(version, commit or next(filter(None, commits), None), date)

    def pipeline_error(self, pipeline: str) -> str | None:
        (answer,) = self._worker.ask("check_pipeline", [(pipeline,)], self.timeout)
        return pipeline_complaint(answer.message) if isinstance(answer, Failure) else None

    def run_passes(
        self,
        modules: Sequence[str | bytes],
        pipeline: str,
        *,
        generic: bool = False,
        verify: bool = True,
    ) -> list[str | Failure]:
        calls = [(text, not has_resources(text), pipeline, generic, verify) for text in modules]
        self._limit_growth(sum(map(len, modules)))
        answers = self._worker.ask("run_passes", calls, self.timeout)
        for place, answer in enumerate(answers):
            # An earlier module may have damaged the heap.
            if isinstance(answer, Failure) and answer.kind == "crash" and not self.is_hasty:
                self.forget()
                (answers[place],) = self._worker.ask("run_passes", [calls[place]], self.timeout)
        return answers

    def execute(self, executable: Executable, standard_input: bytes) -> Execution:
        self._limit_growth(len(executable.module))
        refill(self._worker.stdin, standard_input)
        refill(self._worker.stdout)
        call = (
            executable.module,
            list(executable.lowering),
            "".join([*executable.entry_needs, executable.entry]),
            len(executable.entry_needs),
            executable.opt_level,
            ENTRY_POINT,
            executable.llvm_options,
            not executable.shortcuts,
        )
        (failure,) = self._worker.ask("execute", [call], self.timeout * executable.patience)
        require_room()
        return Execution(contents(self._worker.stdout), failure)

    def forget(self) -> None:
        self._worker.replace_child()
        self._bytes_compiled = 0

    def _limit_growth(self, size: int) -> None:
        if self._bytes_compiled > _BYTES_PER_CHILD:
            self.forget()
        self._bytes_compiled += size


def _wheel_version(package: Path) -> tuple[datetime.date | None, str | None]:
    """A wheel of trunk has its date as its version, and upstream's add the commit."""
    distribution = "mlir_python_bindings" if package.name == "mlir" else package.name
    for metadata in package.parent.glob(f"{distribution}-*.dist-info"):
        if nightly := nightly_version(metadata.stem.partition("-")[2]):
            return nightly[0], nightly[1] if package.name == "mlir" else None
    return None, None
