"""Holds our kernels against Arm's TOSA reference model, on the suite's programs and on new data.

Usage: python -m tools.cross_check ARM_BIN PROGRAMS_PER_OP
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from mlir_harness.ir.build import build
from mlir_harness.ir.spellings import Spellings
from mlir_harness.judging.differences import describe
from mlir_harness.ops.table import OPERATIONS
from mlir_harness.program.graph import Arguments, Node, Program, Value
from mlir_harness.reduction.editing import edited, with_data
from mlir_harness.subjects import data
from mlir_harness.subjects.subject import Subject
from mlir_harness.tables import Table
from mlir_harness.toolchains.environment import bundled
from mlir_reference.dtypes import F8E5M2
from tools.suite_cases import cases_by_op, types_of

AGREES = "agrees"


def _sample(op: str, cases: Sequence[Subject], count: int) -> Iterator[Program]:
    """Each pair of types in turn. Every other program gets new data, if that is defined."""
    by_types = defaultdict(list)
    for case in random.Random(op).sample(cases, len(cases)):
        assert case.program
        types = (declared for node in case.program.nodes for declared in node.types)
        if case.inputs and not any(one.dynamic or one.encoding for one in types):
            by_types[types_of(case)].append(case.program)
    programs = filter(None, chain.from_iterable(zip_longest(*by_types.values())))
    for number, program in enumerate(islice(programs, count)):
        yield (number % 2 and _with_new_data(program, number)) or program


def _with_new_data(program: Program, seed: int) -> Program | None:
    def edit(node: Node, _: Arguments) -> list[Value] | None:
        if not node.op.is_argument:
            return None
        old, place = node.results[0], program.nodes.index(node)
        return with_data(node, data.made(data.typical, old.dtype, old.shape, seed, place))

    return edited(program, edit)


def _outcome(arm: Path, program: Program, text: str) -> str:
    inputs = [f"TosaInput_{place}" for place in range(len(program.parameters))]
    outputs = [f"TosaOutput_{place}" for place in range(len(program.outputs))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, array in zip(inputs, program.inputs, strict=True):
            # The model's files hold f8E5M2 as its bits.
            stored = array.view(np.uint8) if array.dtype == F8E5M2.storage else array
            np.save(folder / f"{name}.npy", stored)
        description: dict[str, object] = {"tosa_file": "graph.tosa"}
        for side, names in (("ifm", inputs), ("ofm", outputs)):
            description |= {f"{side}_name": names, f"{side}_file": [f"{n}.npy" for n in names]}
        (folder / "test.json").write_text(json.dumps(description))
        steps = (
            [str(arm / "tosa-translate"), "--serialize", "-o", "graph.tosa"],
            [str(arm / "tosa_reference_model"), "--test_desc", "./test.json"],
        )
        for step in steps:
            # Without a PATH, a model that aborts cannot start gdb.
            done = subprocess.run(
                step,
                input=text,
                text=True,
                capture_output=True,
                cwd=folder,
                env=os.environ | {"PATH": ""},
            )
            if done.returncode:
                said = " ".join((done.stderr + done.stdout).split())
                return f"{Path(step[0]).name} refuses: {said[:300]}"
        for name, value in zip(outputs, program.outputs, strict=True):
            got = np.load(folder / f"{name}.npy")
            if got.dtype.kind == "V" or value.dtype is F8E5M2:
                got = got.view(value.dtype.storage)
            got = got.reshape(value.shape) if value.shape == () else got
            if got.shape != value.shape:
                return f"differs: shape {got.shape}, not {value.shape}"
            if not value.reference.admits(got).all():
                return f"differs: {describe(value.reference, got, 'the bound', {})}"
    return AGREES


def _explanations() -> list[tuple[str, str]]:
    with Table.of_file(Path(__file__).with_name("cross_check.toml")) as file:
        tables = file.tables("explained")
    return [(table.get("outcome", str), table.get("reason", str)) for table in tables]


def main(arm: Path, count: int) -> int:
    cases = cases_by_op()
    ops = [op.name for op in OPERATIONS if op.name.startswith("tosa.")]
    programs = [(op, program) for op in ops for program in _sample(op, cases[op], count)]
    with bundled() as llvm:
        texts = [build(program, Spellings.of(llvm)) for _, program in programs]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(_outcome, [arm] * len(texts), (p for _, p in programs), texts))
    counts: Counter[str] = Counter()
    for (op, program), outcome in zip(programs, outcomes, strict=True):
        node = program.operations[0]
        line = f"{op} {node.op.data_type(node)} -> {node.results[0].dtype} {outcome}"
        reasons = [why for pattern, why in _explanations() if re.search(pattern, line, re.DOTALL)]
        kind = AGREES if outcome == AGREES else next(iter(reasons), "unexplained")
        counts[kind] += 1
        if kind == "unexplained":
            print(line)
    agreeing = {
        op for (op, _), outcome in zip(programs, outcomes, strict=True) if outcome == AGREES
    }
    unchecked = [op for op in ops if op not in agreeing]
    print("\n".join(f"{number:6}  {kind}" for kind, number in counts.most_common()))
    print(f"{len(agreeing)} of {len(ops)} ops agree on some program; not: {unchecked}")
    return int(bool(counts["unexplained"] or unchecked))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute(), int(sys.argv[2])))
