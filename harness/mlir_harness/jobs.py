"""Spreads tasks over the cores. The processes are forked, so the work need not pickle."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from mlir_harness.errors import UsageError

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 3
"""How many tasks for each process are drawn before the oldest one's result is handed out."""


def in_order(work: Callable[[T], R], tasks: Iterable[T], jobs: int) -> Iterator[R]:
    """One job runs in this process. Tasks and results must pickle."""
    if jobs <= 1:
        yield from map(work, tasks)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _Job.start, (work,))
    remaining, running = iter(tasks), deque[Future[R]]()
    try:
        while True:
            drawn = itertools.islice(remaining, _AHEAD * jobs - len(running))
            running.extend(pool.submit(_Job.run, task) for task in drawn)
            if not running:
                return
            yield running.popleft().result()
    except BrokenProcessPool:
        raise UsageError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        for child in multiprocessing.active_children():
            child.terminate()
        pool.shutdown(cancel_futures=True)


class _Job:
    """The state of a process in the pool."""

    work: Callable[[Any], Any]
    is_busy = False

    @classmethod
    def start(cls, work: Callable[[Any], Any]) -> None:
        cls.work = work
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, cls._stop)
        threading.Thread(target=_end_with_the_parent, daemon=True).start()

    @classmethod
    def run(cls, task: Any) -> Any:
        try:
            cls.is_busy = True
            return cls.work(task)
        except KeyboardInterrupt:
            os._exit(1)
        finally:
            cls.is_busy = False

    @classmethod
    def _stop(cls, *_: object) -> None:
        """A task unwinds first, so that the tools that it started are stopped."""
        if not cls.is_busy:
            os._exit(1)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
