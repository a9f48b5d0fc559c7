"""What watchers know of each night, so that it is done once; and the hints that they were sent."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from gaoneng.database import transaction
from gaoneng.recordings.finishing import Hint
from gaoneng.recordings.nights import streamer_of
from gaoneng.recordings.pairing import SAME_START
from gaoneng.recordings.recording import Recording
from gaoneng.recordings.tree import room_of
from gaoneng.text.file_names import fit_name

# Seconds. Hints are kept for longer than they count, so that a repeated one is known.
HINT_COUNTS, HINT_KEPT = 900, 24 * 3600
MOST_HINTS = 10_000
_AS_JSON = ("followed", "made", "done")
_WITH_VIDEOS = """watched JOIN videos ON videos.id = coalesce(
    (SELECT video FROM aliases WHERE aliases.id = watched.video), watched.video
)"""


class WatchedNight(NamedTuple):
    id: int
    room: str
    name: str
    streamer: str
    folder: str
    """Of its clips, below the watcher's output."""
    video: int | None
    """The library's, if the page's watcher has added it."""
    live_until: float
    """It counts as live up to this Unix time, which its watcher keeps putting off."""
    followed: dict[str, Any]
    made: dict[str, Any]
    done: list[Any]
    """Its files, as they were when it was last done."""


class Watched:
    """`output` is a watcher's folder of clips, or None for the watcher that feeds the page."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def _where(self, condition: str, *values: object) -> list[WatchedNight]:
        query = f"SELECT {', '.join(WatchedNight._fields)} FROM watched WHERE {condition}"
        return [
            WatchedNight._make((*row[: -len(_AS_JSON)], *map(json.loads, row[-len(_AS_JSON) :])))
            for row in self._db.execute(query, values)
        ]

    def night(self, number: int) -> WatchedNight:
        return self._where("id = ?", number)[0]

    def meet(self, output: Path | None, recording: Recording) -> WatchedNight:
        """A night is known by its room and its hours, as its files may be renamed or deleted."""
        room, key = room_of(recording.parts[0]), _key(output)
        starts = [part.stamp.start or 0 for part in recording.parts]
        first, last = min(starts), max(starts)
        overlapping = "output = ? AND room = ? AND last > ? AND first < ? ORDER BY first"
        with transaction(self._db):
            if known := self._where(overlapping, key, room, first - SAME_START, last + SAME_START):
                self._db.execute(
                    "UPDATE watched SET first = min(first, ?1), last = max(last, ?2), name = ?3"
                    " WHERE id = ?4 AND (first > ?1 OR last < ?2 OR name != ?3)",
                    (first, last, recording.name, known[0].id),
                )
                return known[0]
            taken = "output = ? AND folder = ? COLLATE NOCASE"
            folder = next(f for f in _folders(recording) if not self._where(taken, key, f))
            added = self._db.execute(
                "INSERT INTO watched (output, room, first, last, name, streamer, folder)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (key, room, first, last, recording.name, streamer_of(recording.parts), folder),
            )
            return self.night(added.lastrowid or 0)

    def update(self, number: int, **fields: object) -> None:
        values = (json.dumps(it) if name in _AS_JSON else it for name, it in fields.items())
        assignments = ", ".join(f"{name} = ?" for name in fields)
        self._db.execute(f"UPDATE watched SET {assignments} WHERE id = ?", (*values, number))

    def on_the_page(self) -> list[tuple[str, str, int]]:
        """The room, streamer and video of each night that is still in the library, newest first."""
        query = f"""SELECT room, watched.streamer, videos.id FROM {_WITH_VIDEOS}
            WHERE output = x'' AND watched.streamer != '' GROUP BY videos.id ORDER BY first DESC"""
        return self._db.execute(query).fetchall()

    def live_videos(self) -> set[int]:
        query = f"SELECT videos.id FROM {_WITH_VIDEOS} WHERE live_until > ?"
        return {video for (video,) in self._db.execute(query, (time.time(),))}

    def add_hint(self, event: str, hint: Hint) -> None:
        """Unless this event has come before."""
        with transaction(self._db):
            self._db.execute(
                "DELETE FROM hints WHERE received < ?"
                " OR rowid <= (SELECT max(rowid) FROM hints) - ?",
                (hint.received - HINT_KEPT, MOST_HINTS),
            )
            row = event, hint.received, json.dumps(hint.closed), hint.ended
            self._db.execute("INSERT OR IGNORE INTO hints VALUES (?, ?, ?, ?)", row)

    def hints(self) -> list[Hint]:
        query = "SELECT received, closed, ended FROM hints WHERE received > ?"
        rows = self._db.execute(query, (time.time() - HINT_COUNTS,))
        return [Hint(received, json.loads(closed), ended) for received, closed, ended in rows]


def _key(output: Path | None) -> bytes:
    return os.fsencode(output) if output else b""


def _folders(recording: Recording) -> Iterator[str]:
    """'Streamer/2024-03-01', and then names for that day's later nights."""
    stamp = recording.parts[0].stamp
    folder = fit_name(f"{streamer_of(recording.parts) or recording.name}.x")[:-2].rstrip(". ")
    folder = folder or "_"
    if stamp.date:
        yield (folder := f"{folder}/{stamp.date}")
        folder += stamp.written(" %H%M")
    yield folder
    yield from (f"{folder} ({number})" for number in count(2))
