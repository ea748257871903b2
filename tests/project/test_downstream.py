"""A project that sets its options once, and runs the action."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
BUG = "clamp-ignore-nan-folded-away"
CLAMP = """func.func @main(%x: tensor<9xf32>) -> tensor<9xf32> {
  %0 = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE}
      : (tensor<9xf32>) -> tensor<9xf32>
  return %0 : tensor<9xf32>
}"""


def act(folder, **inputs):
    """Runs the action's last step as GitHub does. The first only installs this package."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    given = {name: one["default"] for name, one in action["inputs"].items()} | inputs
    step = action["runs"]["steps"][-1]
    assert "${{" not in step["run"]
    variables = {
        name: given.pop(re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", text)[1])
        for name, text in step["env"].items()
    }
    assert not given
    variables["GITHUB_STEP_SUMMARY"] = str(folder / "summary.md")
    variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(shell, cwd=folder, env=os.environ | variables).returncode


@pytest.fixture
def example(tmp_path):
    return Path(shutil.copytree(ROOT / "examples" / "downstream", tmp_path / "example"))


def test_the_example_passes_under_its_workflow(example):
    workflow = yaml.safe_load((example / ".github" / "workflows" / "numerics.yml").read_text())
    assert act(example, **workflow["jobs"]["numerics"]["steps"][-1]["with"]) == 0
    assert "3 programs\\, 3 executed" in (example / "summary.md").read_text()
    assert 'tests="3"' in (example / "mlir-harness-results" / "junit.xml").read_text()


def test_a_pipeline_that_does_too_little_fails_the_job(example):
    hostile = "out; touch hit $(touch hit)"
    assert act(example, cases="tests -k gate", passes="cse", output=hostile) == 1
    assert "missed\\-fold" in (example / "summary.md").read_text()
    assert "--passes cse" in (example / hostile / "report.html").read_text()
    assert not (example / "hit").exists()


def test_no_workflow_may_write():
    for path in ROOT.glob(".github/workflows/*.yml"):
        workflow = yaml.safe_load(path.read_text())
        assert workflow["permissions"] == {"contents": "read"}
        assert not any("permissions" in job for job in workflow["jobs"].values())


def test_settings_hold_below_their_folder_and_yield_to_options(command, tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.mlir-harness]\npasses = 'canonicalize'")
    (inner := tmp_path / "inner").mkdir()
    (inner / "pyproject.toml").write_text("[project\nname = 'another'")
    (inner / "a.mlir").write_text(CLAMP)
    assert BUG in command("check", "a.mlir", cwd=inner).stdout
    assert command("check", "a.mlir", "--passes", "", cwd=inner).returncode == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[tool.mlir-harness]\ntoolchian = '21'", "unknown key toolchian; did you mean toolchain"),
        ("[tool.mlir-harness]\nknown_bugs = 'a'", "did you mean known-bugs"),
        ("[tool.mlir_harness]\ntoolchain = '21'", "must be spelt [tool.mlir-harness]"),
        ("[tool.mlir-harness]\ntoolchain = 21", "toolchain must be a string"),
        ("[tool.mlir-harness]\nknown-bugs = ['a.toml']", "a.toml, which is not a file"),
        ("[tool.mlir-harness]\npasses = 'no-such-pass'", "no-such-pass"),
    ],
)
@pytest.mark.parametrize("arguments", [("check", "a.mlir"), ("run", "test_founding_bugs.py")])
def test_a_bad_setting_is_named(command, tmp_path, arguments, text, said):
    (tmp_path / "pyproject.toml").write_text(text)
    done = command(*arguments)
    assert done.returncode in (2, 4)
    assert said in done.stderr
