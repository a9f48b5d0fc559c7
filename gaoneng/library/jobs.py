"""The queue of jobs, as a table.

A worker holds a lock file for as long as it runs a job. The system frees the lock when the worker
dies, so a running job whose lock is free is an orphan, whatever the clock says.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.database import transaction, try_lock
from gaoneng.errors import QueueFull

QUEUED, DONE, FAILED = "queued", "done", "failed"
MOST_WAITING = 500
MOST_DEATHS = 3

_UNFINISHED = f"state NOT IN ('{DONE}', '{FAILED}')"
_RUNNING = f"state NOT IN ('{QUEUED}', '{DONE}', '{FAILED}')"
# One video's jobs run one at a time, in the order asked.
_READY = f"""
    state = '{QUEUED}' AND NOT EXISTS
    (SELECT 1 FROM jobs AS other WHERE other.video = jobs.video AND other.{_RUNNING})
"""


class Job(NamedTuple):
    id: int
    kind: str
    title: str
    video: int | None
    """The video that it works on, which it may have yet to add."""
    state: str
    """Queued, done, failed, or what it is doing, such as cutting."""
    task: str
    progress: float | None
    """How much of `task` is done, from 0 to 1, if that is known."""
    error: str
    deaths: int
    """How many workers died while running it."""
    created: float
    cancelled: bool
    request: dict[str, Any]
    result: dict[str, Any]
    notes: list[str]

    @property
    def finished(self) -> bool:
        return self.state in (DONE, FAILED)


@dataclass(frozen=True)
class JobStatus:
    """What a front end is shown of a job."""

    id: int
    kind: str
    title: str
    video: int | None
    state: str
    task: str
    progress: float | None
    error: str
    cancelled: bool
    created: float
    result: dict[str, Any]
    notes: list[str]

    @classmethod
    def of(cls, job: Job) -> JobStatus:
        return cls(*(getattr(job, field.name) for field in fields(cls)))


class Jobs:
    def __init__(
        self, folder: Path, connection: sqlite3.Connection, undo: Callable[[Job], None]
    ) -> None:
        """`undo` takes back what a job had stored when it ends as cancelled."""
        self._locks, self._db, self._undo = folder / "locks", connection, undo

    def _where(self, condition: str, *values: object) -> list[Job]:
        query = f"SELECT {', '.join(Job._fields)} FROM jobs WHERE {condition}"
        rows = self._db.execute(query, values)
        return [Job._make([*row[:-4], bool(row[-4]), *map(json.loads, row[-3:])]) for row in rows]

    def _set(self, number: int, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._db.execute(f"UPDATE jobs SET {assignments} WHERE id = ?", (*columns.values(), number))

    def get(self, number: int) -> Job | None:
        return next(iter(self._where("id = ?", number)), None)

    def unfinished(self) -> list[Job]:
        return self._where(f"{_UNFINISHED} ORDER BY id")

    def not_done(self) -> list[Job]:
        """Unfinished, or failed and so open to a retry."""
        return self._where("state != ? ORDER BY id", DONE)

    def done(self, kind: str = "%", most: int = -1) -> list[Job]:
        """Newest first."""
        return self._where("state = ? AND kind LIKE ? ORDER BY id DESC LIMIT ?", DONE, kind, most)

    def of_video(self, video: int) -> list[Job]:
        """Newest first."""
        return self._where("video = ? ORDER BY id DESC", video)

    def latest(self, kind: str) -> Job | None:
        return next(iter(self._where("kind = ? ORDER BY id DESC LIMIT 1", kind)), None)

    def any_ready(self) -> bool:
        return bool(self._where(f"{_READY} LIMIT 1"))

    def any_running(self) -> bool:
        return bool(self._where(f"{_RUNNING} LIMIT 1"))

    def check_room(self) -> None:
        (waiting,) = self._db.execute(f"SELECT count(*) FROM jobs WHERE {_UNFINISHED}").fetchone()
        if waiting >= MOST_WAITING:
            raise QueueFull(f"{MOST_WAITING} jobs are waiting; let some finish, or cancel some")

    def add(self, kind: str, title: str, video: int | None, request: Mapping[str, Any]) -> Job:
        """Queue a job, unless the very same is unfinished, as after a double click."""
        asked = json.dumps(request)
        same = f"{_UNFINISHED} AND NOT cancelled AND kind = ? AND video IS ? AND request = ?"
        with transaction(self._db):
            if not self._where(same, kind, video, asked):
                self.check_room()
                self._db.execute(
                    "INSERT INTO jobs (kind, title, video, request, created)"
                    " VALUES (?, ?, ?, ?, ?)",
                    (kind, title, video, asked, time.time()),
                )
            return self._where(same, kind, video, asked)[0]

    @contextmanager
    def claim(self, first_states: Mapping[str, str]) -> Iterator[Job | None]:
        """The oldest job that may run, if any. No one else can claim it until the block ends.

        It is put in the state that `first_states` gives for its kind.
        """
        job = lock = None
        try:
            # An idle worker only reads.
            if self._where(f"{_UNFINISHED} LIMIT 1"):
                with transaction(self._db):
                    self._rescue_orphans()
                    for ready in self._where(f"{_READY} ORDER BY id LIMIT 1"):
                        if lock := self._lock(ready):
                            self._set(ready.id, state=first_states[ready.kind])
                            job = self.get(ready.id)
            yield job
        finally:
            if lock:
                lock.close()
        # Not sooner, or a retry might lock the deleted file while another worker locks a new one.
        if job and self._where("id = ? AND state = ?", job.id, DONE):
            (self._locks / str(job.id)).unlink(missing_ok=True)

    def _lock(self, job: Job) -> sqlite3.Connection | None:
        return try_lock(self._locks / str(job.id))

    def _rescue_orphans(self) -> None:
        for job in self._where(_RUNNING):
            if lock := self._lock(job):
                lock.close()
                self._set(job.id, deaths=job.deaths + 1)
                if job.deaths + 1 < MOST_DEATHS:
                    self.put_back(job)
                else:
                    cause = f"Its worker died {MOST_DEATHS} times, perhaps for lack of memory"
                    self.fail(job, f"{cause}; free some and retry")

    def report(self, job: Job, state: str, task: str, progress: float | None) -> None:
        self._db.execute(
            f"UPDATE jobs SET state = ?, task = ?, progress = ? WHERE id = ? AND {_RUNNING}",
            (state, task, progress, job.id),
        )

    def record(self, job: Job, video: int, title: str, result: Mapping[str, Any]) -> None:
        """Say which video a running job turned out to be about, and what it has stored so far."""
        self._set(job.id, video=video, title=title, result=json.dumps(result))

    def finish(self, job: Job, result: Mapping[str, Any], notes: Sequence[str] = ()) -> None:
        outcome = {"result": json.dumps(result), "notes": json.dumps(notes)}
        self._set(job.id, state=DONE, task="", progress=1, cancelled=False, **outcome)

    def fail(self, job: Job, error: str, notes: Sequence[str] = (), code: str = "") -> None:
        """`code` names a failure that a retry with another request would get past."""
        with transaction(self._db):
            for failed in self._where("id = ?", job.id):
                if failed.cancelled:
                    self._undo(failed)
                result = {"code": code} if code else {} if failed.cancelled else failed.result
                outcome = {"error": error, "result": json.dumps(result), "notes": json.dumps(notes)}
                self._set(job.id, state=FAILED, task="", progress=None, **outcome)

    def put_back(self, job: Job) -> None:
        """Have a running job start again later, or end it if it was cancelled."""
        with transaction(self._db):
            for running in self._where(f"id = ? AND {_RUNNING}", job.id):
                self._set(job.id, state=QUEUED, task="", progress=None)
                if running.cancelled:
                    self.cancel(job)

    def cancel(self, job: Job) -> None:
        """A queued job fails at once. A running one is left for its worker to stop."""
        with transaction(self._db):
            for unfinished in self._where(f"id = ? AND {_UNFINISHED}", job.id):
                self._set(job.id, cancelled=True)
                if unfinished.state == QUEUED:
                    self.fail(job, "Cancelled")

    def retry(self, job: Job, **asking: object) -> None:
        """`asking` is added to its request."""
        with transaction(self._db):
            if self._where("id = ? AND state = ?", job.id, FAILED):
                self.check_room()
                self._set(job.id, state=QUEUED, error="", cancelled=False, deaths=0, notes="[]")
                self._set(job.id, request=json.dumps(job.request | asking))

    def forget(self, job: Job) -> None:
        """Delete a job. If it is running, its worker takes that for a cancellation."""
        self._db.execute("DELETE FROM jobs WHERE id = ?", (job.id,))
        with suppress(OSError):  # Windows keeps a file that is locked
            (self._locks / str(job.id)).unlink()
