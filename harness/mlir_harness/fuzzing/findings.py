"""A campaign's folder. Whatever is in it is whole, however the campaign ended."""

import contextlib
import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import filelock

from mlir_harness.errors import UsageError
from mlir_harness.reproducers.folder import PROGRAM, write

FORMAT = 1
_FINDING = "finding.json"
_PROGRESS = "campaign.json"


@dataclass(frozen=True)
class Found:
    name: str
    """Of its folder."""
    cause: str
    verdict: str
    passes: str
    opt_level: int
    known_bug: str | None
    toolchain: str


class Findings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        with self._writing():
            (self.folder / ".seen").mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self.folder / ".lock")
            try:
                # The processes of a campaign that was killed take a moment to end.
                lock.acquire(timeout=3)
            except filelock.Timeout:
                raise UsageError(f"another campaign is running in {self.folder}") from None
        try:
            for partial in self.folder.glob(".partial-*"):
                shutil.rmtree(partial, ignore_errors=True)
            yield
        finally:
            lock.release()

    def all(self) -> list[Found]:
        paths = sorted(self.folder.glob(f"[!.]*/{_FINDING}"))
        return [self._found(path) for path in paths]

    def program_of(self, found: Found) -> Path:
        return self.folder / found.name / PROGRAM

    def has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def add(self, found: Found, files: Mapping[str, bytes]) -> bool:
        """False if another process was first."""
        with self._writing():
            partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=self.folder))
            try:
                write({**files, _FINDING: _encoded(asdict(found))}, partial / found.name)
                (partial / found.name).rename(self.folder / found.name)
            except OSError:
                if not self.has(found.name):
                    raise
                return False
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        return True

    def leads_to_one(self, lead: str) -> bool:
        """Whether such a failure was reduced before, to a finding that is still here."""
        with contextlib.suppress(FileNotFoundError):
            return self.has(self._marker(lead).read_text("utf-8") or ".absent")
        return False

    def remember(self, lead: str, name: str) -> None:
        with self._writing():
            self._marker(lead).write_text(name, "utf-8")

    def rounds_done(self, campaign: str) -> int:
        return int(self._progress().get(campaign, 0))

    def record(self, campaign: str, rounds: int) -> None:
        with self._writing():
            partial = self.folder / f".{_PROGRESS}"
            partial.write_bytes(_encoded({"rounds": self._progress() | {campaign: rounds}}))
            partial.replace(self.folder / _PROGRESS)

    def _progress(self) -> dict[str, int]:
        path = self.folder / _PROGRESS
        rounds = _decoded(path).get("rounds") if path.exists() else {}
        if not (isinstance(rounds, dict) and all(type(n) is int for n in rounds.values())):
            raise UsageError(f"{path} is damaged; delete it to start from the first round")
        return rounds

    def _found(self, path: Path) -> Found:
        try:
            return replace(Found(**_decoded(path)), name=path.parent.name)
        except TypeError as error:
            raise UsageError(f"{path} is damaged: {error}") from None

    def _marker(self, lead: str) -> Path:
        return self.folder / ".seen" / _digest(lead)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"cannot write to {self.folder}: {error.strerror}") from None


def folder_name(cause: str) -> str:
    """The same in every campaign, so that copying folders together merges them."""
    words = re.findall(r"[a-z0-9_]+", re.sub(r"tosa\.| in | of |:.*", " ", cause.lower()))
    plain = "-".join(words)[:60]
    return plain if plain == cause else f"{plain}-{_digest(cause)[:6]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _encoded(items: dict[str, Any]) -> bytes:
    return json.dumps({"format": FORMAT, **items}, indent=1).encode() + b"\n"


def _decoded(path: Path) -> dict[str, Any]:
    try:
        items: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = items.pop("format") > FORMAT
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"cannot read {path}: {error}") from None
    if is_newer:
        raise UsageError(f"{path} needs a newer mlir-harness")
    return items
