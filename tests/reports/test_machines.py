"""Shards and remote workers give the verdicts of one local run."""

import contextlib
import json
import os
import socket
import subprocess
import sys

import pytest

CASES = ("test_concat.py", "test_founding_bugs.py")
SERVER = """
import os, socket, sys
from execnet.script import socketserver
import execnet.gateway_base as base
socketserver.execmodel = base.get_execmodel("main_thread_only")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""
KILLER = """
import os, signal
seen = []
def pytest_runtest_call(item):
    seen.append(item)
    if len(seen) == 20:
        os.kill(os.getpid(), signal.SIGKILL)
"""


def cases_in(path):
    return json.loads(path.read_text())["cases"]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    path = tmp_path_factory.mktemp("local") / "results.json"
    arguments = ["run", *CASES, "--results", path]
    subprocess.run([sys.executable, "-m", "mlir_harness", *arguments], check=True)
    assert len(cases_in(path)) > 100
    return cases_in(path)


@contextlib.contextmanager
def socket_worker(folder, **variables):
    folder.mkdir()
    (folder / "killer.py").write_text(KILLER)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port, descriptor = listener.getsockname()[1], listener.fileno()
        server = subprocess.Popen(
            [sys.executable, "-c", SERVER, str(descriptor)],
            cwd=folder,
            pass_fds=[descriptor],
            env=os.environ | variables | {"PYTHONPATH": str(folder)},
        )
    try:
        yield server, f"--tx=socket=127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.mark.parametrize("plugins", ["", "killer"], ids=["sound", "one_is_killed"])
def test_two_socket_workers(command, tmp_path, local, plugins):
    (tmp_path / "ours.toml").write_text("format = 1")
    with (
        socket_worker(tmp_path / "a") as (_, first),
        socket_worker(tmp_path / "b", PYTEST_PLUGINS=plugins) as (victim, second),
    ):
        options = ["--results", "results.json", "--known-bugs", "ours.toml"]
        done = command("run", *CASES, first, second, *options)
        assert (victim.poll() == -9) == bool(plugins)
    assert done.returncode == 0, done.stdout
    assert cases_in(tmp_path / "results.json") == local
    assert f"\n{len(local)} programs," in done.stdout


def test_a_test_of_the_users_that_kills_its_worker_still_fails(pytester):
    pytester.makepyfile("import os\ndef test_dies(): os._exit(1)\ndef test_lives(): pass")
    pytester.runpytest_subprocess("-n1").assert_outcomes(passed=1, failed=1)


def test_shards_merge_into_one_report(command, tmp_path, local):
    for number in (1, 2):
        done = command("run", *CASES, "--shard", f"{number}/2", "--results", f"{number}.json")
        assert done.returncode == 0
        assert 0.3 < len(cases_in(tmp_path / f"{number}.json")) / len(local) < 0.7
    assert command("report", "1.json", "2.json", "-o", "all").returncode == 0
    assert cases_in(tmp_path / "all" / "results.json") == local
    assert f"{len(local)} programs" in (tmp_path / "all" / "report.html").read_text()
    half = command("report", "2.json", "-o", "half")
    assert (half.returncode, "Shard 1/2 is missing" in half.stdout) == (2, True)


def test_a_run_that_was_cut_short_is_no_pass(command, tmp_path):
    (tmp_path / "test_a.py").write_text("def test_a(check): raise KeyboardInterrupt")
    command("run", "test_a.py", "--results", "a.json")
    assert command("report", "a.json", "-o", "all").returncode == 2


@pytest.mark.parametrize("shard", ["0/2", "3/2", "two"])
def test_a_shard_that_does_not_exist(command, shard):
    done = command("run", "--shard", shard)
    assert (done.returncode, "is not like 2/4" in done.stderr) == (4, True)


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 2}'])
def test_results_that_are_not_ours(command, tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    done = command("report", "a.json", "-o", "all")
    assert (done.returncode, "a.json" in done.stderr) == (2, True)
