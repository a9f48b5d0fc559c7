"""What the library knows of its engines, so that keeping one in step costs only what changed."""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from gaoneng.database import transaction, try_lock
from gaoneng.files import write_text
from gaoneng.home import LIBRARY_FILE

POLL_SECONDS = 0.1


class SyncState(NamedTuple):
    """An engine, when it last held exactly the library's videos."""

    recipe: str
    """How the windows were made."""
    generation: int
    windows: int


class Change(NamedTuple):
    """A video as it was before it changed. The digest is empty if it was not there."""

    id: int
    digest: str
    seconds: int
    speech: str


class IndexState:
    """In a read-only library, nothing is recorded or locked."""

    def __init__(self, folder: Path, connection: sqlite3.Connection, read_only: bool) -> None:
        self._folder, self._db, self._read_only = folder, connection, read_only
        self._locked = read_only

    @property
    def generation(self) -> int:
        """Goes up whenever a video's comments change, and before any engine does."""
        return int(self._db.execute("SELECT generation FROM settings").fetchone()[0])

    def changes_since(self, generation: int) -> list[Change]:
        """Oldest first."""
        query = (
            "SELECT video, digest, seconds, speech FROM changes"
            " WHERE generation > ? ORDER BY generation"
        )
        return list(map(Change._make, self._db.execute(query, (generation,))))

    def last_sync(self, engine: str) -> SyncState | None:
        query = "SELECT recipe, generation, windows FROM engines WHERE engine = ?"
        return next(map(SyncState._make, self._db.execute(query, (engine,)).fetchall()), None)

    def record_sync(self, engine: str, state: SyncState | None) -> None:
        """None says that the engine is about to change, in ways that `changes_since` omits."""
        if self._read_only:
            return
        with transaction(self._db):
            if state:
                columns = "engine, recipe, generation, windows"
                self._db.execute(
                    f"REPLACE INTO engines ({columns}) VALUES (?, ?, ?, ?)", (engine, *state)
                )
                seen_by_all = "SELECT min(generation) FROM engines"
                self._db.execute(f"DELETE FROM changes WHERE generation <= ({seen_by_all})")
            else:
                self._db.execute("DELETE FROM engines WHERE engine = ?", (engine,))
                self._db.execute("UPDATE settings SET generation = generation + 1")

    def copy_id(self) -> str:
        """Tells this library from its copies, which may share a Solr with it.

        It stays while either the file or its address does, so moving or restoring one keeps it.
        """
        import socket

        path = (self._folder / LIBRARY_FILE).resolve()
        state = path.stat()
        place = [f"{state.st_dev} {state.st_ino}", f"{socket.gethostname()} {path}"]
        record = self._folder / "index" / "copy.json"
        (library,) = self._db.execute("SELECT id FROM settings").fetchone()
        owner, copy, *before = json.loads(record.read_bytes()) if record.exists() else ["", ""]
        if owner != library:
            copy, before = library, []
        if set(place).isdisjoint(before):
            copy = hashlib.sha256(os.fsencode(" ".join([copy, *place]))).hexdigest()[:12]
        if place != before and not self._read_only:
            write_text(record, json.dumps([library, copy, *place]))
        return str(copy)

    @contextmanager
    def locked(self, waiting: Callable[[], None] | None) -> Iterator[bool]:
        """Be the only process that changes an engine, calling `waiting` until that can be.

        With no `waiting`, gives False at once if another process is at it.
        """
        if self._locked:
            yield True
            return
        while not (lock := try_lock(self._folder / "locks" / "index")) and waiting:
            waiting()
            time.sleep(POLL_SECONDS)
        if not lock:
            yield False
            return
        with closing(lock):
            self._locked = True
            try:
                yield True
            finally:
                self._locked = False
