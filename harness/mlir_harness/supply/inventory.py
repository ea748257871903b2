"""The toolchains that are at hand."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from mlir_harness.errors import ToolchainError
from mlir_harness.supply import cache, releases
from mlir_harness.supply.locate import open_toolchain
from mlir_harness.toolchains.environment import has_own_bindings
from mlir_harness.toolchains.identity import Identity


@dataclass(frozen=True)
class Present:
    name: str
    """What to give to `--toolchain`."""
    source: str
    kind: str = ""
    identity: Identity | None = None
    error: str = ""


def inventory() -> list[Present]:
    """Oldest first, then the broken ones."""
    places = [("bundled", "bundled", "bundled")]
    places += [("environment", "this environment", "environment")] * has_own_bindings()
    places += [(major, "system", str(folder)) for major, folder in releases.system_releases()]
    places += [(folder.name, "cache", str(folder)) for folder in cache.entries()]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda place: _examined(*place), places))
    working = [(one.identity.order, one.name, one) for one in found if one.identity]
    ordered = [one for *_, one in sorted(working, key=lambda entry: entry[:2])]
    return ordered + [one for one in found if not one.identity]


def _examined(name: str, source: str, place: str) -> Present:
    try:
        with open_toolchain(place) as toolchain:
            return Present(name, source, toolchain.kind, toolchain.identity)
    except ToolchainError as error:
        return Present(name, source, error=str(error))


def releases_at_hand() -> list[str]:
    """One for each major version, by the shortest name that selects it."""
    usable = [
        one for one in inventory() if one.source != "cache" or releases.NAME.fullmatch(one.name)
    ]
    names: dict[int, str] = {}
    for one in usable:
        if one.identity:
            plain = one.name if "bindings" in one.name else str(one.identity.major)
            names.setdefault(one.identity.major, plain)
    return list(names.values())
