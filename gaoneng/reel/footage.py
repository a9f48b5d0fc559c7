"""A video in one or more files, and the stretch of each file that a clip takes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self

import av

from gaoneng.reel.encoders import Coded
from gaoneng.reel.picture import Picture
from gaoneng.reel.plan import Frames, Piece
from gaoneng.reel.source import Source
from gaoneng.reel.track import Sample, Track
from gaoneng.timeline.spans import Span, clock


@dataclass(frozen=True)
class Stretch:
    """What a clip takes from one file."""

    track: Track
    frames: Frames
    span: Span
    """In the file's own time."""
    offset: float
    """Where the file starts in the whole video."""

    @property
    def in_video(self) -> Span:
        return Span(self.offset + self.span.start, self.offset + self.span.end)

    @property
    def ranks(self) -> range:
        return self.frames.within(self.span)

    def keyframe(self, rank: int) -> Sample:
        return self.frames.samples[self.frames.key_before(rank)]

    def picture(self, rank: int) -> Picture:
        return self.keyframe(rank).picture or self.track.stated

    def read(self, piece: Piece) -> Iterator[tuple[int, bytes]]:
        """The rank and data of each frame that a piece reads."""
        taken = slice(piece.indexes.start, piece.indexes.stop)
        data = self.track.read(self.frames.samples[taken])
        return zip(self.frames.ranks[taken], data, strict=True)

    def copy(self, piece: Piece) -> Iterator[Coded]:
        for rank, data in self.read(piece):
            if rank in piece.ranks:
                place = rank - piece.ranks.start
                is_key = bool(self.frames.samples[self.frames.indexes[rank]].key)
                yield Coded(place, data if place else self.track.bitstream.as_entry(data), is_key)

    def decode(
        self, coded: Sequence[tuple[int, bytes]], ranks: Sequence[int], threads: int
    ) -> Iterator[av.VideoFrame]:
        """A picture for each of `ranks`, from what `read` gave. It touches no file."""
        key = self.keyframe(ranks[0]).key
        assert key
        needed = (
            (rank, data)
            for rank, data in coded
            if ranks[0] <= rank <= ranks[-1] or not self.track.bitstream.is_disposable(data, key)
        )
        decoded = ((frame.pts or 0, frame) for frame in self.track.decode(key, needed, threads))
        ahead = next(decoded, None)
        if ahead is None:
            time = clock(max(self.frames.times[ranks[0]], 0))
            raise self.track.source.fault(f"it cannot be decoded at {time}")
        shown = ahead[1]
        for rank in ranks:
            # A frame lost to damage leaves the one before it on screen.
            while ahead and ahead[0] <= rank:
                shown, ahead = ahead[1], next(decoded, None)
            yield shown


class Footage:
    """Files played one straight after another, whatever their own clocks say."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        with ExitStack() as stack:
            self._tracks = [Track(stack.enter_context(Source(path))) for path in paths]
            self.lengths = [track.source.duration for track in self._tracks]
            self._files = stack.pop_all()
        *self._offsets, self.duration = accumulate(self.lengths, initial=0.0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def stretches(self, span: Span, slack: float = 0, earliest: float = 0) -> list[Stretch]:
        """What `span` takes from each file; nothing if it lies outside the video.

        Its ends may move by up to `slack` seconds to save encoding, but not before `earliest`.
        """
        stretches = []
        for track, offset, length in zip(self._tracks, self._offsets, self.lengths, strict=True):
            local = Span(max(span.start - offset, 0), min(span.end - offset, length))
            frame_length = float(1 / track.source.frame_rate)
            # A sliver left over at a change of file is rounding, and not a frame.
            if local.length <= 0 or local.length < min(frame_length, span.length) / 2:
                continue
            samples = track.survey(local.start - slack, local.end)
            frames = Frames(samples, frame_length, track.bitstream.drops_leading)
            start, end = local
            local = frames.on_frames(local)
            if slack:
                inward = min(slack, local.length / 4)
                # Where a clip crosses from one file to the next, nothing may be left out.
                latest = start + (inward if span.start >= offset else 0)
                soonest = end - (inward if span.end <= offset + length else 0)
                starts = Span(max(start - slack, earliest - offset, 0), latest)
                local = frames.loosened(local, starts, soonest)
            stretches.append(Stretch(track, frames, local, offset))
        return stretches
