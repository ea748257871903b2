"""Bisects an LLVM checkout with `git bisect run` and the user's build command."""

import contextlib
import dataclasses
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlir_harness.bisection.journal import Journal
from mlir_harness.bisection.observation import Observation
from mlir_harness.bisection.search import Change, Result, failure_to_follow
from mlir_harness.errors import UsageError

STEP = "MLIR_HARNESS_BISECT_STEP"
"""Set for the copies of this command that git runs. It names the file with their orders."""

_OLD, _NEW, _SKIP = 0, 1, 125
ABORT = 128


@dataclass(frozen=True)
class Checkout:
    folder: Path
    build: str
    observe_build: Callable[[], Observation]
    journal: Journal
    tell: Callable[[str, Observation], None]

    def git(self, *arguments: str) -> str:
        try:
            done = subprocess.run(
                ["git", "-C", self.folder, *arguments], capture_output=True, text=True
            )
        except OSError as error:
            raise UsageError(f"cannot run git: {error.strerror}") from None
        if done.returncode:
            raise UsageError(f"git {arguments[0]} failed in {self.folder}: {done.stderr.strip()}")
        return done.stdout.strip()

    def bisect(self, good: str, bad: str, command: Sequence[str]) -> Result:
        """`command` is this same command line. The good end is the newer one when seeking a fix."""
        old, new = self._ends(good, bad)
        with self._bisecting():
            ends = {commit: self._at(commit) for commit in (old, new)}
            followed = failure_to_follow(ends[old], ends[new])
            if {one.state(followed) for one in ends.values()} != {"good", "bad"}:
                return Result(ends, followed=followed, is_complete=False)
            self.git("bisect", "old", old)
            self.git("bisect", "new", new)
            seen = ends | self._run(command, ends[old], ends[new])
            first = self.git("rev-parse", "refs/bisect/new")
            olds = self.git("for-each-ref", "--format=%(objectname)", "refs/bisect/old-*").split()
        skipped = self.git("rev-list", "--reverse", first, "--not", *olds).split()[:-1]
        history = [old, *self.git("rev-list", "--reverse", "--topo-order", f"{old}..{new}").split()]
        last = self.git("rev-parse", f"{(skipped or [first])[0]}^")
        broke = ends[new].state(followed) == "bad"
        change = Change(last, first, "broke" if broke else "fixed", skipped)
        return Result({one: seen[one] for one in history if one in seen}, [change], followed)

    def step(self, orders: Path) -> int:
        """Tests the commit that is checked out, and gives git its exit status."""
        old, new = (Observation.from_json(one) for one in json.loads(orders.read_text()))
        commit = self.git("rev-parse", "HEAD")
        observation = self._observed(commit)
        Journal(orders.with_name("seen")).add(commit, observation)
        followed = failure_to_follow(old, new)
        state = observation.state(followed)
        return _SKIP if state == "skip" else _OLD if state == old.state(followed) else _NEW

    def _ends(self, good: str, bad: str) -> tuple[str, str]:
        one, other = (
            self.git("rev-parse", "--verify", "--end-of-options", f"{end}^{{commit}}")
            for end in (good, bad)
        )
        base = self.git("merge-base", one, other)
        if base not in (one, other) or one == other:
            raise UsageError(f"one of {good} and {bad} must be an earlier commit behind the other")
        return (one, other) if base == one else (other, one)

    @contextlib.contextmanager
    def _bisecting(self) -> Iterator[None]:
        if (self.folder / self.git("rev-parse", "--git-path", "BISECT_START")).exists():
            raise UsageError(f"{self.folder} is being bisected. End that with: git bisect reset")
        if self.git("status", "--porcelain", "--untracked-files=no"):
            raise UsageError(f"{self.folder} has uncommitted changes. Commit or stash them first.")
        self.git("bisect", "start")
        try:
            yield
        finally:
            self.git("bisect", "reset")

    def _run(self, command: Sequence[str], *ends: Observation) -> dict[str, Observation]:
        with tempfile.TemporaryDirectory() as scratch:
            orders = Path(scratch, "orders")
            orders.write_text(json.dumps([dataclasses.asdict(end) for end in ends]))
            # git runs it at the checkout's top, and the command's paths are relative to here.
            back = ["sh", "-c", 'cd "$0" && exec "$@"', str(Path.cwd()), *command]
            done = subprocess.run(
                ["git", "-C", self.folder, "bisect", "run", *back],
                env=os.environ | {STEP: str(orders)},
                stdout=subprocess.PIPE,
                text=True,
            )
            if done.returncode and "only 'skip'ped commits left" not in done.stdout:
                raise UsageError("git bisect stopped early. Run this command again to resume.")
            return Journal(orders.with_name("seen")).read()

    def _at(self, commit: str) -> Observation:
        self.git("checkout", "--quiet", "--detach", commit)
        return self._observed(commit)

    def _observed(self, commit: str) -> Observation:
        observation = self.journal.read().get(commit)
        if observation is None:
            built = subprocess.run(self.build, shell=True, cwd=self.folder, stdout=sys.stderr)
            if built.returncode:
                observation = Observation.untestable("the build failed")
            else:
                observation = dataclasses.replace(self.observe_build(), commit=commit)
                self.journal.add(commit, observation)
        self.tell(commit[:12], observation)
        return observation
