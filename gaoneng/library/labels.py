"""The spans of a video's label files, anchored to its parts."""

import sqlite3
from collections.abc import Sequence

from gaoneng.database import transaction
from gaoneng.library.parts import Move, Parts
from gaoneng.timeline.spans import Span


class Labels:
    """A label file is for a whole video or, if named after a part, for that part: its owner."""

    def __init__(self, connection: sqlite3.Connection, parts: Parts) -> None:
        self._db, self._parts = connection, parts

    def _rows(self, video: int) -> list[tuple[int, int | None, float, float]]:
        query = "SELECT part, owner, start, end FROM labels WHERE video = ? ORDER BY rowid"
        return self._db.execute(query, (video,)).fetchall()

    def spans(self, video: int) -> list[Span]:
        with transaction(self._db, "DEFERRED"):
            if not (rows := self._rows(video)):
                return []
            layout = self._parts.layout(video)
        return [layout.in_video(part, Span(start, end)) for part, _, start, end in rows]

    def scope(self, video: int) -> list[Span] | None:
        """The parts that the label files speak for; None if that is the whole video."""
        rows, layout = self._rows(video), self._parts.layout(video)
        spoken = {number for part, owner, _, _ in rows for number in (part, owner)}
        if None in spoken or spoken >= layout.places.keys():
            return None
        lengths = zip(layout.parts, layout.time_map.lengths, strict=True)
        return [layout.in_video(p.id, Span(0, length)) for p, length in lengths if p.id in spoken]

    def replace(self, video: int, spans: Sequence[Span], owner: int | None = None) -> None:
        """With an `owner`, the spans count from that part's start, and replace only its labels."""
        with transaction(self._db):
            layout = self._parts.layout(video)
            if not layout.parts or (owner and owner not in layout.places):
                return  # another process has removed it
            anchored = (layout.anchor(layout.in_video(owner, s) if owner else s) for s in spans)
            rows = [(part, owner, *span) for part, span in anchored]
            if rows != [row for row in self._rows(video) if not owner or owner in row[:2]]:
                self._db.execute(
                    "DELETE FROM labels WHERE video = ? AND (?2 IS NULL OR ?2 IN (part, owner))",
                    (video, owner),
                )
                self._db.executemany(
                    "INSERT INTO labels (video, part, owner, start, end) VALUES (?, ?, ?, ?, ?)",
                    ((video, *row) for row in rows),
                )

    def follow_footage(self, move: Move) -> None:
        """Split or shorten those that ran on into a part that no longer follows theirs."""
        query = "SELECT rowid, part, owner, start, end FROM labels WHERE part = ?"
        for row, part, owner, *span in [
            r for n in move.parts for r in self._db.execute(query, (n,))
        ]:
            if pieces := move.pieces(part, Span(*span)):
                self._db.execute("DELETE FROM labels WHERE rowid = ?", (row,))
                self._db.executemany(
                    "INSERT INTO labels (video, part, owner, start, end) VALUES (?, ?, ?, ?, ?)",
                    ((each.video, each.id, owner, *piece) for each, piece in pieces),
                )
