import re
import subprocess
import sys
from pathlib import Path

import pytest

from mlir_harness import TOSA_TO_LINALG
from mlir_harness.judging.judge import judge
from mlir_harness.program.graph import Program
from mlir_harness.subjects.source import Source
from mlir_harness.subjects.subject import Options, Subject
from mlir_harness.supply.locate import open_toolchain
from mlir_harness.toolchains.bindings import Bindings
from mlir_harness.toolchains.environment import BUNDLED


class Faulty(Bindings):
    """The bundled LLVM, with a fault put into what the passes under test print."""

    def __init__(self):
        super().__init__(BUNDLED, "torch_mlir")
        self.fault = None

    def run_passes(self, modules, pipeline, **options):
        outputs = super().run_passes(modules, pipeline, **options)
        if not (self.fault and pipeline) or "reconcile" in pipeline:
            return outputs
        return [re.sub(*self.fault, out) if isinstance(out, str) else out for out in outputs]


@pytest.fixture(scope="session")
def llvm_for_the_session():
    with Faulty() as toolchain:
        yield toolchain


@pytest.fixture
def llvm(llvm_for_the_session):
    llvm_for_the_session.fault = None
    llvm_for_the_session.timeout = 60
    return llvm_for_the_session


@pytest.fixture
def case():
    """Makes a case of a program's value, or of a module's text."""

    def make(subject, inputs=(), expected=None, **options):
        if isinstance(subject, str):
            return Source(subject, Options(**options), inputs, expected)
        outputs = subject if isinstance(subject, list) else [subject]
        return Subject(Program.of(outputs), Options(**{"passes": TOSA_TO_LINALG, **options}))

    return make


@pytest.fixture
def verdict_of(llvm, case):
    def run(*given, fault=None, **options):
        llvm.fault = fault
        return judge([case(*given, **options)], llvm)[0]

    return run


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MLIR_HARNESS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "toolchains"


@pytest.fixture(scope="session")
def folder_of():
    """Where a release's tools are. A release that is missing fails the test."""

    def find(release):
        with open_toolchain(release) as toolchain:
            return toolchain.folder

    return find


@pytest.fixture
def command(tmp_path):
    """Runs `mlir-harness` as a user does, in an empty folder."""

    def run(*arguments, **options):
        program = Path(sys.executable).with_name("mlir-harness")
        options = {"cwd": tmp_path, "capture_output": True, "text": True} | options
        done = subprocess.run([program, *map(str, arguments)], **options)
        assert "Traceback" not in str(done.stdout) + str(done.stderr)
        return done

    return run
