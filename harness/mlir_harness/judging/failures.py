"""Gives a toolchain's failure its verdict."""

import math
import re
import time
import timeit
from collections.abc import Sequence

from mlir_harness.judging.verdict import Finding, Kind, Stage
from mlir_harness.toolchains.base import Failure, PassRunner, Task

_LEAST_WAIT = 5.0
_BYTES_PER_WAIT = 1 << 16


def attempt_passes(tasks: Sequence[Task], runner: PassRunner, stage: Stage) -> list[str | Finding]:
    """Each module after its passes, or what went wrong."""
    with runner.within(_hasty_wait(tasks, runner) if runner.is_hasty else math.inf):
        return _attempt(tasks, runner, stage)


def _hasty_wait(tasks: Sequence[Task], runner: PassRunner) -> float:
    """Far more than passes need. A debug build, or a wrapper script, shows in a slow start."""
    idle = runner.probed("idle", lambda: timeit.timeit(lambda: runner.accepted([""]), number=1))
    longest = max((len(module) for module, _ in tasks), default=0)
    return (max(1, runner.timeout / 20) + 10 * idle) * (1 + longest / _BYTES_PER_WAIT)


def _attempt(tasks: Sequence[Task], runner: PassRunner, stage: Stage) -> list[str | Finding]:
    start = time.monotonic()
    outputs = runner.run_each(tasks)
    errors = [
        index
        for index, output in enumerate(outputs)
        if isinstance(output, Failure) and output.kind == "passes"
    ]
    # An error that needs the verifier is about what a pass made. Any other is the pass's refusal.
    # A refusal comes as soon as it did before, but later passes may hang on invalid IR.
    with runner.within(_LEAST_WAIT + 4 * (time.monotonic() - start)):
        unverified = runner.run_each([tasks[index] for index in errors], verify=False)
    refused = {
        index
        for index, again in zip(errors, unverified, strict=True)
        if _complaint(again) == _complaint(outputs[index])
    }
    return [
        output if isinstance(output, str) else _finding(output, index in refused, stage)
        for index, output in enumerate(outputs)
    ]


def _complaint(output: str | Failure) -> str | None:
    """Without places and types: of several errors, which comes first may vary from run to run."""
    if isinstance(output, str) or output.kind != "passes":
        return None
    return re.sub(r"^\d+:\d+: |[(%].*", "", output.message.partition("\n")[0])


def _finding(failure: Failure, refused: bool, stage: Stage) -> Finding:
    if failure.kind == "passes":
        return Finding("compile-error" if refused else "invalid-ir", failure.message, stage)
    if failure.kind == "parse" and stage == "passes":
        return Finding("compile-error", failure.message, "input")
    return finding_of(failure, stage)


def finding_of(failure: Failure, stage: Stage) -> Finding:
    if failure.kind == "parse":
        detail = f"what the passes print does not parse again: {failure.message}"
        return Finding("invalid-ir", detail, "passes")
    if failure.kind == "jit" and "Symbols not found" in failure.message:
        missing = failure.message.partition("Symbols not found")[2].splitlines()[0]
        return Finding("unsupported", f"the harness has no definition of{missing[1:]}", stage)
    kinds: dict[str, Kind] = {"crash": "crash", "timeout": "timeout", "unsupported": "unsupported"}
    return Finding(kinds.get(failure.kind, "compile-error"), failure.message, stage)
