"""Deciding which frames a span holds, and which of them can be copied.

Frames are stored in decoding order and shown in another. A frame's *index* is its place in the
first order, and its *rank* its place in the second.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gaoneng.media.track import Sample
from gaoneng.timeline.spans import Span

# FLV and MKV round times to the millisecond.
ROUNDING = 0.0011
# Long encodes are divided, so that cores share them and little is held in memory.
PIECE_FRAMES = 240


@dataclass(frozen=True)
class Piece:
    """Frames that are all copied, or all encoded again."""

    ranks: range
    """The frames it puts in the reel."""
    indexes: range
    """The frames it reads, from a keyframe."""
    copied: bool


class Frames:
    """The frames surveyed around a span."""

    def __init__(self, samples: Sequence[Sample], frame_length: float, drops_leading: bool) -> None:
        self.samples = samples
        self._frame_length = frame_length
        self._drops_leading = drops_leading
        shown = sorted(range(len(samples)), key=lambda index: samples[index].time)
        # Frames shown before the first keyframe depend on frames that were not read.
        self.indexes = shown[shown.index(0) :]
        """The index of each rank."""
        self.ranks = [-1] * len(samples)
        """The rank of each index."""
        for rank, index in enumerate(self.indexes):
            self.ranks[index] = rank
        self.times = [samples[index].time for index in self.indexes]
        self._keys = [index for index in self.indexes if samples[index].key]

    def on_frames(self, span: Span) -> Span:
        """`span` with its ends at the nearest changes of frame, and at least a frame long."""
        start, end = map(self._nearest_change, span)
        return Span(start, max(end, self._nearest_change(start + self._frame_length)))

    def within(self, span: Span) -> range:
        """The ranks of the frames on screen during a span that `on_frames` gave."""
        first = max(bisect_right(self.times, span.start + ROUNDING) - 1, 0)
        return range(first, max(bisect_left(self.times, span.end - ROUNDING), first + 1))

    def key_before(self, rank: int) -> int:
        """The index of the keyframe from which a frame is decoded."""
        return self._keys[bisect_right(self._keys, rank, key=self.ranks.__getitem__) - 1]

    def loosened(self, span: Span, starts: Span, earliest_end: float) -> Span:
        """`span` moved, as far as the limits allow, so that no frame needs encoding."""
        entries = [self.samples[index].time for index in self._keys if self._is_entry(index)]
        near = [time for time in entries if starts.start <= time <= starts.end]
        start = min(near, key=lambda time: abs(time - span.start), default=span.start)
        span = Span(start, span.end)
        *before, last = self.pieces(self.within(span), lambda sample: True)
        if before and before[-1].copied and self.times[last.ranks.start] >= earliest_end:
            return Span(start, self.times[last.ranks.start])
        return span

    def pieces(self, ranks: range, fits: Callable[[Sample], bool]) -> Iterator[Piece]:
        """Cover `ranks`, copying all that can be copied from the keyframes that `fits` accepts."""
        done = ranks.start
        for index in self._keys:
            rank = self.ranks[index]
            if done <= rank < ranks.stop and self._is_entry(index):
                piece = self._copy(index, ranks.stop, fits)
                if piece.ranks:
                    yield from self._encodes(done, rank)
                    yield piece
                    done = piece.ranks.stop
        yield from self._encodes(done, ranks.stop)

    def encode(self, ranks: range) -> Piece:
        last = max(self.indexes[ranks.start : ranks.stop])
        return Piece(ranks, range(self.key_before(ranks.start), last + 1), copied=False)

    def reordering(self, piece: Piece) -> int:
        """How many frames a decoder holds back while playing a copied piece."""
        ranks = (self.ranks[index] for index in piece.indexes)
        kept = (rank for rank in ranks if rank in piece.ranks)
        return max(place - rank for place, rank in enumerate(kept, piece.ranks.start))

    def _nearest_change(self, time: float) -> float:
        after = bisect_left(self.times, time)
        near = self.times[max(after - 1, 0) : after + 1]
        nearest = min(near, key=lambda change: abs(change - time))
        # With a variable rate, a frame may stay up for seconds: then cut into it.
        return nearest if abs(nearest - time) <= self._frame_length / 2 + ROUNDING else time

    def _is_entry(self, index: int) -> bool:
        key, following = self.samples[index].key, self.ranks[index + 1 : index + 2]
        has_leading = any(rank < self.ranks[index] for rank in following)
        return bool(key and key.is_entry) and (self._drops_leading or not has_leading)

    def _copy(self, entry: int, limit: int, fits: Callable[[Sample], bool]) -> Piece:
        """The longest run from a keyframe that shows every frame up to some rank below `limit`.

        Any run in decoding order can be decoded, so it need not end at a keyframe.
        """
        first = highest = stop = self.ranks[entry]
        count, end = 0, entry
        for index in range(entry, len(self.samples)):
            sample, rank = self.samples[index], self.ranks[index]
            if rank < first and not sample.changes_setup:
                continue
            is_unfit = sample.damaged or sample.changes_setup or (sample.key and not fits(sample))
            if rank >= limit or is_unfit:
                break
            count, highest = count + 1, max(highest, rank)
            if highest - first + 1 == count:
                stop, end = highest + 1, index + 1
        return Piece(range(first, stop), range(entry, end), copied=True)

    def _encodes(self, start: int, stop: int) -> Iterator[Piece]:
        bounds = [start]
        for index in self._keys:
            rank, before = self.ranks[index], self.samples[self.key_before(bounds[-1])]
            is_due = rank - bounds[-1] >= PIECE_FRAMES
            if start < rank < stop and (is_due or self.samples[index].picture != before.picture):
                bounds.append(rank)
        for first, last in pairwise([*bounds, stop] if start < stop else []):
            yield self.encode(range(first, last))
