"""The compiler's processes: what each needs, and running a tool to its end."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.errors import ToolchainError, UsageError
from mlir_harness.toolchains.base import Failure

_CANNOT_RUN = (126, 127)
_LOOKS = 8
"""How often within one timeout a tool's progress is looked at."""


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: str
    status: int
    death: Failure | None
    """A crash or a timeout, as opposed to an error that the tool reported."""


def run_tool(
    command: Sequence[str | Path], standard_input: bytes, timeout: float, parts: int = 1
) -> Finished:
    """With several parts, the timeout starts anew whenever the tool writes to standard error."""
    # Files, since compiled code reads a whole request in one call, which a pipe would cut short.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(standard_input)
        given.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=given,
                stdout=out,
                stderr=errors,
                env=compiler_environment(),
                process_group=0,
            )
        except OSError as error:
            raise ToolchainError(f"cannot start {command[0]}: {error.strerror}") from None
        hung = _wait(process, timeout, parts, errors.fileno())
        require_room()
        out.seek(0)
        errors.seek(0)
        stdout, stderr, status = (
            out.read(),
            errors.read().decode(errors="replace"),
            process.returncode,
        )
    if status in _CANNOT_RUN:
        raise ToolchainError(
            f"cannot run {command[0]}: {stderr.strip() or f'exit status {status}'}"
        )
    if hung:
        return Finished(stdout, stderr, status, Failure.of_timeout(timeout))
    died = status not in (0, 1) or "LLVM ERROR" in stderr
    return Finished(stdout, stderr, status, Failure.of_death(status, stderr) if died else None)


def compiler_environment() -> dict[str, str]:
    # Symbolising a crash's stack takes seconds, and idle BLAS threads do not survive a fork.
    return os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1", "OPENBLAS_NUM_THREADS": "1"}


def require_room() -> None:
    """The compiler's output goes to a temporary file. Cut short, it would look like a crash."""
    usage = shutil.disk_usage(tempfile.gettempdir())
    if usage.total and not usage.free:
        raise UsageError(f"{tempfile.gettempdir()} is full; set TMPDIR to use another folder")


def _wait(process: subprocess.Popen[bytes], timeout: float, parts: int, errors: int) -> bool:
    """Whether it had to be stopped. Its group goes too, since it may be a wrapper script."""
    ended, expired = threading.Event(), threading.Event()

    def stop() -> None:
        expired.set()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def watch() -> None:
        size, idle = 0, 0
        for _ in range(_LOOKS * parts):
            if ended.wait(timeout / _LOOKS):
                return
            size, before = os.fstat(errors).st_size, size
            if (idle := 0 if size > before else idle + 1) == _LOOKS:
                break
        stop()

    # Popen.wait would poll if it were given the timeout, and add up to 50 ms to each call.
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        process.wait()
    finally:
        ended.set()
        watcher.join()
        if process.returncode is None:
            stop()
            process.wait()
    return expired.is_set()
