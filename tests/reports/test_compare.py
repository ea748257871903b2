"""What a bump of LLVM changes, on real releases."""

import json

import pytest

pytestmark = pytest.mark.releases
CASES = ["test_resize.py", "test_binary.py", "-k", "plain and (negative_offset or ignoring_nan)"]


def changes_in(done):
    return {(one["change"], one["cause"]) for one in map(json.loads, done.stdout.splitlines())}


def test_both_ways(command):
    command("run", *CASES, "--results", "new.json")
    forward = command("compare", "19", "new.json", "--json", *CASES)
    backward = command("compare", "new.json", "19", "--json", *CASES)
    assert (forward.returncode, backward.returncode) == (0, 1)
    bug, refusal = "resize-int-negative-offset", "TOSA has no nan_mode yet"
    assert {("fixed", bug), ("supported", refusal)} <= changes_in(forward)
    assert {("broke", bug), ("unsupported", refusal)} <= changes_in(backward)
    assert "Became unsupported:" in backward.stderr
    same = command("compare", "new.json", "new.json")
    assert (same.returncode, "Nothing changed" in same.stdout) == (0, True)


def test_a_run_that_did_not_happen_is_no_answer(command):
    done = command("compare", "bundled", "22", "test_absent.py")
    assert (done.returncode, "test_absent" in done.stderr) == (2, True)
