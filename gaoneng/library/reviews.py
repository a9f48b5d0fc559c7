"""What a review is made of: a video's curves, its proposed clips, and the user's decisions."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.database import transaction
from gaoneng.library.packing import PackedPart
from gaoneng.library.parts import Layout, Move, Parts
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import Span

Verdict = Literal["open", "kept", "rejected"]
OUTLINE_POINTS = 96


class StoredClip(NamedTuple):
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
    """The video's `Entry.basis` at the time."""
    method: str
    lag: float
    model: str = ""
    """As `Curve.model`."""


class Tally(NamedTuple):
    open: int = 0
    kept: int = 0
    rejected: int = 0


_COUNTS = ", ".join(f"count(*) FILTER (WHERE verdict = '{verdict}')" for verdict in Tally._fields)


class Summary(NamedTuple):
    """Enough of a review to list it."""

    tally: Tally
    best: float | None
    """The middle of the best clip that is not rejected."""
    outline: bytes
    """The curve in a few points from 0 to 255."""


class Reviews:
    """Videos are given by number, and clips in the video's time. They are stored anchored."""

    def __init__(self, connection: sqlite3.Connection, parts: Parts) -> None:
        self._db, self._parts = connection, parts

    def analysis(self, video: int) -> Analysis | None:
        query = "SELECT basis, method, lag, model FROM analyses WHERE video = ?"
        return next(map(Analysis._make, self._db.execute(query, (video,))), None)

    def propose(
        self,
        video: int,
        analysis: Analysis,
        scores: NDArray[np.float64],
        clips: Sequence[Clip],
        keeps_curves: bool = False,
    ) -> None:
        """Replace the curves and the untouched clips. What the user decided or edited stays."""
        with transaction(self._db):
            self._db.execute(
                "REPLACE INTO analyses (video, basis, method, lag, model, outline)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (video, *analysis, _outline(scores)),
            )
            if not keeps_curves:
                self._db.execute("DELETE FROM curves WHERE video = ?", (video,))
            self.set_curve(video, analysis.method, scores)
            held = self.clips(video)
            touched = [each for each in held if not each.untouched]
            fresh = [c for c in clips if not any(each.covers(c.span) for each in touched)]
            # A clip that is proposed again keeps its number, by which an open page knows it.
            numbers = {each.clip.span: each.id for each in held if each.untouched}
            for stored in held:
                if stored.untouched:
                    self.remove(video, stored.id)
            layout = self._parts.layout(video)
            for clip in fresh:
                self._write(layout, numbers.get(clip.span), "open", clip, clip)

    def carry_over(self, video: int, old_basis: str, new_basis: str) -> None:
        """Let an analysis that was current stay so, after a change that matters little to it."""
        query = "UPDATE analyses SET basis = ? WHERE video = ? AND basis = ?"
        self._db.execute(query, (new_basis, video, old_basis))

    def set_curve(self, video: int, method: str, scores: NDArray[np.float64]) -> None:
        packed = scores.astype("<f4").tobytes()
        query = "INSERT INTO curves VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET scores = ?3"
        self._db.execute(query, (video, method, packed))

    def curve(self, video: int, method: str) -> NDArray[np.float32] | None:
        query = "SELECT scores FROM curves WHERE video = ? AND method = ?"
        row = self._db.execute(query, (video, method)).fetchone()
        return np.frombuffer(row[0], "<f4") if row else None

    def methods(self, video: int) -> list[str]:
        """Those whose curves are held."""
        query = "SELECT method FROM curves WHERE video = ? ORDER BY rowid"
        return [method for (method,) in self._db.execute(query, (video,))]

    def clips(self, video: int) -> list[StoredClip]:
        """Best first, and the user's own last."""
        with transaction(self._db, "DEFERRED"):
            layout = self._parts.layout(video)
            rows = self._rows("video = ? ORDER BY proposed IS NULL, score DESC, id", video)
        return [_retimed(stored, partial(layout.in_video, part)) for part, stored in rows]

    def _rows(self, condition: str, value: object) -> list[tuple[int, StoredClip]]:
        query = f"SELECT part, id, verdict, clip, proposed FROM clips WHERE {condition}"
        return [
            (part, StoredClip(number, verdict, _unpack(clip), proposed and _unpack(proposed)))
            for part, number, verdict, clip, proposed in self._db.execute(query, (value,))
        ]

    def add(self, video: int, clip: Clip, verdict: Verdict) -> StoredClip:
        return self._write(self._parts.layout(video), None, verdict, clip, None)

    def change(self, video: int, stored: StoredClip) -> None:
        self._write(self._parts.layout(video), *stored)

    def _write(
        self,
        layout: Layout,
        number: int | None,
        verdict: Verdict,
        clip: Clip,
        proposed: Clip | None,
    ) -> StoredClip:
        place = layout.time_map.part_at(clip.start)
        stored = StoredClip(number or 0, verdict, clip, proposed)
        anchored = _retimed(stored, partial(layout.time_map.to_part, place))
        return stored._replace(id=self._write_anchored(layout.parts[place], anchored))

    def _write_anchored(self, part: PackedPart, stored: StoredClip) -> int:
        number, verdict, clip, proposed = stored
        packed = (json.dumps(astuple(each)) if each else None for each in (clip, proposed))
        written = self._db.execute(
            "REPLACE INTO clips (id, video, part, verdict, start, end, score, clip, proposed)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (number or None, part.video, part.id, verdict, *clip.span, clip.score, *packed),
        )
        self._revise()
        return written.lastrowid or 0

    def _revise(self) -> None:
        """So that every open page hears of the change."""
        self._db.execute("UPDATE settings SET revision = revision + 1")

    def follow_footage(self, move: Move) -> None:
        """Split or shorten the clips that ran on into a part that no longer follows theirs."""
        for part, stored in [row for n in move.parts for row in self._rows("part = ?", n)]:
            for nth, (holder, span) in enumerate(move.pieces(part, stored.clip.span)):
                clip = replace(stored.clip, start=span.start, end=span.end)
                proposed = clip if stored.untouched else None if nth else stored.proposed
                piece = StoredClip(0 if nth else stored.id, stored.verdict, clip, proposed)
                self._write_anchored(holder, piece)

    def is_reviewed(self, part: PackedPart) -> bool:
        return not all(stored.untouched for _, stored in self._rows("part = ?", part.id))

    def remove(self, video: int, number: int) -> None:
        self._db.execute("DELETE FROM clips WHERE video = ? AND id = ?", (video, number))
        self._revise()

    def spans(self, video: int, verdict: Verdict) -> list[Span]:
        return sorted(each.clip.span for each in self.clips(video) if each.verdict == verdict)

    def summary(self, video: int) -> Summary | None:
        """None until the video has been analysed."""
        rows = self._db.execute(
            f"""SELECT {_COUNTS}, (
                SELECT parts.start + (clips.start + end) / 2
                FROM clips JOIN parts ON part = parts.id
                WHERE clips.video = :video AND verdict != 'rejected' ORDER BY score DESC LIMIT 1
            ), outline FROM analyses LEFT JOIN clips USING (video)
            WHERE video = :video GROUP BY video""",
            {"video": video},
        )
        return next((Summary(Tally(*row[:3]), *row[3:]) for row in rows), None)

    def tallies(self) -> dict[int, Tally]:
        """Of every video that has clips."""
        rows = self._db.execute(f"SELECT video, {_COUNTS} FROM clips GROUP BY video")
        return {video: Tally(*counts) for video, *counts in rows}


def _retimed(stored: StoredClip, convert: Callable[[Span], Span]) -> StoredClip:
    def retimed(clip: Clip) -> Clip:
        start, end = convert(clip.span)
        return replace(clip, start=start, end=end)

    return stored._replace(
        clip=retimed(stored.clip), proposed=stored.proposed and retimed(stored.proposed)
    )


def _unpack(packed: str) -> Clip:
    fields = json.loads(packed)
    return Clip(*(tuple(field) if isinstance(field, list) else field for field in fields))  # type: ignore[arg-type]


def _outline(scores: NDArray[np.float64]) -> bytes:
    if not len(scores):
        return b""
    parts = np.array_split(scores, min(OUTLINE_POINTS, len(scores)))
    heights = np.array([part.mean() for part in parts])
    return bytes((255 * (heights - heights.min()) / (np.ptp(heights) or 1)).astype(np.uint8))
