"""The HTML report, as headless Chromium sees it."""

import html
import json
import re
import subprocess

import numpy as np
import pytest

from mlir_harness import F32
from mlir_harness.execution.frames import Run
from mlir_harness.judging.verdict import Comparison
from mlir_harness.reports.heat_maps import heat_maps
from mlir_harness.reports.page import page_of
from mlir_harness.reports.results import FAILED, Results
from mlir_reference.tensor import Tensor

MARKUP = "<img src=x onerror=\"document.title='hit'\"><script>document.title='hit'</script>"
PROBE = """<script>
document.querySelector("button").click();
const all = (selector) => [...document.querySelectorAll(selector)];
document.documentElement.textContent = JSON.stringify({
  title: document.title, text: document.body.innerText, selected: String(getSelection()),
  headings: all("h2").map((one) => one.textContent), foreign: all("img, link, [src]").length,
  maps: all("svg").map((one) => one.getBoundingClientRect().width),
  requests: performance.getEntriesByType("resource").length,
});
</script>"""


def in_chromium(path):
    probed = path.with_name("probed.html")
    probed.write_text(path.read_text() + PROBE)
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={path.parent / 'c'}"]
    command = ["chromium", *flags, *quiet, "--dump-dom", probed.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    return json.loads(html.unescape(re.search(r"\{.*\}", dom, re.DOTALL)[0]))


@pytest.mark.releases
def test_a_wrong_result_with_markup_in_its_names(command, tmp_path):
    name = MARKUP.replace('"', "\\22")
    file = tmp_path / "<b>a.mlir"
    file.write_text(
        f"""func.func @"{name}"(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {{
          %y = tosa.abs %x {{note = "{name}"}} : (tensor<2x3xi32>) -> tensor<2x3xi32>
          return %y : tensor<2x3xi32> }}"""
    )
    np.savez(tmp_path / "<b>a.inputs.npz", np.int32([[1, 2, 3], [4, 5, 6]]))
    np.savez(tmp_path / "<b>a.expected.npz", np.int32([[9, 9, 9], [4, 5, 6]]))
    assert command("check", file.name, "--html", "out/page.html").returncode == 1
    seen = in_chromium(tmp_path / "out" / "page.html")
    assert (seen["title"], seen["foreign"], seen["requests"]) == ("mlir-harness: 1 new", 0, 0)
    assert f"<b>a.mlir @{MARKUP}" in seen["text"]
    assert seen["headings"][:4] == [
        "New failures", "Known bugs", "Fixed in this toolchain", "Ops by type"
    ]  # fmt: skip
    assert len(seen["maps"]) == 3
    assert min(seen["maps"]) > 100
    assert seen["selected"].startswith("mlir-harness bisect '<b>a.mlir'")


def maps_of(expected, actual):
    run = Run((np.float32(actual),), (np.shape(actual),), (), False)
    return heat_maps(Comparison([Tensor.exactly(expected, F32)], [run], {}))


def test_one_wrong_column_of_a_large_image_shows():
    expected = np.random.default_rng(0).normal(size=(1, 500, 701, 3))
    actual = expected.copy()
    actual[0, :, 700, 1] += 1
    maps = maps_of(expected, actual)
    assert maps["caption"].startswith("[0, :, :, 1]")
    assert len(maps["difference"]) <= 40
    assert all(re.fullmatch("-+[W-Z]", row) for row in maps["difference"])


@pytest.mark.parametrize(
    "shape", [(), (1,), (7,), (1001,), (1, 1, 1, 5), (300, 1), (2, 3, 4, 1, 2)]
)
@pytest.mark.parametrize("number", [0, np.inf, np.nan, 3e38])
def test_any_shape_and_number_has_maps(shape, number):
    maps = maps_of(np.full(shape, number), np.full(shape, -1))
    assert re.fullmatch("[W-Z]+ *", "".join(maps["difference"]))
    assert [*map(len, maps["expected"])] == [*map(len, maps["actual"])]


def test_the_page_does_not_grow_with_the_cases():
    results = Results()
    example = {"name": "n", "detail": "d" * 500, "passes": "", "ir": "", "commands": []}
    for number in range(50_000):
        cause = {"state": FAILED, "title": f"cause {number % 5000}", "about": "", "link": ""}
        record = {"name": f"case {number}", "toolchain": "T", "verdict": "crash", "fixed": {}}
        record |= {"executed": False, "causes": [cause], "cells": ["tosa.add f32"]}
        results.add(record | {"example": example | {"maps": None}})
    page = page_of(results)
    assert "50000 programs" in page
    assert "And 4000 more causes" in page
    assert len(page) < 1 << 20
