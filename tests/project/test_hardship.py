"""A machine that is out of room gives one clear message, and never a pass."""

import os
import subprocess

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
