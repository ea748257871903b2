"""Upstream's nightly wheels. They are deleted after a month, so the cache keeps each one."""

import datetime
import functools
import http.client
import itertools
import os
import re
import shutil
import urllib.parse
import urllib.request
from collections.abc import Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from packaging.tags import sys_tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from mlir_harness.errors import ToolchainError
from mlir_harness.supply import cache
from mlir_harness.supply.wheels import unpack
from mlir_harness.toolchains.identity import nightly_version, same_commit

SETTING = "MLIR_HARNESS_NIGHTLY_PAGE"
_PAGE = "https://llvm.github.io/eudsl"
_PATIENCE = 60
_NETWORK_ERRORS = (OSError, ValueError, http.client.HTTPException)


@dataclass(frozen=True, order=True)
class Nightly:
    date: datetime.date
    commit: str
    link: str = field(default="", compare=False)

    @classmethod
    def of(cls, version: str, link: str = "") -> "Nightly | None":
        parts = nightly_version(version)
        return cls(parts[0], parts[1], link) if parts and parts[1] else None

    def __str__(self) -> str:
        return f"{self.date:%Y%m%d}+{self.commit}"

    def answers_to(self, name: str) -> bool:
        if parts := nightly_version(name):
            return parts[0] == self.date and same_commit(parts[1] or "", self.commit)
        return name == "nightly" or same_commit(name, self.commit)

    def fetched(self) -> Path:
        return cache.filled(str(self), self._download)

    def _download(self, folder: Path) -> None:
        from rich.console import Console
        from rich.progress import wrap_file

        wheel, console = folder.parent / "download.whl", Console(stderr=True)
        with wheel.open("wb") as file:
            try:
                with urllib.request.urlopen(self.link, timeout=_PATIENCE) as response:
                    size = int(response.headers.get("Content-Length", 0))
                    shown = {
                        "console": console,
                        "transient": True,
                        "disable": not console.is_terminal,
                    }
                    with wrap_file(response, size, description=str(self), **shown) as stream:  # type: ignore[arg-type]
                        shutil.copyfileobj(stream, file)
            except _NETWORK_ERRORS as error:
                raise ToolchainError(f"cannot download the nightly {self}: {error}") from None
        unpack(wheel, folder, f"the nightly {self}")


def is_nightly(name: str) -> bool:
    return bool(nightly_version(name) or re.fullmatch("nightly|[0-9a-f]{7,40}", name))


def kept() -> list[Nightly]:
    return sorted(filter(None, (Nightly.of(folder.name) for folder in cache.entries())))


def available() -> list[Nightly]:
    """Those on the page and those in the cache, oldest first."""
    listed = _listed(os.environ.get(SETTING) or _PAGE)
    return sorted({str(nightly): nightly for nightly in (*kept(), *listed)}.values())


def find(name: str) -> Nightly:
    """A date or a commit that the cache has needs no network."""
    at_hand = [] if name == "nightly" else [one for one in kept() if one.answers_to(name)]
    known = at_hand or available()
    if matching := [nightly for nightly in known if nightly.answers_to(name)]:
        return matching[-1]
    span = f"they run from {known[0]} to {known[-1]}" if known else "none is for this Python"
    raise ToolchainError(f"there is no nightly {name}; {span}")


def with_those_between(names: Sequence[str]) -> list[str]:
    """Fills the gap between each two neighbours that are nightlies."""
    filled = list(names[:1])
    for pair in itertools.pairwise(names):
        if all(is_nightly(name) and not Path(name).exists() for name in pair):
            old, new = map(find, pair)
            if new.date < old.date:
                raise ToolchainError(f"{pair[0]} is newer than {pair[1]}; give the oldest first")
            filled += [str(one) for one in available() if old < one < new]
        filled.append(pair[1])
    return filled


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [link for name, link in attrs if (tag, name) == ("a", "href") and link]


@functools.cache
def _listed(page: str) -> list[Nightly]:
    links = _Links()
    try:
        with urllib.request.urlopen(page, timeout=_PATIENCE) as response:
            links.feed(response.read().decode(errors="replace"))
            base = response.url
    except _NETWORK_ERRORS as error:
        raise ToolchainError(f"cannot read the page of nightlies, {page}: {error}") from None
    usable, nightlies = set(sys_tags()), []
    for link in links.found:
        filename = urllib.parse.unquote(link.partition("#")[0].rpartition("/")[2])
        try:
            project, _, _, tags = parse_wheel_filename(filename)
        except InvalidWheelFilename:
            continue
        if project == "mlir-python-bindings" and tags & usable:
            # From the name itself: as a version, a commit of digits alone loses its leading zeros.
            nightlies.append(Nightly.of(filename.split("-")[1], urllib.parse.urljoin(base, link)))
    return list(filter(None, nightlies))
