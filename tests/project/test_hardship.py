"""Hard surroundings end in the right result or one clear message, and never in a false pass."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

ABS = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32> }"""


@pytest.fixture(autouse=True)
def file(tmp_path):
    (tmp_path / "a.mlir").write_text(ABS)


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "a.mlir"),
        ("run", "test_founding_bugs.py"),
        ("fuzz", "--seconds", 0.1, "--ops", "abs", "--passes", "cse", "-o", "found"),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_full_disk_for_the_page(command, arguments):
    done = command(*arguments, "--html", "/dev/full")
    assert done.returncode in (2, 4)
    assert "cannot write /dev/full: No space left" in done.stdout + done.stderr


def test_a_full_disk_for_standard_output(command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = command("check", "a.mlir", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode not in (0, 1)
    assert "No space left" in done.stderr


def test_a_cache_that_cannot_be_written(command):
    variables = os.environ | {"MLIR_HARNESS_CACHE": "a.mlir/cache", "NO_COLOR": "1"}
    done = command("run", "test_founding_bugs.py", env=variables)
    assert done.returncode == 0
    assert "\x1b" not in done.stdout


def test_the_suite_ignores_the_conftest_files_of_a_project(command, tmp_path):
    (tmp_path / "tests").mkdir()
    for folder in (tmp_path, tmp_path / "tests"):
        (folder / "conftest.py").write_text("import absent_package")
    assert command("run", "test_unary.py::test_clz_at_every_bit[plain]").returncode == 0


def test_two_runs_at_once(command, tmp_path):
    arguments = ("run", "test_founding_bugs.py", "--results", "results.json")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: command(*arguments, stdin=subprocess.DEVNULL), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    assert json.loads((tmp_path / "results.json").read_text())["executed"] > 0
