"""Encoding one piece of a reel, on a thread of this machine or on another machine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat, takewhile
from typing import TYPE_CHECKING, NamedTuple

import av

from gaoneng.media.bitstream import Coded
from gaoneng.media.footage import LoadedPiece
from gaoneng.media.framing import Framing
from gaoneng.media.picture import Picture, conform
from gaoneng.reel.encoders import Encoder

if TYPE_CHECKING:
    from gaoneng.reel.cover import CoverJudge, Rating
    from gaoneng.reel.sprites import Placed
    from gaoneng.reel.title import TitleCard


@dataclass
class Tally:
    """Shared with the thread that runs a task. Another machine has only a copy."""

    frames: int = 0
    is_stopped: bool = False


class Encoded(NamedTuple):
    frames: list[Coded]
    ratings: list[Rating]


@dataclass(frozen=True)
class EncodingTask:
    """It needs no file and no font."""

    piece: LoadedPiece
    times: Sequence[float]
    """In the video, of each frame to be made."""
    source: Picture
    framing: Framing
    encoder: Encoder
    threads: int
    """x264's output depends on how many it has, so the number goes with the task."""
    card: TitleCard | None
    screens: Iterable[Sequence[Placed]] | None
    judge: CoverJudge | None
    tally: Tally

    def size(self) -> int:
        return self.piece.size

    def run(self) -> Encoded:
        done = Encoded([], [])
        pictures = takewhile(lambda _: not self.tally.is_stopped, self._pictures(done.ratings))
        for frame in self.encoder.encode(pictures, self.threads):
            done.frames.append(frame)
            self.tally.frames += 1
        return done

    def _pictures(self, ratings: list[Rating]) -> Iterator[av.VideoFrame]:
        decoded = self.piece.decode(self.threads)
        if self.judge:
            decoded = self._rated(decoded, self.judge, ratings)
        frames = conform(decoded, self.source, self.encoder.picture, self.framing)
        if self.card:
            return repeat(self.card.over(next(frames)), len(self.times))
        if self.screens:
            from gaoneng.reel.sprites import burn

            return burn(frames, self.screens)
        return frames

    def _rated(
        self, frames: Iterable[av.VideoFrame], judge: CoverJudge, ratings: list[Rating]
    ) -> Iterator[av.VideoFrame]:
        columns = frames, self.times, self.piece.ranks, judge.due(self.times)
        for frame, time, rank, is_due in zip(*columns, strict=True):
            if is_due:
                ratings.append(judge.rate(frame, time, rank, self.source))
            yield frame
