"""Running tasks on a `concurrent.futures` executor, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from gaoneng.errors import GaonengError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future
    from multiprocessing.connection import Connection


LEAST_BYTES = 1 << 20  # less than this is done here sooner than workers could start
MOST_BYTES = 128 << 20  # of the pending tasks together, unless one alone is larger
TASKS_A_WORKER = 3
POLL = 0.1  # seconds between reports while waiting


class Pool(NamedTuple):
    """An executor, and how many tasks it runs at once."""

    executor: Executor
    workers: int
    most_bytes: int = MOST_BYTES


def cores() -> int:
    """How many this process may use: under `taskset`, fewer than the machine has."""
    return os.process_cpu_count() or 1


def spread[Task, Result](
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    size: Callable[[Task], int],
    pool: Pool | None = None,
) -> Generator[Result]:
    """`map(work, tasks)`, where `size` gives a task's bytes. `work` must not open the library.

    It runs on `pool`, which is left open, or else on this machine's cores. Close it, or after
    an error its workers may be left until Python is too far gone to stop them.
    """
    rest, first = iter(tasks), list[Task]()
    total = 0
    while total < LEAST_BYTES or len(first) < 2:
        if (task := next(rest, None)) is None:
            return (work(task) for task in first)
        first.append(task)
        total += size(task)
    from multiprocessing import current_process

    # A daemon process, such as a worker of multiprocessing.Pool, may not start others.
    if pool is None and (cores() == 1 or current_process().daemon):
        return (work(task) for task in chain(first, rest))
    return in_order(work, chain(first, rest), size, pool)


def in_order[Task, Result](
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    size: Callable[[Task], int],
    pool: Pool | None,
    waiting: Callable[[], object] = lambda: None,
) -> Generator[Result]:
    """As `spread`, however little there is to do. `waiting` is called often, and may raise.

    Tasks are drawn a few ahead, in the calling thread. Closing it cancels those not begun.
    """
    from concurrent.futures import BrokenExecutor, wait

    def oldest() -> Result:
        while not wait([pending[0][0]], POLL).done:
            waiting()
        return pending.popleft()[0].result()

    pending: deque[tuple[Future[Result], int]] = deque()
    try:
        with nullcontext(pool) if pool else _local_pool() as (executor, workers, most_bytes):
            for task in tasks:
                weight = size(task)
                while pending and (
                    len(pending) >= TASKS_A_WORKER * workers
                    or weight + sum(each for _, each in pending) > most_bytes
                ):
                    yield oldest()
                pending.append((executor.submit(work, task), weight))
            while pending:
                yield oldest()
    except BrokenExecutor:
        raise GaonengError(
            "a worker process died, perhaps for lack of memory; run the command again to go on"
        ) from None
    finally:
        for future, _ in pending:
            future.cancel()


@contextmanager
def _local_pool() -> Iterator[Pool]:
    """A loky worker on each core. None outlives the block, or this process."""
    from multiprocessing import Pipe, get_context

    from loky import ProcessPoolExecutor

    # A forked worker need not import anything again. But a fork copies the locks that other
    # threads hold and not the threads that would release them, so then loky starts a fresh Python.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    reader, writer = Pipe(duplex=False)
    executor = ProcessPoolExecutor(
        cores(),
        context=get_context("fork") if can_fork else None,
        initializer=_start_worker,
        initargs=(reader, writer),
    )
    with reader, writer, _supervised(executor):
        yield Pool(executor, cores())


@contextmanager
def _supervised(executor: Any) -> Iterator[None]:
    """Start a loky executor and shut it down, working round two faults of loky 3.7.

    Its workers share one pipe for results, and if one dies halfway through a result, loky waits
    for the rest for ever. It also leaves its sending thread running, after which we cannot fork.
    tests/test_parallel.py shows both.
    """
    workers, calls, results = executor._processes, executor._call_queue, executor._result_queue
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            if any(worker.exitcode for worker in list(workers.values())):
                for worker in list(workers.values()):
                    worker.terminate()
                results._writer.close()  # with no writer left, loky reads an end of file

    executor.submit(int)  # forks the workers, which must come before any thread starts
    (watchdog := threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        # Workers write nothing, so Ctrl-C need not wait for their tasks.
        executor.shutdown(kill_workers=bool(executor._pending_work_items))
        done.set()
        watchdog.join()
        calls._reader.close()
        if calls._thread:
            calls._thread.join()


def _start_worker(reader: Connection, writer: Connection) -> None:
    """Once each worker has closed its `writer`, `reader` ends exactly when the parent does."""

    def exit_with_parent() -> None:
        try:
            reader.recv()
        finally:
            os._exit(1)

    gc.freeze()  # what a fork inherits, such as a connection, is the parent's to close
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    writer.close()
    threading.Thread(target=exit_with_parent, daemon=True).start()
