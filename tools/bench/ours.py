"""The harness as users call it: whole commands, with start-up, reference and report counted."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.checking.npz import packed_arrays
from mlir_harness.commands.check import NOTHING_RAN
from mlir_harness.judging.passes import given_text
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain
from tools.bench.mixes import SAMPLING

Command = list[str]

_HARNESS = [sys.executable, "-m", "mlir_harness"]


def check_commands(subjects: Sequence[Subject], llvm: Toolchain, folder: Path) -> list[Command]:
    """Writes a file and its inputs for each. One command takes all that have the same passes."""
    folder.mkdir(parents=True)
    printed = llvm.run_passes([given_text(subject, llvm) for subject in subjects], "")
    groups: dict[tuple[str, int], list[str]] = defaultdict(list)
    for number, (subject, text) in enumerate(zip(subjects, printed, strict=True)):
        if isinstance(text, str):
            path = folder / f"{number}.mlir"
            path.write_text(text, encoding="utf-8")
            arrays = packed_arrays(subject.inputs, subject.parameter_types)
            path.with_suffix(".inputs.npz").write_bytes(arrays)
            groups[subject.options.passes, subject.options.opt_level].append(str(path))
    return [
        ["check", *files, "--passes", passes, "--opt-level", str(level)]
        for (passes, level), files in groups.items()
    ]


def pytest_command(cases: Path, *more: str) -> Command:
    return ["run", "-q", *SAMPLING, "-p", "no:cacheprovider", str(cases), *more]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: int
    """The most that the command's own process held."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes} MiB"


def cost_of(commands: Sequence[Command], cores: Sequence[int]) -> Cost:
    start, most = time.perf_counter(), 0
    for command in commands:
        with tempfile.TemporaryFile("w+") as said:
            process = subprocess.Popen(
                [*_HARNESS, *command],
                stdout=said,
                stderr=said,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )
            most = max(most, _peak(process))
            said.seek(0)
            output = said.read()
        # `check` also exits with 1 for a known bug, and with 125 where nothing is supported.
        allowed = (0, 1, NOTHING_RAN) if command[0] == "check" else (0,)
        if process.returncode not in allowed or "Traceback" in output:
            sys.exit(f"{command[0]} failed, so its time means nothing:\n{output[-2000:]}")
    return Cost(time.perf_counter() - start, most >> 10)


def _peak(process: subprocess.Popen[bytes]) -> int:
    """Waits for it. The kernel's own total would start from the size of this process."""
    peak = 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.02)
    return peak
