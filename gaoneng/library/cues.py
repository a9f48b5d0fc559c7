"""The speech of each part, in the part's own time."""

import math
import sqlite3

import orjson

from gaoneng.timeline.cues import Cue, Speech, Word
from gaoneng.timeline.spans import Span, merge_spans

EVERYTHING = Span(-math.inf, math.inf)


class Cues:
    """Parts are given by their ids."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def read(self, part: int | None, span: Span = EVERYTHING) -> Speech:
        """The cues that overlap `span`, and all the stretches that were heard."""
        rows = self._db.execute(
            "SELECT start, end, text, words, speaker FROM cues"
            " WHERE part = ? AND end >= ? AND start < ?",
            (part, *span),
        )
        cues = [
            Cue(start, end, text, tuple(map(Word._make, orjson.loads(words))), speaker)
            for start, end, text, words, speaker in rows
        ]
        return Speech.of(cues, self.heard(part))

    def heard(self, part: int | None) -> list[Span]:
        rows = self._db.execute("SELECT start, end FROM heard WHERE part = ?", (part,))
        return merge_spans(map(Span._make, rows))

    def starting(self, part: int, span: Span) -> list[tuple[float, str]]:
        """The start and text of each cue that starts in `span`, in order."""
        query = (
            "SELECT start, text FROM cues WHERE part = ?1 AND end >= ?2"
            " AND start >= ?2 AND start < ?3 ORDER BY start"
        )
        return self._db.execute(query, (part, *span)).fetchall()

    def add(self, part: int | None, speech: Speech) -> None:
        rows = (
            (part, start, end, text, orjson.dumps(list(map(tuple, words))), speaker)
            for start, end, text, words, speaker in speech
        )
        self._db.executemany("INSERT INTO cues VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._db.executemany(
            "INSERT INTO heard VALUES (?, ?, ?)", ((part, *s) for s in speech.heard)
        )

    def replace(self, part: int | None, speech: Speech) -> None:
        for table in ("cues", "heard"):
            self._db.execute(f"DELETE FROM {table} WHERE part = ?", (part,))
        self.add(part, speech)
