"""Progress on standard error."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 30


@contextlib.contextmanager
def progress_bar(total: float) -> Iterator[Callable[[float, str], None]]:
    """Gives a function of how much is done and a few words. A log gets a line now and then."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (BarColumn(20), TimeRemainingColumn(), TextColumn("{task.description}", markup=False))
    last_line = time.monotonic()
    # No thread refreshes it, since the process forks.
    with Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=total)

        def show(done: float, words: str) -> None:
            nonlocal last_line
            bar.update(task, completed=done, description=words, refresh=True)
            if bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                console.print(f"{min(done / total, 1):.0%} {words}")
                last_line = time.monotonic()

        yield show
