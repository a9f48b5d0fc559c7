"""Planning a reel: its picture format, which frames are copied, and when each is shown."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from gaoneng.media.footage import Stretch
from gaoneng.media.frames import ROUNDING, Piece
from gaoneng.media.picture import Picture
from gaoneng.media.track import Sample
from gaoneng.reel.encoders import Encoder, edge_encoder, whole_encoder

FINEST_CLOCK = 90_000  # ticks a second, as in TS


@dataclass(frozen=True)
class Form:
    """A reel's picture format, and which of its frames are copied or encoded."""

    picture: Picture
    frame_rate: Fraction
    encoder: Encoder | None
    """None if every frame is copied."""
    model: tuple[Stretch, Sample] | None
    """A keyframe of the kind that is copied; None if every frame is encoded."""
    pieces: list[list[Piece]]
    """A list for each stretch."""

    @property
    def codec(self) -> str:
        return self.model[0].track.codec if self.model else "h264"


def choose_form(
    stretches: Sequence[Stretch],
    copyable: Collection[str],
    *,
    vertical: bool,
    titled: bool,
    encoder_for: Callable[[Picture, Fraction], Encoder] = whole_encoder,
) -> Form:
    """The form that most of the reel already has, if its codec is `copyable`; else plain H.264."""
    stretch, keyframe = _commonest(stretches)
    kind, rate = _kind(stretch, keyframe), stretch.track.source.frame_rate
    picture = keyframe.picture or stretch.track.stated
    if keyframe.key and keyframe.picture and kind.codec in copyable and not picture.interlaced:
        pieces = [_pieces(each, kind) for each in stretches]
        copied = [piece.copied for each in pieces for piece in each]
        if all(copied) and not titled:
            return Form(picture, rate, None, (stretch, keyframe), pieces)
        encoder = edge_encoder(kind.codec, keyframe.key, picture, rate)
        if encoder and any(copied):
            return Form(picture, rate, encoder, (stretch, keyframe), pieces)
    picture = picture.plain(vertical=vertical)
    pieces = [_pieces(each, None) for each in stretches]
    return Form(picture, rate, encoder_for(picture, rate), None, pieces)


class _Kind(NamedTuple):
    codec: str
    setup: bytes
    picture: Picture | None


def _kind(stretch: Stretch, keyframe: Sample) -> _Kind:
    assert keyframe.key
    return _Kind(stretch.track.codec, keyframe.key.setup, keyframe.picture)


def _commonest(stretches: Sequence[Stretch]) -> tuple[Stretch, Sample]:
    frames: Counter[_Kind] = Counter()
    examples: dict[_Kind, tuple[Stretch, Sample]] = {}
    for stretch in stretches:
        for index, count in Counter(map(stretch.frames.key_before, stretch.ranks)).items():
            keyframe = stretch.frames.samples[index]
            frames[kind := _kind(stretch, keyframe)] += count
            examples.setdefault(kind, (stretch, keyframe))
    return examples[frames.most_common(1)[0][0]]


def _pieces(stretch: Stretch, kind: _Kind | None) -> list[Piece]:
    return list(stretch.frames.pieces(stretch.ranks, lambda key: _kind(stretch, key) == kind))


@dataclass(frozen=True)
class Clock:
    """A reel's time in ticks, of which a frame has a whole number."""

    frame_rate: Fraction

    @property
    def per_second(self) -> int:
        return self.frame_rate.numerator * math.ceil(FINEST_CLOCK / self.frame_rate.numerator)

    @property
    def per_frame(self) -> int:
        return int(self.per_second / self.frame_rate)

    def ticks(self, times: Sequence[float], length: float) -> list[int]:
        """When frames with these `times` are shown, and then the end, `length` seconds in.

        A container's rounding is undone, and the end falls on a whole frame, so that a source with
        a constant frame rate gives a reel with one.
        """
        per_second, per_frame = self.per_second, self.per_frame
        ticks = [0]
        for time in times[1:]:
            gap = round(time * per_second) - ticks[-1]
            steady = round(gap / per_frame) * per_frame
            is_steady = steady and abs(steady - gap) <= ROUNDING * per_second
            ticks.append(ticks[-1] + max(steady if is_steady else gap, per_second // 1000 + 1))
        frames = max(round(length * self.frame_rate), round(ticks[-1] / per_frame) + 1)
        return [*ticks, frames * per_frame]


@dataclass(frozen=True)
class Shot:
    """A piece, with the times at which the reel shows its frames."""

    stretch: Stretch
    piece: Piece
    ranks: Sequence[int]
    """The source of each of its frames."""
    ticks: Sequence[int]
    """When each of its frames is shown."""
    start: int
    """When its stretch starts."""
    is_title: bool = False


@dataclass(frozen=True)
class Edit:
    form: Form
    clock: Clock
    shots: list[Shot]
    stretches: Sequence[Stretch]
    bounds: list[int]
    """The tick at which each stretch starts, then the reel's end."""

    @property
    def duration(self) -> float:
        return self.bounds[-1] / self.clock.per_second


def lay_out(stretches: Sequence[Stretch], form: Form, title: float, *, steady: bool) -> Edit:
    """Put stretches end to end after `title` seconds; `steady` makes the frame rate constant."""
    clock = Clock(form.frame_rate)
    bounds = [round(title * form.frame_rate) * clock.per_frame]
    shots = []
    if bounds[0]:
        first, ticks = stretches[0], range(0, bounds[0], clock.per_frame)
        piece = first.frames.encode(range(first.ranks.start, first.ranks.start + 1))
        shots.append(Shot(first, piece, piece.ranks, ticks, 0, is_title=True))
    for stretch, pieces in zip(stretches, form.pieces, strict=True):
        start, span, ranks = bounds[-1], stretch.span, stretch.ranks
        times = [time - span.start for time in stretch.frames.times[ranks.start : ranks.stop]]
        changes = [start + tick for tick in clock.ticks(times, span.length)]
        slots = [
            (rank, tick)
            for rank, (shown, gone) in zip(ranks, pairwise(changes), strict=True)
            for tick in (_repeats(shown, gone, clock.per_frame) if steady else [shown])
        ]
        for piece in pieces:
            low, high = (bisect_left(slots, (rank,)) for rank in (piece.ranks[0], piece.ranks.stop))
            sources, shown = zip(*slots[low:high], strict=True)
            shots.append(Shot(stretch, piece, sources, shown, start))
        bounds.append(changes[-1])
    return Edit(form, clock, shots, stretches, bounds)


def _repeats(shown: int, gone: int, step: int) -> range:
    return range(shown, max(gone - step // 2, shown + 1), step)
