"""Start-up, failures and size: what they cost through the commands."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from mlir_harness import F32, TOSA_TO_LINALG, Value, argument, half_pixel, tosa
from mlir_harness.program.graph import Program
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.supply.locate import open_toolchain
from tools.bench.mixes import PROGRAMS, small_mix
from tools.bench.ours import Command, check_commands, cost_of

_IMPORT = "import torch_mlir.ir, torch_mlir.execution_engine; torch_mlir.ir.Context()"
_BROKEN_CASE = "test_resize.py::test_geometry[bilinear-i8-negative_offset-plain]"
_ONE_CASE = "test_unary.py::test_clz_at_every_bit[plain]"


def report(folder: Path, cores: Sequence[int]) -> None:
    def written(name: str, values: Iterable[Value]) -> Command:
        subjects = [Subject(Program.of([value]), Options(TOSA_TO_LINALG)) for value in values]
        with open_toolchain("bundled") as llvm:
            (command,) = check_commands(subjects, llvm, folder / name)
        return command

    def show(name: str, command: Command) -> None:
        print(f"{name:44}{cost_of([command], cores)}", flush=True)

    def every(step: int, odd: Callable[[int], Value]) -> Iterable[Value]:
        return (one.program() if n % step else odd(n) for n, one in enumerate(small_mix(PROGRAMS)))

    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _IMPORT], check=True)
    print(f"{'importing the bindings':44}{time.perf_counter() - start:.2f} s")
    show("--help", ["--help"])
    show("check, one small file", written("one", [_resized(4, 4)]))
    show("run, one case by its id", ["run", _ONE_CASE])
    show("toolchains", ["toolchains"])
    show("bisect, one case over the releases", ["bisect", _BROKEN_CASE])
    show(
        "repro, the same case on 22",
        ["repro", _BROKEN_CASE, "--toolchain=22", f"-o{folder / 'bug'}"],
    )
    for count in (PROGRAMS, 10 * PROGRAMS):
        show(f"{count} files", written(str(count), (one.program() for one in small_mix(count))))
    wrong = written("wrong", (one.program() for one in small_mix(PROGRAMS)))
    for name in wrong[1 : PROGRAMS + 1 : 10]:
        _spoil(Path(name))
    show(f"{PROGRAMS} files, 10% wrong", wrong)
    show(f"{PROGRAMS} files, 1% crash", written("crash", every(100, _crashing)))
    for height, width in ((684, 1214), (2160, 3840)):
        show(f"resize to {width}x{height}x3", written(f"{height}", [_resized(height, width)]))
    for side in (18, 56):
        show(f"3x3 convolution of {side}x{side}x64", written(f"conv{side}", [_convolved(side)]))


def _spoil(path: Path) -> None:
    """Expects a number that no op of the mix gives, or else the wrong truth value."""
    *sizes, dtype = path.read_text().partition("-> tensor<")[2].partition(">")[0].split("x")
    wrong = np.full(tuple(map(int, sizes)), 99, bool if dtype == "i1" else np.float32)
    np.savez(path.with_suffix(".expected.npz"), wrong)


def _noise(*shape: int) -> Value:
    return argument(np.random.default_rng(0).normal(size=shape), F32)


def _crashing(number: int) -> Value:
    """It is a known bug of the bundled LLVM's tosa-to-linalg."""
    kept: Value = tosa.resize(_noise(1, 1, 1, 1 + number // 100), "nearest", (1, 1, 1, 1))
    return kept.declared(dynamic=[0])


def _resized(height: int, width: int) -> Value:
    half = (height // 2, width // 2)
    value: Value = tosa.resize(_noise(1, *half, 3), "bilinear", **half_pixel(half, (height, width)))
    return value


def _convolved(side: int) -> Value:
    operands = _noise(1, side, side, 64), _noise(64, 3, 3, 64), _noise(64)
    value: Value = tosa.conv2d(*operands, pad=(1, 1, 1, 1))
    return value
