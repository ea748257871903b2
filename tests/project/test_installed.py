"""`mlir-harness run` does its job outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def repository(tmp_path):
    """The work tree as it stands, committed."""
    copy = tmp_path / "repository"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        call("git", *step, cwd=copy)
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_run(repository, tmp_path, origin):
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "-o", tmp_path, repository)
        (source,) = tmp_path.glob("*.whl")
    environment = tmp_path / "environment"
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    python = environment / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    # The dependencies are borrowed. A path that is added this way brings no editable install.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(site.getsitepackages()[0])
    shutil.rmtree(repository)
    variables = {name: item for name, item in os.environ.items() if name != "PYTHONPATH"}
    arguments = ("run", "-k", "founding or (test_resize and plain)")
    output = call(environment / "bin" / "mlir-harness", *arguments, cwd=tmp_path, env=variables)
    assert f"rootdir: {packages.resolve()}/mlir_cases" in output
    assert "elementwise-drops-encoding" in output
    assert " passed" in output
    (tmp_path / "test_own.py").write_text("def test_own(): assert True")
    call(environment / "bin" / "mlir-harness", "run", "test_own.py", "-Werror", cwd=tmp_path)
