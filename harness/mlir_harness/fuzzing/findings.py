"""A campaign's folder. Whatever is in it is whole, however the campaign ended."""

import contextlib
import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import filelock

from mlir_harness.errors import UsageError
from mlir_harness.fuzzing.signatures import Signature
from mlir_harness.reports.files import RESULTS, load_json, load_results, save_json
from mlir_harness.reports.results import Record, Results
from mlir_harness.reproducers.folder import PROGRAM, write

_FINDING = "finding.json"
_LEADS = ".leads"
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
    record: Record


class Findings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._leads: dict[Path, tuple[Signature, str]] = {}

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        (self.folder / _LEADS).mkdir(parents=True, exist_ok=True)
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
        partial = Path(tempfile.mkdtemp(prefix=".partial-", dir=self.folder))
        try:
            write(files, partial / found.name)
            save_json(vars(found), partial / found.name / _FINDING)
            (partial / found.name).rename(self.folder / found.name)
        except OSError:
            if not self.has(found.name):
                raise
            return False
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return True

    def signatures(self) -> dict[Signature, str]:
        """Of the failures that led to a finding that is still here, with its name."""
        for path in (self.folder / _LEADS).glob("*.json"):
            if path not in self._leads:
                self._leads[path] = _lead(path)
        return {signature: name for signature, name in self._leads.values() if self.has(name)}

    def remember(self, signature: Signature, name: str) -> None:
        path = self.folder / _LEADS / f"{_digest(f'{signature}{name}')}.json"
        if not path.exists():
            save_json({"finding": name, "signature": astuple(signature)}, path)

    def rounds_done(self, campaign: str) -> int:
        return int(self._progress().get(campaign, 0))

    def record(self, campaign: str, rounds: int) -> None:
        save_json({"rounds": self._progress() | {campaign: rounds}}, self.folder / _PROGRESS)

    def totals(self) -> Results:
        """Of all the programs that have been run here."""
        return load_results(self.folder) if (self.folder / RESULTS).exists() else Results()

    def shown_in(self, totals: Results) -> Results:
        """Only a reduced failure says what its cause is, so the groups are the findings."""
        results = Results()
        results.merge(totals)
        for found in self.all():
            results.group(found.record)
        return results

    def take_from(self, other: "Findings") -> None:
        for found in other.all():
            if not self.has(found.name):
                paths = (path for path in (other.folder / found.name).iterdir() if path.is_file())
                self.folder.mkdir(parents=True, exist_ok=True)
                self.add(found, {p.name: p.read_bytes() for p in paths if p.name != _FINDING})

    def _progress(self) -> dict[str, int]:
        path = self.folder / _PROGRESS
        rounds = load_json(path).get("rounds") if path.exists() else {}
        if not (isinstance(rounds, dict) and all(type(n) is int for n in rounds.values())):
            raise UsageError(f"{path} is damaged; delete it to start from the first round")
        return rounds

    def _found(self, path: Path) -> Found:
        try:
            return replace(Found(**load_json(path)), name=path.parent.name)
        except TypeError as error:
            raise UsageError(f"{path} is damaged: {error}") from None


def _lead(path: Path) -> tuple[Signature, str]:
    stored = load_json(path)
    symptom, *parts = stored["signature"]
    return Signature(symptom, *map(tuple, parts)), stored["finding"]


def folder_name(cause: str) -> str:
    """The same in every campaign, so that copying folders together merges them."""
    words = re.findall(r"[a-z0-9_]+", re.sub(r"tosa\.| in | of |:.*", " ", cause.lower()))
    plain = "-".join(words)[:60]
    return plain if plain == cause else f"{plain}-{_digest(cause)[:6]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
