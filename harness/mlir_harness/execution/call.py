"""Compiles a batch once and calls each of its functions under each poison."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlir_harness.execution.frames import GREETING, Frame, Run
from mlir_harness.execution.link import Unit, link
from mlir_harness.execution.lowering import has_shortcuts
from mlir_harness.toolchains.base import Failure, Toolchain

Runs = tuple[Run, ...]
"""A function's distinct behaviours under the poisons."""


@dataclass(frozen=True)
class Calls:
    finished: list[Runs]
    """For the first units, up to the one that failed."""
    failure: Failure | None
    compiled: bool
    """Whether a failure came from running the next unit, as opposed to compiling them all."""


def call_all(units: Sequence[Unit], opt_level: int, toolchain: Toolchain, shortcuts: bool) -> Calls:
    """The shortcuts halve the time, but no user compiles in that way, so a fault is only a lead."""
    if shortcuts and has_shortcuts(toolchain):
        units = [unit.bare for unit in units]
    frames = [Frame(unit) for unit in units]
    requests = b"".join(
        frame.request(number, poison)
        for number, frame in enumerate(frames)
        for poison in frame.poisons
    )
    execution = toolchain.execute(link(units, opt_level, toolchain, shortcuts), requests)
    output = memoryview(execution.output)[GREETING:]
    compiled = len(execution.output) >= GREETING
    finished: list[Runs] = []
    for frame in frames:
        runs: list[Run] = []
        for _ in frame.poisons:
            taken = frame.take_reply(output)
            if taken is None:
                failure = execution.failure or Failure("crash", "the program ended early")
                return Calls(finished, failure, compiled)
            reply, output = taken
            run = frame.decode(reply)
            if not runs or not _same(run, runs[0]):
                runs.append(run)
        finished.append(tuple(runs))
    # A crash on the way out, say from a damaged heap, belongs to no one call.
    return Calls([], execution.failure, True) if execution.failure else Calls(finished, None, True)


def _same(one: Run, other: Run) -> bool:
    pairs = zip(one.results + one.arguments, other.results + other.arguments, strict=True)
    return (one.shapes, one.wrote_outside) == (other.shapes, other.wrote_outside) and all(
        ours.tobytes() == theirs.tobytes() for ours, theirs in pairs
    )
