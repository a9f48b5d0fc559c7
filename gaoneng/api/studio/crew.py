"""Keeping worker processes alive beside a server."""

import multiprocessing
import signal
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from gaoneng.api.studio.holdings import open_library, sweep_partial_uploads
from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED

if TYPE_CHECKING:
    from gaoneng.api.studio.worker import Bell

# A second lets a video be added while a long download or cut runs.
MOST_WORKERS = 2
CHECK_SECONDS = 1.0
STOP_SECONDS = 5.0


def _work(bell: "Bell") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when to stop
    from gaoneng.api.studio.worker import work

    work(bell)


class _Worker:
    def __init__(self) -> None:
        # A fork would share the server's socket, and hold its port after it is killed.
        context = multiprocessing.get_context("spawn")
        theirs, self.bell = context.Pipe(duplex=False)
        self.process = context.Process(target=_work, args=(theirs,))
        self.process.start()
        theirs.close()


class Crew:
    """One worker from the start, and another once a job has had to wait. Use in a `with` block."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []
        self._asked, self._stopping = threading.Event(), False
        self._keeper = threading.Thread(target=self._keep)

    def __enter__(self) -> Self:
        _check_set_up()
        sweep_partial_uploads()
        self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self.ring()
        self._keeper.join()
        for worker in self._workers:
            worker.bell.close()
        for worker in self._workers:
            worker.process.join(STOP_SECONDS)
            worker.process.kill()

    def ring(self) -> None:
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
                        worker.bell.send_bytes(b"!")


def _check_set_up() -> None:
    """A library or a Solr that cannot be used is told now and once, and not by every job."""
    from gaoneng.api.workspace import opened, solr_url

    with opened(None, LOGGED) as workspace:
        if solr_url(None):
            workspace.check_engine()


def _job_waits() -> bool:
    with open_library() as library:
        return library.jobs.any_ready() and library.jobs.any_running()
