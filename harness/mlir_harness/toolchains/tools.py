"""A toolchain made of upstream's command-line tools: `mlir-opt` and the runner."""

import tempfile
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
    Task,
    Toolchain,
)
from mlir_harness.toolchains.diagnostics import from_tool
from mlir_harness.toolchains.identity import Identity, recorded_commit, version_in
from mlir_harness.toolchains.opt_tool import OptTool, with_pipeline
from mlir_harness.toolchains.process import run_tool

RUNNERS = ("mlir-runner", "mlir-cpu-runner")
_RUN_REPRODUCER = "--run-reproducer"


class Tools(OptTool, Toolchain):
    kind = "tools"

    def __init__(self, folder: Path, timeout: float = DEFAULT_TIMEOUT) -> None:
        super().__init__(folder / "bin" / "mlir-opt", timeout)
        self.origin, self.folder = str(folder), folder
        runners = [path for name in RUNNERS if (path := folder / "bin" / name).exists()]
        if not runners:
            raise ToolchainError(f"{folder / 'bin'} has neither {' nor '.join(RUNNERS)}")
        # A build folder keeps the runner's old name from before the rename.
        self.runner = max(runners, key=lambda path: path.stat().st_mtime)

    @cached_property
    def identity(self) -> Identity:
        said = run_tool([self._program, "--version"], b"", DEFAULT_TIMEOUT)
        version = version_in(said.stdout)
        if version is None:
            reason = said.death.message if said.death else said.stderr.strip()
            raise ToolchainError(f"{self._program} does not say which LLVM it is. {reason}".strip())
        ran = run_tool([self.runner, "--version"], b"", DEFAULT_TIMEOUT)
        if version_in(ran.stdout) is None:
            raise ToolchainError(f"{self.runner} does not work. {ran.stderr}".strip())
        return Identity(version, recorded_commit(self.folder))

    def run_each(self, tasks: Sequence[Task], verify: bool = True) -> list[str | Failure]:
        """In haste, all pipelines share a process. A verdict comes from the way that users call."""
        texts = [(text, pipeline) for text, pipeline in tasks if isinstance(text, str)]
        is_worth_it = self.is_hasty and len({pipeline for _, pipeline in tasks}) > 1
        if not (is_worth_it and len(texts) == len(tasks) and self._runs_reproducers):
            return super().run_each(tasks, verify)
        modules = [with_pipeline(*task, verify) for task in texts]
        return self._run_with([_RUN_REPRODUCER], modules, verify, has_passes=True)

    @cached_property
    def _runs_reproducers(self) -> bool:
        module = with_pipeline("func.func private @unused()", "symbol-dce")
        output = self._alone(module, [_RUN_REPRODUCER])
        return isinstance(output, str) and "unused" not in output

    @cached_property
    def _runner_help(self) -> str:
        return run_tool([self.runner, "--help-list-hidden"], b"", self.timeout).stdout.decode()

    def _runner_takes(self, option: str) -> bool:
        return f"{option.partition('=')[0]} " in self._runner_help

    def execute(self, executable: Executable, standard_input: bytes) -> Execution:
        # In haste, each program of a batch has been verified by itself.
        verify = not (self.is_hasty and executable.shortcuts)
        lowered = self.transformed(executable.module, ",".join(executable.lowering), verify)
        if isinstance(lowered, Failure):
            return Execution(b"", lowered)
        body, end, resources = lowered.partition("\n}")
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".mlir") as file:
            file.write(f"{body}\n{executable.entry}{end}{resources}")
            file.flush()
            flags = ["-e", ENTRY_POINT, "-entry-point-result=void", f"-O{executable.opt_level}"]
            flags += filter(self._runner_takes, executable.llvm_options * executable.shortcuts)
            done = run_tool(
                [self.runner, file.name, *flags], standard_input, self.timeout * executable.patience
            )
        # A missing symbol is fatal to the runner, though it is no fault of the compiler.
        if "Symbols not found" in done.stderr or (done.status and not done.death):
            return Execution(done.stdout, Failure("jit", from_tool(done.stderr)))
        return Execution(done.stdout, done.death)
