"""Prints the figures of docs/speed.md. It needs Linux, release 22 and a quiet machine.

Usage: python -m tools.bench [PART...]      the parts are small, suite and scaling
"""

import os
import random
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.judging.judge import judge
from mlir_harness.plugin.capture import cases_of
from mlir_harness.program.graph import Program
from mlir_harness.shipped import suite_folder
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.supply.locate import open_toolchain
from mlir_harness.toolchains.tools import Tools
from tools.bench import scaling
from tools.bench.mixes import PROGRAMS, SAMPLING, SMALL_CASES, small_mix
from tools.bench.others import lits_way, plain_bindings
from tools.bench.ours import Command, check_commands, cost_of, pytest_command
from tools.bench.profile import where_the_time_goes

SAMPLE = 100
CORES = sorted(os.sched_getaffinity(0))


def compare(subjects: Sequence[Subject], cases: Path, folder: Path) -> None:
    with open_toolchain("bundled") as bundled, open_toolchain("22") as tools:
        assert isinstance(tools, Tools)
        sample = random.Random(0).sample(subjects, SAMPLE)
        # The usual ways would not survive a crash.
        sample = [s for s, v in zip(sample, judge(sample, bundled), strict=True) if v.oracle]
        # An engine optimises unless it is told not to.
        optimised = [replace(one, options=replace(one.options, opt_level=2)) for one in sample]
        usual = {
            "lit's way": lits_way(sample, tools),
            "plain bindings": plain_bindings(optimised, bundled),
            "plain bindings, at our JIT levels": plain_bindings(sample, bundled),
        }
        checks = check_commands(subjects, bundled, folder / "bundled")
        on_tools = check_commands(subjects, tools, folder / "tools")
    means = [statistics.mean(times) for times in usual.values()]
    print(f"{'':36}programs      ms   x lit  x plain  x plain at our levels")

    def row(name: str, count: int, seconds: float) -> float:
        ratios = "".join(f"{mean / seconds:8.1f}" for mean in means)
        print(f"{name:36}{count:8}{1000 * seconds:8.2f}{ratios}", flush=True)
        return seconds

    def ours(name: str, commands: Sequence[Command], cores: int = 1) -> float:
        files = sum(word.endswith(".mlir") for command in commands for word in command)
        count = files or PROGRAMS
        return row(name, count, cost_of(commands, CORES[:cores]).seconds / count)

    for (name, times), mean in zip(usual.items(), means, strict=True):
        row(name, len(times), mean)
    one_core = ours("check", checks), ours("pytest", [pytest_command(cases)])
    ours("check, on the tools of 22", [[*command, "--toolchain", "22"] for command in on_tools])
    if CORES[1:]:
        two = ours("check, 2 cores", checks, 2)
        spread = ours("pytest -n 2, 2 cores", [pytest_command(cases, "-n", "2")], 2)
        print(f"Two cores: check {one_core[0] / two:.2f}x, pytest {one_core[1] / spread:.2f}x")
    print(f"Where check's time goes: {where_the_time_goes(checks)}")


def main(parts: Sequence[str]) -> None:
    os.sched_setaffinity(0, CORES[:1])
    with tempfile.TemporaryDirectory() as name:
        if "small" in parts:
            print("\nOne resize to three elementwise")
            programs = (Program.of([one.program()]) for one in small_mix(PROGRAMS))
            subjects = [Subject(program, Options(TOSA_TO_LINALG)) for program in programs]
            compare(subjects, SMALL_CASES, Path(name, "small"))
        if "suite" in parts:
            print("\nA random sample of the suite")
            sampled = cases_of(str(suite_folder()), *SAMPLING)
            subjects = [case for case in sampled if isinstance(case, Subject)]
            compare(subjects, suite_folder(), Path(name, "suite"))
        if "scaling" in parts:
            print()
            scaling.report(Path(name, "scaling"), CORES[:1])


if __name__ == "__main__":
    main(sys.argv[1:] or ["small", "suite", "scaling"])
