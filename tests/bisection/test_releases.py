"""Bisecting real releases."""

import json
import subprocess

import pytest

pytestmark = pytest.mark.releases

LADDER = ("16", "17", "19", "20", "21", "22", "24")
RESIZE = "test_resize.py::test_framework_mode[bilinear-i8-half_pixel-plain]"
COLLAPSE = "test_founding_bugs.py::test_collapse_keeps_the_encoding"
ELEMENTWISE = "test_founding_bugs.py::test_elementwise_keeps_the_encoding"


@pytest.mark.parametrize(
    ("case_id", "verdicts", "fixed"),
    [
        (RESIZE, ["wrong-result"] * 6 + ["pass"], [("22", "24")]),
        (COLLAPSE, ["unsupported"] * 2 + ["encoding-dropped"] * 3 + ["pass"] * 2, [("21", "22")]),
        (ELEMENTWISE, ["invalid-ir"] + ["encoding-dropped"] * 6, []),
    ],
    ids=["resize", "collapse", "elementwise"],
)
def test_the_history_of_a_bug(command, case_id, verdicts, fixed):
    done = command("bisect", case_id, "--json", *(f"--toolchain={name}" for name in LADDER))
    assert done.returncode == 0
    assert json.loads(done.stdout) == {
        "verdicts": dict(zip(LADDER, verdicts, strict=True)),
        "changes": [{"from": old, "to": new, "kind": "fixed"} for old, new in fixed],
    }


def test_with_no_bounds_it_uses_the_releases_at_hand(command):
    assert "compare/llvmorg-21.1.8...llvmorg-22.1" in command("bisect", COLLAPSE).stdout


def test_a_release_that_is_missing_is_an_error(command):
    done = command("bisect", COLLAPSE, "--toolchain=21", "--toolchain=23")
    assert (done.returncode, "toolchains install 23" in done.stderr) == (2, True)


@pytest.fixture
def checkout(tmp_path, folder_of):
    """Its commits select toolchains. 16 cannot parse the case, and `none` does not build."""
    folder = tmp_path / "llvm project"
    folder.mkdir()

    def git(*arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        return subprocess.check_output(
            ["git", *identity, *arguments], cwd=folder, text=True
        ).strip()

    git("init", "-q", "-b", "work")
    commits = []
    for release in ("19", "20", "16", "none", "21", "21", "22", "none", "22", "22"):
        (folder / "release").write_text("none" if release == "none" else str(folder_of(release)))
        git("add", "release")
        git("commit", "-q", "--allow-empty", "-m", release)
        commits.append(git("rev-parse", "HEAD"))
    build = 'test -d "$(cat release)" && ln -sfn "$(cat release)" out'
    options = ["--checkout", "llvm project", "--build", build, "--toolchain", "llvm project/out"]
    return git, commits, ["bisect", COLLAPSE, *options]


def test_a_checkout_is_bisected_and_left_as_it_was(command, checkout):
    git, commits, arguments = checkout
    done = command(*arguments, "--bad", commits[0], "--good", "HEAD~1", "--json")
    assert json.loads(done.stdout)["changes"] == [
        {"from": commits[5], "to": commits[6], "kind": "fixed"}
    ]
    assert (git("branch", "--show-current"), git("rev-parse", "HEAD")) == ("work", commits[-1])
    assert git("status", "--porcelain") == "?? out"
    assert git("for-each-ref", "refs/bisect") == ""


def test_commits_that_cannot_be_tested_widen_the_range(command, checkout):
    git, commits, arguments = checkout
    arguments[arguments.index("--build") + 1] += " && ! git log -1 --format=%s | grep -q 21"
    done = command(*arguments, "--bad", commits[0], "--good", commits[-1], "--json")
    assert json.loads(done.stdout)["changes"] == [
        {"from": commits[1], "to": commits[6], "kind": "fixed"}
    ]
    assert git("branch", "--show-current") == "work"


def test_ends_that_agree_and_uncommitted_work_are_refused(command, checkout, tmp_path):
    git, commits, arguments = checkout
    done = command(*arguments, "--good", commits[0], "--bad", commits[4])
    assert (done.returncode, "fails at both ends" in done.stdout) == (1, True)
    (tmp_path / "llvm project" / "release").write_text("my work")
    done = command(*arguments, "--bad", commits[0], "--good", commits[-1])
    assert (done.returncode, "uncommitted changes" in done.stderr) == (2, True)
    assert git("diff", "--name-only") == "release"
