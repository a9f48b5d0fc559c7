"""A video in one or more files, and the stretch of each file that a clip takes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import av

from gaoneng.errors import Missing
from gaoneng.media.bitstream import Coded, Keyframe
from gaoneng.media.container import UnseenJump, fault_in
from gaoneng.media.frames import Frames, Piece
from gaoneng.media.mended_file import MendedFile
from gaoneng.media.picture import Picture
from gaoneng.media.track import Decoder, Sample, Track
from gaoneng.timeline.spans import Span, clock
from gaoneng.timeline.time_map import TimeMap
from gaoneng.timeline.video import Video


@dataclass(frozen=True)
class LoadedPiece:
    """Coded frames in memory, with all that decoding them takes."""

    decoder: Decoder
    key: Keyframe
    coded: Sequence[tuple[int, bytes]]
    """The rank and data of each."""
    ranks: Sequence[int]
    """Those that are wanted, rising. One may repeat."""
    time: float
    """Of the first that is wanted, in its file."""

    @property
    def size(self) -> int:
        return sum(len(data) for _, data in self.coded)

    def decode(self, threads: int) -> Iterator[av.VideoFrame]:
        """A picture for each of `ranks`."""
        decoder, key, ranks = self.decoder, self.key, self.ranks
        needed = (
            (rank, data)
            for rank, data in self.coded
            if ranks[0] <= rank <= ranks[-1] or not decoder.bitstream.is_disposable(data, key)
        )
        decoded = ((frame.pts or 0, frame) for frame in decoder.decode(key, needed, threads))
        ahead = next(decoded, None)
        if ahead is None:
            raise fault_in(decoder.path, f"it cannot be decoded at {clock(self.time)}")
        shown = ahead[1]
        for rank in ranks:
            # A frame lost to damage leaves the one before it on screen.
            while ahead and ahead[0] <= rank:
                shown, ahead = ahead[1], next(decoded, None)
            yield shown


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

    def load(self, piece: Piece, ranks: Sequence[int]) -> LoadedPiece:
        """Read a piece, of which `ranks` are to be decoded."""
        key, time = self.keyframe(ranks[0]).key, max(self.frames.times[ranks[0]], 0)
        assert key
        return LoadedPiece(self.track.decoder, key, list(self.read(piece)), ranks, time)


class Footage:
    """Files played one straight after another, whatever their own clocks say.

    With a `time_map`, a part may have no file, and each is opened only when it is needed.
    """

    def __init__(self, files: Sequence[Path | None], time_map: TimeMap | None = None) -> None:
        self._files, self._open = files, ExitStack()
        self._mended: dict[int, MendedFile] = {}
        self.notes: list[str] = []
        """What was found broken only on reading a clip, and was mended then."""
        self.filmed = filmed = [part for part, file in enumerate(files) if file]
        self.paths = [file for file in files if file]
        with ExitStack() as on_failure:
            on_failure.push(self._open)
            self.time_map = time_map or TimeMap(tuple(self.file(part).duration for part in filmed))
            last = self.time_map.lengths[filmed[-1]]
            if not math.isfinite(last):
                last = self.file(filmed[-1]).duration
            on_failure.pop_all()
        self.duration = self.time_map.starts[filmed[-1]] + last
        """Where the last picture ends."""

    @classmethod
    def of(cls, video: Video) -> Footage:
        cls.check(video)
        return cls([part.picture for part in video.parts], video.time_map)

    @staticmethod
    def check(video: Video) -> None:
        """Refuse a video that has no picture at all."""
        if any(part.picture for part in video.parts):
            return
        if lost := next(
            (part.media for part in video.parts if part.media and part.length != 0), None
        ):
            raise Missing(f"{lost} is no longer there; put it back, or add the video again")
        raise Missing(f"{video.name} has only comments; add its video first")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    @property
    def is_one_file(self) -> bool:
        """Whether the video is exactly one file."""
        return sum(map(bool, self.time_map.lengths)) == 1

    def file(self, part: int, *, thorough: bool = False) -> MendedFile:
        if thorough or part not in self._mended:
            path = self._files[part]
            assert path
            self._mended[part] = self._open.enter_context(MendedFile(path, thorough=thorough))
        return self._mended[part]

    def lacks(self, span: Span) -> bool:
        """Whether `span` lies wholly in parts that have no file."""
        return not any(self._files[part] for part, _ in self.time_map.pieces(span))

    def stretches(self, span: Span, slack: float = 0, earliest: float = 0) -> list[Stretch]:
        """What `span` takes from each file; nothing if it lies outside the video.

        Its ends may move by up to `slack` seconds to save encoding, but not before `earliest`.
        """
        stretches: list[Stretch] = []
        for part, _ in self.time_map.pieces(span):
            if not self._files[part]:
                continue
            try:
                stretches += [*self._in_part(part, span, slack, earliest)]
            except UnseenJump:
                self.notes += self.file(part, thorough=True).notes
                stretches += self._in_part(part, span, slack, earliest)
        return stretches

    def _in_part(self, part: int, span: Span, slack: float, earliest: float) -> Iterator[Stretch]:
        for begins, track in self.file(part).tracks:
            offset = self.time_map.starts[part] + begins
            length = min(track.source.duration, self.time_map.lengths[part] - begins)
            piece = self.time_map.to_part(part, span)
            local = Span(max(piece.start - begins, 0), min(piece.end - begins, length))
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
            yield Stretch(track, frames, local, offset)
