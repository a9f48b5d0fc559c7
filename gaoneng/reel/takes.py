"""The footage that each clip takes, and where it falls in its reel."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from gaoneng.errors import GaonengError
from gaoneng.media.footage import Footage, Stretch
from gaoneng.progress import Progress
from gaoneng.reel.edit import Edit
from gaoneng.timeline.clip import Clip, ListedClip
from gaoneng.timeline.spans import clock

OVERRUN = 0.5  # seconds past the video's end that are not worth a note


class Take(NamedTuple):
    rank: int
    clip: Clip
    """With the times at which it is really cut."""
    stretches: list[Stretch]


def ranked(clips: Sequence[Clip]) -> list[tuple[int, Clip]]:
    """Each clip with its place from 1, unless it was listed with a rank."""
    return [
        (clip.rank if isinstance(clip, ListedClip) and clip.rank else place, clip)
        for place, clip in enumerate(clips, 1)
    ]


def takes_of(
    footage: Footage, clips: Sequence[Clip], slack: float, progress: Progress
) -> list[Take]:
    """The footage of each clip, in time order. Clips past the video's end get a note."""
    name, length = footage.paths[-1], clock(footage.duration)
    takes: list[Take] = []
    late = []
    in_order = sorted(ranked(clips), key=lambda each: each[1].span)
    for rank, clip in progress.track("finding keyframes", in_order):
        earliest = min(takes[-1].clip.end, clip.start) if takes else 0
        if stretches := footage.stretches(clip.span, slack, earliest):
            start, end = stretches[0].in_video.start, stretches[-1].in_video.end
            real = replace(clip, start=round(start, 6) + 0.0, end=round(end, 6))
            takes.append(Take(rank, real, stretches))
        if not stretches or clip.end > footage.duration + OVERRUN:
            outcome = "cut short" if stretches else "left out"
            late.append(f"{name} ends at {length}, so the clip at {clock(clip.start)} is {outcome}")
    if not takes:
        raise GaonengError(f"{name} ends at {length}, before any of the clips; check their times")
    for note in (*footage.notes, *late):
        progress.note(note)
    return takes


@dataclass(frozen=True)
class PlacedTake:
    take: Take
    ticks: Sequence[int]
    """When each of its stretches starts in the reel, and then when the last ends."""
    per_second: int

    def in_reel(self, time: float) -> float:
        """A time in the video as one in the reel. What the reel leaves out takes no time."""
        starts = [stretch.in_video.start for stretch in self.take.stretches]
        place = max(bisect_right(starts, time) - 1, 0)
        first, last = (tick / self.per_second for tick in self.ticks[place : place + 2])
        return min(first + max(time - starts[place], 0), last)


def placed_in(edit: Edit, takes: Sequence[Take]) -> Iterator[PlacedTake]:
    firsts = accumulate((len(take.stretches) for take in takes), initial=0)
    for take, first in zip(takes, firsts, strict=False):
        ticks = edit.bounds[first : first + len(take.stretches) + 1]
        yield PlacedTake(take, ticks, edit.clock.per_second)
