"""Nightlies, from a local page of upstream's form.

One wheel is the whole bundled LLVM. The others borrow its code, and the early ones among them run
cse where canonicalize is asked for, so that a real bug of that pass starts on one day.
"""

import functools
import http.server
import json
import subprocess
import sys
import threading
import urllib.parse
import zipfile
from pathlib import Path

import pytest
import torch_mlir

BUG = "clamp-ignore-nan-folded-away"
FIRST_BAD = 12
WITHOUT_CANONICALIZE = """
import torch_mlir.passmanager as real
class PassManager:
    parse = staticmethod(lambda text: real.PassManager.parse(text.replace("canonicalize", "cse")))
"""


def version(day):
    return f"202612{day:02}+0{day:02}abcdef"


def filename(day):
    return f"mlir_python_bindings-{version(day)}-py3-none-any.whl"


class Page(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(urllib.parse.unquote(self.path))
        if self.path.endswith(".whl") and len(self.server.asked) == self.server.stall_at:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"PK")
            self.server.stalled.set()
            self.rfile.read(1)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def page(tmp_path, own_cache, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    names = [filename(day) for day in range(1, 21)]
    for day, name in enumerate(names, 1):
        with zipfile.ZipFile(site / name, "w") as wheel:
            wheel.writestr("mlir/_mlir_libs/marker", "")
            wheel.writestr(f"mlir_python_bindings-{version(day)}.dist-info/METADATA", "")
            for module in ("ir", "passmanager", "execution_engine"):
                early = module == "passmanager" and day < FIRST_BAD
                text = WITHOUT_CANONICALIZE if early else f"from torch_mlir.{module} import *"
                wheel.writestr(f"mlir/{module}.py", text)
    names += [filename(25).replace("py3-none-any", "cp39-cp39-win_amd64"), "other-1.0.tar.gz"]
    links = "".join(f'<a href="{urllib.parse.quote(name)}">{name}</a><br>' for name in names)
    (site / "index.html").write_text(links)
    handler = functools.partial(Page, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.asked, server.stall_at, server.stalled, server.site = [], 0, threading.Event(), site
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("MLIR_HARNESS_NIGHTLY_PAGE", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "day"),
    [("nightly", 20), ("2026-12-05", 5), ("20261206", 6), ("007abcd", 7), (version(8), 8)],
)
def test_by_date_commit_or_newest(command, page, name, day):
    assert f"(0{day:02}abcdef)" in command("toolchains", "install", name).stdout


def test_a_kept_one_needs_no_page(command, page):
    command("toolchains", "install", "20261205")
    (page.site / filename(5)).unlink()
    page.asked.clear()
    assert (
        command(
            "run", "-k", "offset_is_signed", "test_founding_bugs.py", "--toolchain", "20261205"
        ).returncode
        == 0
    )
    assert page.asked == []


def test_one_that_is_not_there(command, page):
    done = command("toolchains", "install", "20261225")
    assert (done.returncode, f"from {version(1)} to {version(20)}" in done.stderr) == (2, True)


def test_a_whole_wheel_from_the_page_and_by_its_path(command, page):
    package = Path(torch_mlir.__path__[0])
    with zipfile.ZipFile(page.site / filename(20), "w") as wheel:
        for path in package.rglob("*"):
            wheel.write(path, path.relative_to(package.parent))
    names = ("nightly", str(page.site / filename(20)))
    done = command("bisect", BUG, "--json", *(f"--toolchain={name}" for name in names))
    assert json.loads(done.stdout)["verdicts"] == dict.fromkeys(names, "wrong-result")


BISECT = ("bisect", BUG, "--toolchain", "20261201", "--toolchain", "nightly", "--json")


def test_bisecting_steps_around_a_dead_link(command, page):
    (page.site / filename(10)).unlink()
    done = command(*BISECT)
    answer = json.loads(done.stdout)
    assert answer["changes"] == [{"from": version(11), "to": version(12), "kind": "broke"}]
    assert answer["verdicts"][version(10)] == "unsupported"
    assert len(answer["verdicts"]) <= 8
    assert "llvm-project/compare/011abcdef...012abcdef" in done.stderr


def test_a_killed_bisection_resumes_and_leaves_nothing_broken(command, page, own_cache):
    page.stall_at = 5
    with subprocess.Popen([sys.executable, "-m", "mlir_harness", *BISECT]) as process:
        assert page.stalled.wait(120)
        process.kill()
    # Whatever was tested before the kill cannot be tested again.
    (own_cache / version(10) / "mlir" / "ir.py").unlink()
    answer = json.loads(command(*BISECT).stdout)
    assert answer["changes"] == [{"from": version(11), "to": version(12), "kind": "broke"}]
    assert "unsupported" not in answer["verdicts"].values()
    assert page.asked.count(f"/{filename(1)}") == 1
    assert not list(own_cache.glob(".*.partial"))


def test_the_nightly_job_bisects_and_reduces_a_new_failure(command, page, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    cases = f"--cases=test_known_bugs.py -k {BUG} --no-known-bugs"
    assert command("ci", "-o", "out", "--toolchain=nightly", "--bisect", cases).returncode == 1
    assert f"first bad:  {version(FIRST_BAD)}" in (tmp_path / "summary.md").read_text()
    assert "tosa.clamp" in (tmp_path / "out" / "reproducers" / "1" / "repro.mlir").read_text()
