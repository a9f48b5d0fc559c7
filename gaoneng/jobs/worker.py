"""A worker process: claim a job, run it, record how it ended, and again."""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Protocol

from gaoneng.api.dropping import without_folders
from gaoneng.api.workspace import open_library
from gaoneng.errors import GaonengError, WouldReplace
from gaoneng.jobs.tasks import TASKS, Cancelled, Run
from gaoneng.library import Library

IDLE_SECONDS = 1.0
REPORT_SECONDS = 0.2
CANCEL_SECONDS = 3.0  # for a job to notice, before its process is given up
MOST_NOTES = 30

_FIRST_STATES = {kind: task.first_state for kind, task in TASKS.items()}


class WakePipe(Protocol):
    """The server writes to it when there is work. It closes when the server is gone."""

    def poll(self, timeout: float, /) -> bool: ...

    def recv_bytes(self) -> bytes: ...


def work(pipe: WakePipe) -> None:
    """Run jobs for as long as the server lives."""

    def server_lives(timeout: float = 0) -> bool:
        try:
            while pipe.poll(timeout):
                pipe.recv_bytes()
                timeout = 0
        except EOFError, OSError:
            return False
        return True

    timeout = 0.0
    while server_lives(timeout):
        try:
            timeout = 0 if work_once(server_lives) else IDLE_SECONDS
        except GaonengError as error:  # the library cannot be written, perhaps only for now
            logging.getLogger("gaoneng").warning(error)
            timeout = 10 * IDLE_SECONDS


def work_once(wanted: Callable[[], bool] = lambda: True) -> bool:
    """Run the next job, if there is one. If it ceases to be `wanted`, the process ends."""
    with open_library() as library, library.jobs.claim(_FIRST_STATES) as job:
        if job:
            _attempt(library, Run(library, job), wanted)
        return job is not None


def _attempt(library: Library, run: Run, wanted: Callable[[], bool]) -> None:
    ended = threading.Event()
    watcher = threading.Thread(target=_watch, args=(run, ended, wanted))
    watcher.start()
    result, reason, code = None, "", ""
    try:
        result = TASKS[run.job.kind].do(run)
    except Exception as error:
        reason = without_folders(_reason(error))
        code = _code(error, run)
    finally:
        ended.set()
        watcher.join()
    notes = list(map(without_folders, run.notes[:MOST_NOTES]))
    with library.writing():
        job = library.jobs.get(run.job.id)
        if job and job.cancelled and job.result.get("parts"):
            result, reason = None, "Cancelled"  # failing takes those parts out again
        if result is None:
            library.jobs.fail(run.job, reason, notes, code)
        else:
            library.jobs.finish(run.job, result, notes)
    if "files" in run.job.request:
        library.sweep_uploads()


def _code(error: Exception, run: Run) -> str:
    """Names a failure that the user can get past with an answer or another file."""
    if isinstance(error, WouldReplace):
        return "would_replace"
    has_picture = any(file["kind"] == "video" for file in run.job.request.get("files", ()))
    is_new = has_picture and not run.job.request.get("attach")
    return "needs_comments" if is_new and isinstance(error, GaonengError) else ""


def _reason(error: Exception) -> str:
    match error:
        case Cancelled():
            return "Cancelled"
        case GaonengError():
            return str(error)
        case OSError(strerror=str(cause)):
            return f"{error.filename}: {cause}" if error.filename else cause
        case MemoryError():
            return "Out of memory; close other programs and retry"
    logging.getLogger("gaoneng").error("A job failed unexpectedly", exc_info=error)
    return f"A fault in gaoneng ({type(error).__name__}); the server's terminal has the details"


def _watch(run: Run, ended: threading.Event, wanted: Callable[[], bool]) -> None:
    """Pass progress on and cancelling back, even while the job is deep in a long step."""
    if ended.wait(REPORT_SECONDS):
        return
    reported, deadline = None, None
    with open_library() as library:
        while True:
            if (now := (run.state, *run.reached)) != reported:
                library.jobs.report(run.job, now[0], without_folders(now[1]), now[2])
                reported = now
            if not deadline and (not (job := library.jobs.get(run.job.id)) or job.cancelled):
                run.cancelled, deadline = True, time.monotonic() + CANCEL_SECONDS
            if not wanted() or (deadline and time.monotonic() > deadline):
                try:
                    library.jobs.put_back(run.job)
                finally:
                    os._exit(0)  # the only way to stop the other thread
            if ended.wait(REPORT_SECONDS):
                return
