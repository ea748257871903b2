"""The docs agree with the code."""

import os
import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_pages_are_current():
    for name, page in runpy.run_path(str(ROOT / "tools" / "doc_tables.py"))["PAGES"].items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == page(), "run: make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_example_cases_pass(pytester):
    blocks = [
        b for page in PAGES for b in re.findall(r"```python\n(.*?)```", page.read_text(), re.S)
    ]
    examples = [block for block in blocks if "def test_" in block]
    pytester.makepyfile(**{f"test_{number}": text for number, text in enumerate(examples)})
    result = pytester.runpytest_subprocess()
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] >= len(examples) > 0


def test_the_example_entry_accounts_for_its_witness(command, tmp_path):
    (entry,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/known-bugs.md").read_text(), re.S)
    (tmp_path / "ours.toml").write_text(entry)
    done = command("run", "test_known_bugs.py", "-k", "our-clamp", "--known-bugs", "ours.toml")
    assert " 1 xfailed" in done.stdout


MODEL = """func.func @main(%x: tensor<9xf32>) -> tensor<9xf32> {
  %0 = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE}
      : (tensor<9xf32>) -> tensor<9xf32>
  return %0 : tensor<9xf32>
}"""
# Other tests stand in for a checkout of LLVM, for other machines, and for changing the cache.
OUT_OF_REACH = re.compile("--checkout|ssh=|toolchains (install|remove)")
SHORTER = {"--seconds 600": "--seconds 1 --ops abs", "sweep exp": "sweep exp --step 99991"}


def commands_of(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)).replace("\\\n", "")
    for long, short in SHORTER.items():
        blocks = blocks.replace(long, short)
    lines = (line for line in blocks.splitlines() if line.startswith("mlir-harness"))
    return [shlex.split(line, comments=True)[1:] for line in lines if not OUT_OF_REACH.search(line)]


@pytest.mark.releases
@pytest.mark.parametrize("page", [*filter(commands_of, PAGES)], ids=lambda page: page.name)
def test_the_example_commands_work(command, tmp_path, page):
    (tmp_path / "model.mlir").write_text(MODEL)
    for words in commands_of(page):
        runs_the_suite = words[0] in ("run", "compare", "ci")
        fewer = {"PYTEST_ADDOPTS": "-k founding"}
        done = command(*words, env=os.environ | (fewer if runs_the_suite else {}))
        finds_bugs = words[0] in ("check", "fuzz", "compare", "report")
        assert done.returncode in (0, int(finds_bugs)), done.stdout + done.stderr
