"""The two usual ways to run a program. Neither has a reference or judges anything."""

import ctypes
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from torch_mlir import execution_engine, ir, passmanager, runtime

from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.ir.printed import Printed, without_encodings
from mlir_harness.judging.passes import given_text
from mlir_harness.reproducers.driver import driver
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.tools import Tools


def lits_way(subjects: Sequence[Subject], tools: Tools) -> list[float]:
    """Seconds for `mlir-opt | mlir-runner`, for each program that gets through both."""
    library = max((tools.folder / "lib").glob("libmlir_c_runner_utils.so*"))
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.mlir")
        for subject in subjects:
            if not (prepared := _prepared(subject, tools)):
                continue
            module, pipeline = Printed.of(prepared[0].replace("@main", "@subject")), prepared[1]
            parts = [*(part.text for part in module.definitions), driver(subject, "subject", None)]
            path.write_text(without_encodings("\n".join(parts)), encoding="utf-8")
            lower = [
                str(tools.folder / "bin" / "mlir-opt"),
                str(path),
                f"--pass-pipeline={pipeline}",
            ]
            flags = ["-entry-point-result=i32", f"-O{subject.options.opt_level}"]
            start = time.perf_counter()
            with subprocess.Popen(lower, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as opt:
                run = [str(tools.runner), *flags, f"-shared-libs={library}"]
                ran = subprocess.run(run, stdin=opt.stdout, capture_output=True)
            times += [time.perf_counter() - start] * (ran.stdout == b"0\n")
    return times


def plain_bindings(subjects: Sequence[Subject], bundled: Toolchain) -> list[float]:
    """Seconds for a pass manager, an engine and a call. A crash would end this process."""
    times = []
    with ir.Context():
        for subject in subjects:
            prepared = _prepared(subject, bundled, "func.func(llvm-request-c-wrappers)")
            types = (*subject.parameter_types, *subject.result_types)
            if prepared and all(declared.kind == "tensor" for declared in types):
                start = time.perf_counter()
                if _ran(subject, *prepared):
                    times.append(time.perf_counter() - start)
    return times


def _ran(subject: Subject, text: str, pipeline: str) -> bool:
    module = ir.Module.parse(text)
    passmanager.PassManager.parse(pipeline).run(module.operation)
    # These need the runner's libraries, which the bundled bindings lack.
    if any(name in text for name in ("bf16", "slice", "concat", "pad")):
        lowered = str(module)
        if "bf16" in lowered or "@memrefCopy" in lowered:
            return False
    engine = execution_engine.ExecutionEngine(module, opt_level=subject.options.opt_level)
    arrays = [array.view(f"u{array.itemsize}").copy() for array in subject.inputs]
    results = (ctypes.c_int64 * 1024)()
    slots = [results, *map(runtime.get_ranked_memref_descriptor, arrays)]
    engine.invoke("main", *(ctypes.pointer(ctypes.pointer(slot)) for slot in slots))
    return True


def _prepared(subject: Subject, toolchain: Toolchain, more: str = "") -> tuple[str, str] | None:
    """The module and its whole pipeline, which has only the passes that it needs."""
    given = without_encodings(str(given_text(subject, toolchain)))
    (text,), (after,) = (toolchain.run_passes([given], one) for one in ("", subject.options.passes))
    if not (isinstance(text, str) and isinstance(after, str)) or subject.options.script:
        return None
    passes = [subject.options.passes, more, *standard_lowering(toolchain, after)]
    return text, f"builtin.module({','.join(filter(None, passes))})"
