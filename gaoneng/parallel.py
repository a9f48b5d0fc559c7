"""Spreading work over every core, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from gaoneng.errors import GaonengError

if TYPE_CHECKING:
    from concurrent.futures import Future

Task = TypeVar("Task")
Result = TypeVar("Result")

LEAST_BYTES = 1 << 20  # less is done before workers could start
MOST_BYTES = 128 << 20  # of the tasks in hand, unless one alone is larger
TASKS_A_WORKER = 3

may_spawn = False
"""A spawned worker imports the main script again, so only a program that allows it sets this."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread(
    work: Callable[[Task], Result], tasks: Iterable[Task], size: Callable[[Task], int]
) -> Iterator[Result]:
    """`map(work, tasks)`, where `size` gives a task's bytes. `work` must not open the library."""
    rest, first = iter(tasks), list[Task]()
    total = 0
    while total < LEAST_BYTES or len(first) < 2:
        if (task := next(rest, None)) is None:
            return map(work, first)
        first.append(task)
        total += size(task)
    # A fork copies the locks of other threads, but not the threads that would free them.
    forks = sys.platform == "linux" and threading.active_count() == 1
    if cores() == 1 or not (forks or may_spawn):
        return map(work, chain(first, rest))
    return _in_workers(work, chain(first, rest), size, "fork" if forks else "spawn")


def _in_workers(
    work: Callable[[Task], Result], tasks: Iterable[Task], size: Callable[[Task], int], start: str
) -> Iterator[Result]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = min(cores(), 61)  # the most that Windows allows
    pool = ProcessPoolExecutor(workers, get_context(start), _become_worker)
    in_hand: deque[tuple[Future[Result], int]] = deque()
    try:
        for task in tasks:
            weight = size(task)
            while in_hand and (
                len(in_hand) >= TASKS_A_WORKER * workers
                or weight + sum(each for _, each in in_hand) > MOST_BYTES
            ):
                yield in_hand.popleft()[0].result()
            in_hand.append((pool.submit(work, task), weight))
        while in_hand:
            yield in_hand.popleft()[0].result()
    except BrokenProcessPool:
        raise GaonengError(
            "a worker process died, perhaps for lack of memory; run the command again to go on"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker() -> None:
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what a fork inherits, such as a connection, is the parent's to close
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
