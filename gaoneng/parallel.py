"""Spreading work over every core, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, cast

from gaoneng.errors import GaonengError

if TYPE_CHECKING:
    from concurrent.futures import Future
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")

LEAST_BYTES = 1 << 20  # less is done before workers could start
MOST_BYTES = 128 << 20  # of the tasks in hand, unless one alone is larger
TASKS_A_WORKER = 3

may_spawn = False
"""A spawned worker imports the main script again, so only a program that allows it sets this."""


def cores() -> int:
    """Those that this process may use: under `taskset`, fewer than the machine has."""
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
    """Each worker has a pipe of its own, which ends when it dies.

    ProcessPoolExecutor's workers share one: if any dies while answering, it waits for ever.
    """
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing import get_context
    from queue import LifoQueue

    idle: LifoQueue[Connection] = LifoQueue()

    def ask(task: Task) -> Result:
        pipe = idle.get()
        try:
            pipe.send((work, task))
            result, error = pipe.recv()
        except (EOFError, OSError):
            raise GaonengError(
                "a worker process died, perhaps for lack of memory; run the command again to go on"
            ) from None
        finally:
            idle.put(pipe)
        if error:
            raise error
        return cast(Result, result)

    context: Any = get_context(start)
    workers, askers = [], ThreadPoolExecutor(cores())
    in_hand: deque[tuple[Future[Result], int]] = deque()
    try:
        for _ in range(cores()):
            ours, theirs = context.Pipe()
            with theirs:
                worker = context.Process(target=_serve, args=(theirs,), daemon=True)
                worker.start()
            workers.append(worker)
            idle.put(ours)
        for task in tasks:
            weight = size(task)
            while in_hand and (
                len(in_hand) >= TASKS_A_WORKER * len(workers)
                or weight + sum(each for _, each in in_hand) > MOST_BYTES
            ):
                yield in_hand.popleft()[0].result()
            in_hand.append((askers.submit(ask, task), weight))
        while in_hand:
            yield in_hand.popleft()[0].result()
    finally:
        # They write nothing, so Ctrl-C need not wait for what they are doing.
        for worker in workers:
            worker.kill()
        askers.shutdown(cancel_futures=True)
        for worker in workers:
            worker.join()


def _serve(pipe: "Connection") -> None:
    from multiprocessing import parent_process

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what a fork inherits, such as a connection, is the parent's to close
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(work: Callable[[Task], Result], task: Task) -> tuple[Result | None, Exception | None]:
    try:
        return work(task), None
    except Exception as error:
        from traceback import format_exc

        error.add_note(format_exc())  # a traceback does not cross the pipe
        return None, error
