"""Where the time of `check` goes, by looking at the stack many times a second."""

import contextlib
import io
import signal
import traceback
from collections import Counter
from collections.abc import Sequence
from types import FrameType

from mlir_harness.commands.main import main
from tools.bench.ours import Command

_STEPS = {
    "Bindings.identity": "starting the compiler",
    "Bindings.execute": "lowering, JIT and calls",
    "Ledger.status": "known bugs' witnesses",
    "Ledger._with_notes": "matching known bugs",
    "transform": "the passes under test",
    "Op.evaluate": "the reference",
    "open_all": "parsing",
    "read": "importing",
    "File.read": "reading files",
    "call_all": "linking and marshalling",
    "judge": "judging",
}
"""A sample counts for the first of these functions that is on the stack."""


def where_the_time_goes(commands: Sequence[Command]) -> str:
    samples: Counter[str] = Counter()

    def sample(_: int, frame: FrameType | None) -> None:
        active = {one.f_code.co_qualname for one, _ in traceback.walk_stack(frame)}
        samples[next((step for name, step in _STEPS.items() if name in active), "the rest")] += 1

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    for command in commands:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
            main(command)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return ", ".join(f"{step} {n / samples.total():.0%}" for step, n in samples.most_common())
