"""Keeping worker processes alive beside a server."""

import math
import multiprocessing
import signal
import threading
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Self

from gaoneng.api.workspace import open_library, opened, solr_url
from gaoneng.errors import GaonengError
from gaoneng.progress import LOGGED

if TYPE_CHECKING:
    from gaoneng.jobs.apart import Apart
    from gaoneng.jobs.watcher import Watching
    from gaoneng.jobs.worker import WakePipe

# A second lets a video be added while a long download or cut runs.
MOST_WORKERS = 2
CHECK_SECONDS = 1.0
STOP_SECONDS = 5.0
RESTART_SECONDS = 30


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

    def __init__(self, watching: Watching | None = None) -> None:
        self._watching, self._watched = watching, -math.inf
        self._watcher: Apart[None] | None = None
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
        if self._watcher:
            self._watcher.stop()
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
                if self._watching:
                    self._keep_watcher(self._watching)
            if self._asked.wait(CHECK_SECONDS):
                self._asked.clear()
                for worker in self._workers:
                    with suppress(OSError):
                        worker.pipe.send_bytes(b"!")

    def _keep_watcher(self, watching: Watching) -> None:
        """It has a process of its own and takes no job, so that it holds up none."""
        from gaoneng.jobs.apart import Apart
        from gaoneng.jobs.showing import show

        if self._watcher and self._watcher.has_ended:
            ended, self._watcher = self._watcher, None
            try:
                ended.result(LOGGED)
            except GaonengError as error:
                LOGGED.note(f"{watching.folder} will be tried again ({error})")
        if not self._watcher and time.monotonic() > self._watched + RESTART_SECONDS:
            self._watcher, self._watched = Apart(partial(show, watching)), time.monotonic()


def _check_set_up() -> None:
    """A library or a Solr that cannot be used is told now and once, and not by every job."""
    with opened(None, LOGGED) as workspace:
        if solr_url(None):
            workspace.check_engine()
        workspace.library.sweep_uploads()  # such as those that a killed server was receiving


def _job_waits() -> bool:
    with open_library() as library:
        return library.jobs.any_ready() and library.jobs.any_running()
