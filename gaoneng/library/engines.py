"""What the library knows of its engines, so that a search need not compare video with video."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from gaoneng.database import try_lock

POLL_SECONDS = 0.1


class Standing(NamedTuple):
    generation: int
    windows: int


class Engines:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self._lock, self._db = folder / "locks" / "index", connection
        self._locked = False

    @property
    def generation(self) -> int:
        """Goes up whenever a video's comments change, and before any engine does."""
        return int(self._db.execute("SELECT generation FROM settings").fetchone()[0])

    def advance(self) -> None:
        self._db.execute("UPDATE settings SET generation = generation + 1")

    def standing(self, engine: str) -> Standing | None:
        """What an engine held when it was found whole, if nothing has changed since."""
        query = "SELECT generation, windows FROM engines NATURAL JOIN settings WHERE engine = ?"
        return next(map(Standing._make, self._db.execute(query, (engine,)).fetchall()), None)

    def found_whole(self, engine: str, standing: Standing) -> None:
        self._db.execute("REPLACE INTO engines VALUES (?, ?, ?)", (engine, *standing))

    @contextmanager
    def locked(self, waiting: Callable[[], None] | None) -> Iterator[bool]:
        """Be the only process that changes an engine, calling `waiting` until that can be.

        With no `waiting`, gives False at once if another process is at it.
        """
        if self._locked:
            yield True
            return
        while not (lock := try_lock(self._lock)) and waiting:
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
