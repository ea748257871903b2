"""What an unfinished bisection has learnt, so that it resumes. It goes once there is an answer."""

import contextlib
import dataclasses
import hashlib
import json
from pathlib import Path

from mlir_harness.bisection.observation import Observation
from mlir_harness.supply.cache import cache_folder


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, *question: object) -> "Journal":
        name = hashlib.sha256(repr(question).encode()).hexdigest()[:24]
        return cls(cache_folder() / "bisections" / f"{name}.jsonl")

    def read(self) -> dict[str, Observation]:
        seen = {}
        with contextlib.suppress(OSError):
            for line in self.path.read_text().splitlines():
                # A kill may have cut a line short.
                with contextlib.suppress(ValueError, TypeError, KeyError):
                    key, stored = json.loads(line)
                    seen[key] = Observation.from_json(stored)
        return seen

    def add(self, key: str, observation: Observation) -> None:
        """Without a cache to write to, a bisection still works. It only cannot resume."""
        with contextlib.suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write("\n" + json.dumps([key, dataclasses.asdict(observation)]))

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()
