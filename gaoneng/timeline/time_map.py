"""The only place where a part's time, or a comment's, becomes the video's.

Parts follow one another with no gap, as their pictures do when played in turn. Times are seconds.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gaoneng.comments import Comments
from gaoneng.comments.times import shifted
from gaoneng.timeline.cues import Speech
from gaoneng.timeline.part import Leaps, Part, SyncPiece
from gaoneng.timeline.spans import Span
from gaoneng.timeline.stamp import start_times

LATE_REACTION = 20  # for so long after a part ends, viewers may still be answering it
CHAT_TAIL = 120  # seconds by which a part's last comment may miss the end of its recording
SHORTEST_CHAT = 60  # a part with no picture and less chat than this is a stub, and takes no time


@dataclass(frozen=True)
class TimeMap:
    """Each field has an item for each part. A part is given by its place, from 0."""

    lengths: tuple[float, ...] = (math.inf,)
    """The last is infinite unless its picture was measured."""
    offsets: tuple[float, ...] = ()
    """Added to the times of the part's comments."""
    chat_ends: tuple[float, ...] = ()
    """In the comments' own time. Those from here on are left out."""
    dropouts: tuple[Leaps, ...] = ()
    """The part's leaps during which the comments' clock ran on."""
    syncs: tuple[tuple[SyncPiece, ...], ...] = ()

    @classmethod
    def of(cls, parts: Sequence[Part]) -> TimeMap:
        filmed = any(part.length for part in parts)
        starts = start_times([part.stamp for part in parts])
        gaps = dict(enumerate(round(later - start, 3) for start, later in pairwise(starts)))
        lengths, chat_ends, dropouts = [], [], tuple(map(_dropouts, parts))
        for place, part in enumerate(parts):
            later = parts[place + 1 :]
            length = _length(part, gaps.get(place, 0), filmed, is_last=not later)
            lengths.append(length)
            # One comments file may also serve for all the parts, and then runs on through them.
            known = part.length or part.given_length
            ends = known and any(each.last_comment is not None for each in later)
            chat_end = (
                length + LATE_REACTION + max(-part.offset - _sync_at(part.sync, length), 0)
                if ends
                else math.inf
            )
            chat_end += sum(seconds for _, seconds in dropouts[place])
            chat_ends.append(chat_end if length else -math.inf)
        offsets, syncs = tuple(part.offset for part in parts), tuple(part.sync for part in parts)
        return cls(tuple(lengths), offsets, tuple(chat_ends), dropouts, syncs)

    @cached_property
    def starts(self) -> tuple[float, ...]:
        return tuple(round(start, 6) for start in accumulate(self.lengths[:-1], initial=0.0))

    @property
    def duration(self) -> float | None:
        """The video's length, if it ends with a measured picture."""
        total = round(self.starts[-1] + self.lengths[-1], 6)
        return total if math.isfinite(total) else None

    def part_at(self, seconds: float) -> int:
        """Times outside the video belong to its first or its last part."""
        place = max(bisect_right(self.starts, seconds) - 1, 0)
        return next((p for p in range(place, -1, -1) if self.lengths[p]), place)

    def to_video(self, part: int, span: Span) -> Span:
        return _moved(span, self.starts[part])

    def to_part(self, part: int, span: Span) -> Span:
        return _moved(span, -self.starts[part])

    def pieces(self, span: Span) -> list[tuple[int, Span]]:
        """What a span takes from each part, in that part's time."""
        first, last = self.part_at(span.start), self.part_at(span.end)
        pieces = []
        for part in range(first, last + 1):
            start, end = self.to_part(part, span)
            piece = Span(
                start if part == first else 0.0, end if part == last else self.lengths[part]
            )
            if piece.length > 0:
                pieces.append((part, piece))
        return pieces

    def place(self, part: int, comments: Comments) -> Comments:
        """A part's comments in the video's time."""
        kept = comments.rows_between(-math.inf, self.chat_ends[part])
        if kept.stop < len(comments):
            comments = comments.take(np.arange(kept.stop))
        for at, seconds in self.dropouts[part]:
            # What viewers said during a dropout is about footage that was never recorded.
            start = at - self.offsets[part]
            comments = comments.take(
                np.flatnonzero((comments.times < start) | (comments.times >= start + seconds))
            )
            times = (comments.times - seconds * (comments.times >= start)).round(6)
            comments = replace(comments, times=times)
        if self.syncs[part]:
            comments = _synced(comments, self.syncs[part])
        return shifted(comments, self.starts[part] + self.offsets[part])

    def comment_time(self, part: int, seconds: float) -> float:
        """Where `place` puts this time of a part's comments; in a dropout, where that begins."""
        for at, lost in self.dropouts[part]:
            seconds -= min(max(seconds - (at - self.offsets[part]), 0), lost)
        begun = [piece for piece in self.syncs[part] if piece.start <= seconds]
        seconds += sum(piece.offset for piece in begun[-1:] or self.syncs[part][:1])
        return round(seconds + self.starts[part] + self.offsets[part], 6)

    def place_speech(self, part: int, speech: Speech) -> Speech:
        """A part's speech in the video's time."""
        length = self.lengths[part]
        heard = tuple(
            Span(start, min(end, length)) for start, end in speech.heard if start < length
        )
        return Speech(speech.cues, heard).moved(self.starts[part])

    def comment_span(self, part: int, span: Span) -> Span:
        """A span of a part's comments that holds all which `place` moves into `span`."""
        start, end = self.to_part(part, span)
        shifts = [piece.offset for piece in self.syncs[part]] or [0]
        start, end = (
            time + sum(seconds for at, seconds in self.dropouts[part] if at <= time)
            for time in (start - max(shifts), end - min(shifts))
        )
        return _moved(Span(start, end), -self.offsets[part])


def _synced(comments: Comments, pieces: Sequence[SyncPiece]) -> Comments:
    """Those between two pieces are about footage that the video lacks, and are left out."""
    starts, ends, offsets = np.array(pieces).T
    which = (np.searchsorted(starts, comments.times, "right") - 1).clip(0)
    rows = np.flatnonzero((comments.times < ends[which]) | (which == len(pieces) - 1))
    moved = replace(comments, times=(comments.times + offsets[which]).round(6))
    return moved.take(rows[np.argsort(moved.times[rows], kind="stable")])


def _sync_at(pieces: Sequence[SyncPiece], seconds: float) -> float:
    """The offset of the comments that land at this time."""
    begun = [piece for piece in pieces if piece.start + piece.offset <= seconds] or pieces[:1]
    return begun[-1].offset if begun else 0


def _dropouts(part: Part) -> Leaps:
    """A leap is lost footage or only a wrong clock. Where the comments end tells which.

    Long leaps are the likelier to be a wrong clock, so the shortest are tried first.
    """
    if not (part.leaps and part.length and part.last_comment):
        return ()
    by_length = sorted(part.leaps, key=lambda leap: leap[1])
    ends = accumulate((seconds for _, seconds in by_length), initial=part.length)
    misses = [abs(end - part.last_comment - part.offset) for end in ends]
    best = misses.index(min(misses))
    return tuple(sorted(by_length[:best])) if misses[best] <= CHAT_TAIL else ()


def _length(part: Part, gap: float, filmed: bool, is_last: bool) -> float:
    """`gap` is the time until the next part began, by the clock; 0 or less if that is unknown."""
    if part.given_length and not is_last:
        return part.given_length
    if part.length:
        return part.length
    chat = 0.0 if part.last_comment is None else max(math.floor(part.last_comment) + 1.0, 0.0)
    if filmed and chat < SHORTEST_CHAT:
        return 0.0
    if is_last:
        return math.inf
    if gap <= 0:
        return chat
    # With no picture to measure, nothing tells where a part ends and its break begins.
    return min(chat, gap) if filmed else gap


def _moved(span: Span, seconds: float) -> Span:
    return Span(round(span.start + seconds, 6), round(span.end + seconds, 6)) if seconds else span
