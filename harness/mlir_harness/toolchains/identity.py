"""Which LLVM a toolchain is."""

import datetime
import mmap
import re
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

_VERSION = rb"\d+\.\d+\.\d+(?:git|-?rc\d+)?"


@dataclass(frozen=True)
class Identity:
    version: str
    """As LLVM writes it: `22.1.8`, or `24.0.0git` on trunk."""
    commit: str | None = None
    date: datetime.date | None = None

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0])

    @property
    def order(self) -> Version:
        return Version(self.version.replace("git", ".dev0"))

    def predates(self, other: "Identity") -> bool:
        """Whether this is shown to be older. Two trunk builds need a date each."""
        if self.order != other.order:
            return self.order < other.order
        if self.commit and other.commit and same_commit(self.commit, other.commit):
            return False
        return bool(self.date and other.date and self.date < other.date)

    def __str__(self) -> str:
        return f"LLVM {self.version}" + (f" ({self.commit[:12]})" if self.commit else "")


def same_commit(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def embedded_commit(library: Path, version: str) -> str | None:
    """The commit that a build recorded beside its version. No tool or binding prints it."""
    prefix = f"LLVM version {version} (".encode()
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        start = data.find(prefix)
        found = start >= 0 and re.search(rb"[0-9a-f]{40}", data[start : start + 256])
    return found[0].decode() if found else None


def version_in(output: bytes) -> str | None:
    """The version in `--version` output, or in the producer string of MLIR bytecode."""
    found = re.search(rb"(?:LLVM version |MLIR)(%s)" % _VERSION, output)
    return found[1].decode() if found else None


def nightly_version(text: str) -> tuple[datetime.date, str | None] | None:
    """The date and commit in `20261001+10dbfc486`, `20261001` or `2026-10-01`."""
    found = re.fullmatch(r"(20\d\d-?\d\d-?\d\d)(?:\+([0-9a-f]{7,40}))?", text)
    try:
        return (datetime.date.fromisoformat(found[1]), found[2]) if found else None
    except ValueError:
        return None


def recorded_commit(folder: Path) -> str | None:
    """The commit in the header that LLVM generates in its build and install folders."""
    header = folder / "include" / "llvm" / "Support" / "VCSRevision.h"
    found = header.is_file() and re.search(rb"\b[0-9a-f]{40}\b", header.read_bytes())
    return found[0].decode() if found else None
