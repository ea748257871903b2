"""From the shared options to a request, a toolchain and a ledger."""

import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from mlir_harness.checking.files import Request
    from mlir_harness.known.ledger import Ledger
    from mlir_harness.toolchains.base import Toolchain

T = TypeVar("T")
R = TypeVar("R")

_REPEATED = ("passes", "opt_tool", "inputs", "expect", "opt_level", "seed", "ulps")


class Given:
    """What the user gave for those options, over the project's settings."""

    def __init__(self, values: dict[str, Any]) -> None:
        from mlir_harness.settings import project_settings

        self.values, self._settings = values, project_settings(Path.cwd())

    @property
    def passes(self) -> str | None:
        given: str | None = self.values["passes"]
        return self._settings.passes if given is None else given

    @property
    def known_bugs(self) -> list[Path]:
        return [*self._settings.known_bugs, *self.values["known_bugs"]]

    @property
    def opt_tool(self) -> str | None:
        return self.values["opt_tool"] or self._settings.opt_tool

    @property
    def request(self) -> "Request":
        from mlir_harness.checking.files import Request
        from mlir_harness.subjects.subject import Options, bare_pipeline

        get = self.values.get
        options = Options(bare_pipeline(self.passes or ""), get("opt_level") or 0, ulps=get("ulps"))
        function = get("function") and get("function", "").removeprefix("@")
        return Request(options, get("inputs"), get("expect"), function, get("seed") or 0)

    def open(self, name: str | None) -> "Toolchain":
        from mlir_harness.supply.locate import open_toolchain

        return open_toolchain(
            name or self._settings.toolchain, self.values["compile_timeout"], self.opt_tool
        )

    def ledger(self, toolchain: "Toolchain") -> "Ledger":
        from mlir_harness.known.ledger import Ledger

        toolchain.require_passes(self.request.options.passes)
        return Ledger(toolchain, self.known_bugs, not self.values["no_known_bugs"])

    def spread(
        self,
        work: Callable[["Ledger", T], R],
        tasks: Iterable[T],
        jobs: int,
        ledger: "Ledger",
        name: str | None,
    ) -> Iterator[R]:
        """One job uses `ledger`. Several each open the toolchain of that name."""
        from mlir_harness.ir.context import renew_context
        from mlir_harness.jobs import in_order

        opened = functools.cache(lambda: self.ledger(self.open(name)) if jobs > 1 else ledger)

        def run(task: T) -> R:
            renew_context()
            own = opened()
            try:
                return work(own, task)
            except KeyboardInterrupt:
                own.toolchain.resources.close()
                raise

        return in_order(run, tasks, jobs)

    def words(self) -> list[str]:
        """As arguments that repeat them."""
        given = {name: self.values.get(name) for name in _REPEATED}
        pairs = ((f"--{name.replace('_', '-')}", item) for name, item in given.items())
        return [word for flag, item in pairs if item is not None for word in (flag, str(item))]
