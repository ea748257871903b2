"""The docs agree with the code."""

import re
import runpy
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
