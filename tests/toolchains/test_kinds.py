"""Each way of naming a toolchain, and each way in which one can be missing or broken."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch_mlir

from mlir_harness import F32, I32, argument, tosa
from mlir_harness.judging.judge import judge
from mlir_harness.supply.locate import open_toolchain
from mlir_harness.toolchains.process import run_tool

CASE = "test_founding_bugs.py::test_resize_offset_is_signed"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def wrappers(tmp_path, folder_of):
    """Only the two tools, as scripts that count their calls."""
    for name in ("mlir-opt", "mlir-runner"):
        real = folder_of("22") / "bin" / name
        script(tmp_path / "my llvm/bin" / name, f'echo {name} >> "{tmp_path}/calls"\n"{real}" "$@"')
    return tmp_path / "my llvm"


@pytest.mark.releases
def test_wrapper_scripts_are_batched(wrappers, case, tmp_path):
    cases = [case(tosa.abs(argument([n, -n], I32))) for n in range(100)]
    cases += [case(tosa.abs(argument(np.ones(n), F32))) for n in range(1, 29)]
    with open_toolchain(str(wrappers)) as toolchain:
        assert {verdict.kind for verdict in judge(cases, toolchain)} == {"pass"}
    calls = (tmp_path / "calls").read_text().split()
    # Once for the options that it takes, and once for all the programs.
    assert calls.count("mlir-runner") == 2
    assert len(calls) < 15


@pytest.mark.releases
def test_tools_and_bindings_tell_failures_apart_alike(wrappers, case, llvm):
    def resized(**declared):
        image = argument(np.ones((1, 2, 2, 1)), F32, **declared)
        return tosa.resize(image, "nearest", (2, 1, 2, 1))

    pixel = tosa.resize(argument(np.ones((1, 1, 1, 2)), F32), "nearest", (1, 1, 1, 1))
    hang = """func.func @main(%b: i1) { cf.br ^again
      ^again: cf.cond_br %b, ^again, ^out
      ^out: return }"""
    values = [
        resized(),
        resized(encoding='"e"'),
        pixel.declared([0]),
        resized(dynamic=[1]),
        resized(),
    ]
    cases = [*map(case, values), case(hang, [True], []), case("\n func.func @", [], [])]
    kinds = ["pass", "invalid-ir", "crash", "compile-error", "pass", "timeout", "invalid-input"]
    llvm.timeout = 3
    with open_toolchain(str(wrappers), timeout=3) as tools:
        ours, theirs = judge(cases, tools), judge(cases, llvm)
    assert [one.kind for one in ours] == [one.kind for one in theirs] == kinds
    for index in (1, 2, 6):
        assert ours[index].chief.detail[:60] == theirs[index].chief.detail[:60]


def test_a_prefixed_copy_under_a_named_python(command):
    done = command("run", CASE, "--toolchain", f"{sys.executable}:torch_mlir")
    assert done.returncode == 0
    assert f"bindings of {sys.executable}:torch_mlir" in done.stdout


def test_a_build_folder_with_bindings(command, tmp_path):
    packages = tmp_path / "build/tools/mlir/python_packages/mlir_core"
    packages.mkdir(parents=True)
    (packages / "torch_mlir").symlink_to(torch_mlir.__path__[0])
    done = command("run", CASE, "--toolchain", "build")
    assert (done.returncode, f"bindings of {tmp_path}/build" in done.stdout) == (0, True)


def test_the_environments_own_package_comes_first(command, tmp_path, monkeypatch):
    (tmp_path / "site/mlir/_mlir_libs").mkdir(parents=True)
    for module in ("ir", "passmanager", "execution_engine"):
        (tmp_path / f"site/mlir/{module}.py").write_text(f"from torch_mlir.{module} import *")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert "this environment's mlir package" in command("run", CASE).stdout


def test_the_placeholder_package_is_named(command, tmp_path, monkeypatch):
    metadata = tmp_path / "site/mlir_python_bindings-0.0.1.dist-info/METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Name: mlir-python-bindings\nVersion: 0.0.1\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    done = command("run", CASE)
    assert (done.returncode, "empty placeholder" in done.stderr) == (4, True)


@pytest.mark.parametrize("workers", ["0", "2"])
@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("23", "mlir-harness toolchains install 23"),
        ("nowhere", "there is no toolchain nowhere"),
        ("empty", "has no bin/mlir-opt"),
        ("no-runner", "neither mlir-runner nor mlir-cpu-runner"),
        ("mute", "does not say which LLVM"),
        ("not.whl", "not a whole wheel"),
        (sys.executable, "No module named 'mlir'"),
    ],
)
def test_a_missing_or_broken_one_is_an_error(
    command, tmp_path, own_cache, name, complaint, workers
):
    (tmp_path / "empty").mkdir()
    (tmp_path / "not.whl").write_text("text")
    for tool in ("no-runner/bin/mlir-opt", "mute/bin/mlir-opt", "mute/bin/mlir-runner"):
        script(tmp_path / tool, "exit 0")
    done = command("run", CASE, "--toolchain", name, "-n", workers)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert complaint in done.stdout + done.stderr


@pytest.mark.releases
@pytest.mark.parametrize("body", ["exit 0", "exit 1", "no-such-program"])
def test_a_broken_runner_is_not_a_green_run_or_a_compiler_bug(command, wrappers, body):
    script(wrappers / "bin/mlir-runner", body)
    done = command("run", CASE, "--toolchain", wrappers)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "mlir-runner" in done.stdout + done.stderr


@pytest.mark.releases
def test_the_list(command):
    rows = [line.split() for line in command("toolchains").stdout.splitlines()]
    assert ["bundled", "24.0.0git", "10dbfc4863c9", "bindings", "bundled"] in rows
    assert {"16", "17", "19", "20", "21", "22"} <= {row[1].split(".")[0] for row in rows}


@pytest.mark.releases
def test_a_release_that_only_the_system_has_gets_its_command(command, own_cache):
    done = command("toolchains", "install", "99")
    assert (done.returncode, "sudo apt-get install mlir-99-tools" in done.stderr) == (2, True)


@pytest.mark.releases
def test_two_installs_at_once(command, own_cache):
    install = [Path(sys.executable).with_name("mlir-harness"), "toolchains", "install", "21"]
    with subprocess.Popen(install) as one, subprocess.Popen(install) as other:
        assert (one.wait(), other.wait()) == (0, 0)
    done = command("bisect", CASE, "--toolchain", "21", "--json")
    assert json.loads(done.stdout)["verdicts"] == {"21": "pass"}
    assert command("toolchains", "remove", "21").returncode == 0
    assert [path for path in own_cache.iterdir() if path.is_dir()] == []


def test_a_tool_gets_the_timeout_for_each_part_and_no_more():
    talks = ["sh", "-c", "for n in 1 2 3 4 5 6; do echo $n >&2; sleep 0.3; done"]
    assert run_tool(talks, b"", 1, parts=6).death is None
    assert run_tool(talks, b"", 1).death.kind == "timeout"
    assert run_tool(["sleep", "600"], b"", 0.2, parts=10_000).death.kind == "timeout"
