"""Choosing a stream's moments while it runs.

At fixed times of the stream, the last minutes are scored together with an even sample of the night
before them. The sample gives the night's usual level, and its size is bounded, so the tenth hour
costs what the first does. The same comments give the same clips, however they arrive.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gaoneng.clips.choosing import DEFAULT_TOP, Choice, choose_clips
from gaoneng.clips.titles import describe
from gaoneng.comments import Comments
from gaoneng.comments.join import concatenated
from gaoneng.comments.times import shifted
from gaoneng.methods.base import Method
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.video import Video

# In seconds.
STEP, CALM_STEP = 10, 30  # between scorings: while a moment is under way, and otherwise
LONGEST_STEP = 600  # in a hurry
SETTLING = 15  # after a moment's end, to see that it has ended
LATEST = 180  # after its end; later, it is no news
BLOCK = 300
RECENT_BLOCKS, MOST_SAMPLED = 4, 8
LAST_COMMENTS = 3  # the stream has got as far as the earliest of these, as a time may be wrong

LEAST_SCORE = 0.6  # for a model's scores, which run from 0 to 1
SPARE = 1.4  # times the clips asked for, as a score still moves as the night goes on


class LiveChooser:
    """`position` and `chosen` are all that another needs to go on from where this one stopped."""

    def __init__(
        self, method: Method, choice: Choice, position: float = 0, chosen: Sequence[Clip] = ()
    ) -> None:
        self._method = method
        self._places = math.ceil(SPARE * (choice.top or DEFAULT_TOP))
        self._choice = replace(choice, top=self._places, total=None, everything=False)
        self.position = position or CALM_STEP
        """The time of the next scoring."""
        self.chosen = list(chosen)
        self._blocks = defaultdict[int, list[Comments]](list)
        self._last_times = deque[float](maxlen=LAST_COMMENTS)

    @property
    def reached(self) -> float:
        return min(self._last_times, default=0)

    def add(self, comments: Comments) -> None:
        numbers = (comments.times // BLOCK).astype(np.intp)
        for number in np.unique(numbers[numbers >= 0]).tolist():
            self._blocks[number].append(comments.take(np.flatnonzero(numbers == number)))
        self._last_times += comments.times[-LAST_COMMENTS:].tolist()

    def advance(self, hurry: bool = False) -> Iterator[Clip]:
        """The moments that the comments so far show to have ended.

        In a `hurry`, a backlog is scored in long steps, which may give other clips.
        """
        while self.position <= self.reached:
            leap = min(self.reached - self.position, LONGEST_STEP) if hurry else 0
            yield from self._choose(self.position + leap, leap)
        kept = _sampled(self.position)
        for number in [n for n in self._blocks if n < kept[-1] and n not in kept]:
            del self._blocks[number]

    def finish(self) -> list[Clip]:
        """The moments with which the stream ended."""
        return self._choose(self.position + CALM_STEP, is_over=True)

    def _choose(self, now: float, leap: float = 0, is_over: bool = False) -> list[Clip]:
        comments, skipped = self._window(now)
        earliest = now - LATEST - leap
        self.position = now + CALM_STEP
        if not len(comments) or comments.times[-1] + skipped < earliest:
            return []
        video = Video("", comments, is_live=not is_over)
        curve = self._method.curve(video)
        least, new = LEAST_SCORE if curve.model else curve.bar, []
        for found in choose_clips(video, curve, self._choice):
            clip = replace(found, start=found.start + skipped, end=found.end + skipped)
            if clip.end < earliest or clip.score < least or not self._has_place(clip):
                continue
            if is_over or clip.end - self._choice.after + SETTLING <= now:
                (described,) = describe(video, [found], curve.lag)
                new.append(replace(described, start=clip.start, end=clip.end))
                self.chosen.append(new[-1])
            else:
                self.position = now + STEP
        return sorted(new, key=lambda clip: clip.start)

    def _has_place(self, clip: Clip) -> bool:
        margins = self._choice.margins
        overlaps = (min(clip.end, each.end) - max(clip.start, each.start) for each in self.chosen)
        better = sum(each.score > clip.score for each in self.chosen)
        return better < self._places and max(overlaps, default=0) <= margins

    def _window(self, now: float) -> tuple[Comments, float]:
        """The blocks end to end, and the seconds that are left out before the recent ones."""
        pieces, skipped = [], 0.0
        for place, number in enumerate(_sampled(now) + list(_recent(now))[1:]):
            skipped = (number - place) * BLOCK
            if batches := self._blocks.get(number):
                batches[:] = [concatenated(batches)]
                (block,) = batches
                if (count := block.rows_between(0, now).stop) < len(block):
                    block = block.take(np.arange(count))
                pieces.append(shifted(block, -skipped))
        return concatenated(pieces), skipped


def _recent(now: float) -> range:
    current = int(now // BLOCK)
    return range(max(current - RECENT_BLOCKS, 0), current + 1)


def _sampled(now: float) -> list[int]:
    """Earlier blocks, and the first recent one. A block that has left the sample never returns."""
    first, stride = _recent(now)[0], 1
    while first > stride * MOST_SAMPLED:
        stride *= 2
    return [*range(0, first, stride), first]
