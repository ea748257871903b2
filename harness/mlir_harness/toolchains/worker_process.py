"""This end of a bindings worker: starting it, asking it, and surviving its deaths."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from mlir_harness.errors import ToolchainError
from mlir_harness.toolchains import worker
from mlir_harness.toolchains.base import Failure
from mlir_harness.toolchains.diagnostics import from_bindings
from mlir_harness.toolchains.process import compiler_environment


class WorkerProcess:
    def __init__(self, command: Sequence[str], package: str, search_path: Sequence[Path]) -> None:
        self._resources = contextlib.ExitStack()
        keep = self._resources.enter_context
        self.stdin, self.stdout, self._stderr = (
            keep(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            for _ in range(3)
        )
        their_requests, our_requests = os.pipe()
        our_replies, their_replies = os.pipe()
        self._requests = keep(os.fdopen(our_requests, "wb"))
        self._replies = worker.messages(keep(os.fdopen(our_replies, "rb")))
        theirs = (their_requests, their_replies)
        try:
            self._process = subprocess.Popen(
                [*command, worker.__file__, package, *map(str, (*theirs, *search_path))],
                stdin=self.stdin,
                stdout=self.stdout,
                stderr=self._stderr,
                pass_fds=theirs,
                env=compiler_environment(),
            )
        except OSError as error:
            self._resources.close()
            raise ToolchainError(f"cannot start {command[0]}: {error.strerror}") from None
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        self._child: int | None = None

    def ask(self, method: str, calls: Sequence[tuple[Any, ...]], timeout: float) -> list[Any]:
        """One answer or `Failure` for each call. A call that kills the worker fails alone."""
        answers: list[Any] = []
        while len(answers) < len(calls):
            self._send(method, calls[len(answers) :], timeout)
            while self._child is not None and len(answers) < len(calls):
                answers.append(self._answer(timeout))
        return answers

    def replace_child(self) -> None:
        """Starts afresh, which drops whatever earlier compilations leaked or damaged."""
        if self._child is not None:
            self._send("retire", (), 0)
            self._answer(0)

    def _send(self, *request: Any) -> None:
        if self._child is None:
            _, self._child = self._receive()
        refill(self._stderr)
        try:
            worker.send(self._requests, *request)
        except BrokenPipeError:
            raise self._lost() from None

    def _answer(self, timeout: float) -> Any:
        outcome, payload = self._receive()
        if outcome == "done":
            return payload
        if outcome == "refused":
            step, message = payload
            return Failure(
                step, f"{from_bindings(message)}\n{self._errors() if step == 'jit' else ''}".strip()
            )
        self._child = None
        if payload == -signal.SIGALRM:
            return Failure.of_timeout(timeout)
        if payload == -signal.SIGINT:
            raise KeyboardInterrupt
        return Failure.of_death(payload, self._errors())

    def _receive(self) -> tuple[str, Any]:
        reply: tuple[str, Any] | None = next(self._replies, None)
        if reply is None:
            raise self._lost()
        return reply

    def _lost(self) -> ToolchainError:
        self._child = None
        status = self._process.wait()
        last_words = self._errors().strip().splitlines()[-1:] or [f"exit status {status}"]
        return ToolchainError(f"the compiler's worker stopped: {last_words[0]}")

    def _errors(self) -> str:
        return contents(self._stderr).decode(errors="replace")

    def close(self) -> None:
        # The child first: it may be deep in the compiler, where it cannot see the pipe close.
        self._process.kill()
        self._process.wait()
        if self._child is not None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._child, signal.SIGKILL)
            self._child = None
        with contextlib.suppress(BrokenPipeError):
            self._resources.close()


def refill(file: IO[bytes], data: bytes = b"") -> None:
    """The worker shares the file's position, so it reads or writes from the start next."""
    file.seek(0)
    file.truncate()
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
    file.seek(0)


def contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()
