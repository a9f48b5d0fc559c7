"""What a review is made of: a video's curves, its proposed clips, and the user's decisions."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.database import transaction
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import Span

Verdict = Literal["open", "kept", "rejected"]
OUTLINE_POINTS = 96


class Candidate(NamedTuple):
    """A clip under review."""

    id: int
    verdict: Verdict
    clip: Clip
    proposed: Clip | None
    """As a method found it; None if the user made it."""

    @property
    def untouched(self) -> bool:
        return self.verdict == "open" and self.clip == self.proposed

    def covers(self, span: Span) -> bool:
        """Whether it is, or was proposed as, a stretch that overlaps `span`."""
        clips = filter(None, (self.clip, self.proposed))
        return any(clip.start < span.end and span.start < clip.end for clip in clips)


class Analysis(NamedTuple):
    """The run that proposed a video's clips."""

    basis: str
    """Differs once the video's comments or media have changed."""
    method: str
    lag: float
    duration: float | None
    """Of the media, if it could be read."""


class Tally(NamedTuple):
    open: int = 0
    kept: int = 0
    rejected: int = 0


_COUNTS = ", ".join(f"count(*) FILTER (WHERE verdict = '{verdict}')" for verdict in Tally._fields)


class Summary(NamedTuple):
    """Enough of a review to list it."""

    tally: Tally
    duration: float | None
    best: float | None
    """The middle of the best clip that is not rejected."""
    outline: bytes
    """The curve in a few points from 0 to 255."""


class Reviews:
    """Videos are given by number."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def analysis(self, video: int) -> Analysis | None:
        query = "SELECT basis, method, lag, duration FROM analyses WHERE video = ?"
        return next(map(Analysis._make, self._db.execute(query, (video,))), None)

    def propose(
        self, video: int, analysis: Analysis, scores: NDArray[np.float64], clips: Sequence[Clip]
    ) -> None:
        """Replace the curves and the untouched clips. What the user decided or edited stays."""
        with transaction(self._db):
            self._db.execute(
                "REPLACE INTO analyses VALUES (?, ?, ?, ?, ?, ?)",
                (video, *analysis, _outline(scores)),
            )
            self._db.execute("DELETE FROM curves WHERE video = ?", (video,))
            self.set_curve(video, analysis.method, scores)
            held = self.candidates(video)
            touched = [candidate for candidate in held if not candidate.untouched]
            fresh = [c for c in clips if not any(each.covers(c.span) for each in touched)]
            # A clip that is proposed again keeps its number, by which an open page knows it.
            numbers = {each.clip.span: each.id for each in held if each.untouched}
            for candidate in held:
                if candidate.untouched:
                    self.remove(video, candidate.id)
            for clip in fresh:
                self._write(video, numbers.get(clip.span), "open", clip, clip)

    def set_curve(self, video: int, method: str, scores: NDArray[np.float64]) -> None:
        packed = scores.astype("<f4").tobytes()
        self._db.execute("REPLACE INTO curves VALUES (?, ?, ?)", (video, method, packed))

    def curve(self, video: int, method: str) -> NDArray[np.float32] | None:
        query = "SELECT scores FROM curves WHERE video = ? AND method = ?"
        row = self._db.execute(query, (video, method)).fetchone()
        return np.frombuffer(row[0], "<f4") if row else None

    def methods(self, video: int) -> list[str]:
        """Those whose curves are held."""
        query = "SELECT method FROM curves WHERE video = ? ORDER BY rowid"
        return [method for (method,) in self._db.execute(query, (video,))]

    def candidates(self, video: int) -> list[Candidate]:
        """Best first, and the user's own last."""
        rows = self._db.execute(
            "SELECT id, verdict, clip, proposed FROM clips WHERE video = ?"
            " ORDER BY proposed IS NULL, score DESC, id",
            (video,),
        )
        return [
            Candidate(number, verdict, _unpack(clip), _unpack(proposed) if proposed else None)
            for number, verdict, clip, proposed in rows
        ]

    def add(self, video: int, clip: Clip, verdict: Verdict) -> Candidate:
        return self._write(video, None, verdict, clip, None)

    def change(self, video: int, candidate: Candidate) -> None:
        self._write(video, *candidate)

    def _write(
        self, video: int, number: int | None, verdict: Verdict, clip: Clip, proposed: Clip | None
    ) -> Candidate:
        packed = (json.dumps(astuple(each)) if each else None for each in (clip, proposed))
        written = self._db.execute(
            "REPLACE INTO clips VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (number, video, verdict, clip.start, clip.end, clip.score, *packed),
        )
        return Candidate(written.lastrowid or 0, verdict, clip, proposed)

    def remove(self, video: int, number: int) -> None:
        self._db.execute("DELETE FROM clips WHERE video = ? AND id = ?", (video, number))

    def spans(self, video: int, verdict: Verdict) -> list[Span]:
        query = "SELECT start, end FROM clips WHERE video = ? AND verdict = ? ORDER BY start, end"
        return list(map(Span._make, self._db.execute(query, (video, verdict))))

    def summary(self, video: int) -> Summary | None:
        """None until the video has been analysed."""
        rows = self._db.execute(
            f"""SELECT {_COUNTS}, duration, (
                SELECT (start + end) / 2 FROM clips WHERE video = :video AND verdict != 'rejected'
                ORDER BY score DESC LIMIT 1
            ), outline FROM analyses LEFT JOIN clips USING (video)
            WHERE video = :video GROUP BY video""",
            {"video": video},
        )
        return next((Summary(Tally(*row[:3]), *row[3:]) for row in rows), None)

    def tallies(self) -> dict[int, Tally]:
        """Of every video that has clips."""
        rows = self._db.execute(f"SELECT video, {_COUNTS} FROM clips GROUP BY video")
        return {video: Tally(*counts) for video, *counts in rows}


def _unpack(packed: str) -> Clip:
    fields = json.loads(packed)
    return Clip(*(tuple(field) if isinstance(field, list) else field for field in fields))  # type: ignore[arg-type]


def _outline(scores: NDArray[np.float64]) -> bytes:
    if not len(scores):
        return b""
    parts = np.array_split(scores, min(OUTLINE_POINTS, len(scores)))
    heights = np.array([part.mean() for part in parts])
    return bytes((255 * (heights - heights.min()) / (np.ptp(heights) or 1)).astype(np.uint8))
