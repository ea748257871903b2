"""`mlir-harness fuzz`, on real bugs of the bundled LLVM."""

import json
import signal
import subprocess
import sys
import time

import pytest

HUNT = ("fuzz", "--ops", "reduce_max,clamp", "--passes", "canonicalize", "--json", "-o", "found")


def findings_in(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda one: one.name)
def test_findings_outlive_the_campaign_and_fail_again(command, tmp_path, stop):
    arguments = [sys.executable, "-m", "mlir_harness", *HUNT, "--no-known-bugs"]
    with subprocess.Popen([*arguments, "--seconds", "120"], cwd=tmp_path) as process:
        while not (tmp_path / "found" / "campaign.json").exists():
            assert process.poll() is None
            time.sleep(0.1)
        second = command(*HUNT, "--seconds", 1)
        process.send_signal(stop)
    assert "another campaign is running" in second.stderr
    resumed = command(*HUNT, "--no-known-bugs", "--seconds", 0.1, "--html", "page.html")
    found = findings_in(resumed.stdout)
    assert resumed.returncode == 1
    assert "wrong-result" in {one["verdict"] for one in found}
    assert "<svg" in (tmp_path / "page.html").read_text()
    for one in found[:4]:
        options = ["--passes", one["passes"], "--opt-level", one["opt_level"], "--json"]
        again = command("check", one["file"], *options)
        assert json.loads(again.stdout)["verdict"] == one["verdict"]
    merged = command("report", "found", "-o", "merged")
    assert merged.returncode == 1
    assert len([*tmp_path.glob("merged/*/repro.mlir")]) == len(found)


def test_a_sound_op_raises_no_alarm(command):
    done = command("fuzz", "--ops", "bitwise_and", "--passes", "cse", "--seconds", 3, "-o", "found")
    assert done.returncode == 0
    assert "100.0% executed. Findings: 0 new" in done.stdout
