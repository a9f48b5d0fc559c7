"""Keeping worker processes alive beside a server."""

import multiprocessing
import signal
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from gaoneng.api.workspace import open_library, opened, solr_url
from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED

if TYPE_CHECKING:
    from gaoneng.jobs.worker import WakePipe

# A second lets a video be added while a long download or cut runs.
MOST_WORKERS = 2
CHECK_SECONDS = 1.0
STOP_SECONDS = 5.0


def _work(pipe: WakePipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when to stop
    from gaoneng.jobs.worker import work

    work(pipe)


class _Worker:
    def __init__(self) -> None:
        # A fork would share the server's socket, and hold its port after it is killed.
        context = multiprocessing.get_context("spawn")
        theirs, self.pipe = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(theirs,))
        self.process.start()
        theirs.close()


class Supervisor:
    """One worker from the start, and another once a job has had to wait. Use in a `with` block."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._asked, self._stopping = threading.Event(), False
        self._keeper = threading.Thread(target=self._keep)

    def __enter__(self) -> Self:
        _check_set_up()
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self.wake()
        self._keeper.join()
        for worker in self._workers:
            worker.pipe.close()
        for worker in self._workers:
            worker.process.join(STOP_SECONDS)
            worker.process.kill()

    def wake(self) -> None:
        """Say that there is new work, so that it need not wait for the next look at the queue."""
        self._asked.set()

    def _keep(self) -> None:
        while not self._stopping:
            self._workers = [worker for worker in self._workers if worker.process.is_alive()]
            with suppress(GaonengError, OSError):
                if not self._workers or (len(self._workers) < MOST_WORKERS and _job_waits()):
                    self._workers.append(_Worker())
            if self._asked.wait(CHECK_SECONDS):
                self._asked.clear()
                for worker in self._workers:
                    with suppress(OSError):
                        worker.pipe.send_bytes(b"!")


def _check_set_up() -> None:
    """A library or a Solr that cannot be used is told now and once, and not by every job."""
    with opened(None, LOGGED) as workspace:
        if solr_url(None):
            workspace.check_engine()
        workspace.library.sweep_uploads()  # such as those that a killed server was receiving


def _job_waits() -> bool:
    with open_library() as library:
        return library.jobs.any_ready() and library.jobs.any_running()
