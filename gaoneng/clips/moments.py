"""Finding a curve's moments, whole and best first.

A burst is a summit of the curve with the time around it for which the curve stays high. A moment
is a burst, joined by the bursts near it whose comments share its topic.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.clips.terms import Terms
from gaoneng.numerics import quantile, smoothed
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.presence import mask_of
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

# In seconds.
SHORTEST = 20  # less shows a punch line without its set-up
SPACING = 25  # between the moments of a per-second curve
MOMENT_WIDTH = 7  # such a curve is ranked under a Gaussian this wide, so that no blip wins
LONGEST_LULL = 90  # between the bursts of one moment

EDGE_HEIGHT = 0.4  # a burst ends where the curve falls to this share of its summit
# The shared topic that joins two bursts that touch, and two with the longest lull between them.
SHARED_TOPIC = 0.6, 1.2
LEAST_COMMENTS = 5  # behind a moment; fewer are chance

_TAKEN = -math.inf


class Moment(NamedTuple):
    span: Span
    payoff: float
    """The second at which the curve is highest."""
    score: float


class Moments:
    """The moments of a curve that are higher than `least`. They never overlap.

    None is longer than `longest` seconds. `edge` is the height at which every burst ends, where
    that is not to follow its summit.
    """

    def __init__(
        self, video: Video, curve: Curve, longest: float, least: float, edge: float | None = None
    ) -> None:
        self._video, self._curve, self._longest, self._edge = video, curve, longest, edge
        self._cells, self._scores = curve.windows or (Windowing(1, 1), curve.scores)
        self._usual = usual_score(video, curve)
        self._terms = Terms(video)
        self._closed = closed = mask_of(curve.closed, video.seconds)
        if curve.windows:
            self._heights = self._scores
            self._free = self._cells.sums(closed) == 0
            self._seeds = np.flatnonzero(self._heights > least)
        else:
            self._heights = heights = smoothed(self._scores, MOMENT_WIDTH)
            self._free = ~closed
            # The slope beside a burst is the same burst again.
            summits = (np.diff(heights, prepend=0) >= 0) & (np.diff(heights, append=0) <= 0)
            summits[[0, -1]] = heights[[0, -1]] >= heights.take([1, -2], mode="clip")
            self._seeds = np.flatnonzero(summits & (heights > least))
        # As a list, which is quick to walk. The last item bounds both ends.
        self._open_scores = [*np.where(self._free, self._scores, _TAKEN).tolist(), _TAKEN]

    def __iter__(self) -> Iterator[Moment]:
        video, cells = self._video, self._cells
        spacing = 0 if self._curve.windows else SPACING
        for seed in self._seeds[np.argsort(-self._heights[self._seeds], kind="stable")].tolist():
            if not self._free[seed]:
                continue
            span = self._burst(seed, self._longest) if self._curve.windows else self._story(seed)
            if len(video.audience.times[video.answering(span, self._curve.lag)]) < LEAST_COMMENTS:
                continue
            # What is squeezed in beside a distraction is its fringe.
            beside = self._closed[max(int(span.start) - 1, 0) : int(span.end) + 1].any()
            if beside and span.length < min(SHORTEST, self._longest - cells.step):
                continue
            first = math.floor((span.start - spacing - cells.length) / cells.step) + 1
            last = min(math.ceil((span.end + spacing) / cells.step), len(self._free))
            taken = slice(max(first, 0), last)
            self._free[taken] = False
            self._open_scores[taken] = [_TAKEN] * (last - taken.start)
            payoff = min(seed * cells.step + cells.length / 2, span.end)
            yield Moment(span, payoff, float(self._heights[seed]))

    def _edge_of(self, seed: int) -> float:
        if self._edge is not None:
            return self._edge
        return self._usual + EDGE_HEIGHT * (float(self._heights[seed]) - self._usual)

    def _burst(self, seed: int, longest: float) -> Span:
        """Grown from the seed by the higher of its free neighbours, while that is high enough."""
        cells, scores, edge = self._cells, self._open_scores, self._edge_of(seed)
        first = last = seed
        for length in range(cells.length, math.floor(longest) - cells.step + 1, cells.step):
            earlier, later = scores[first - 1], scores[last + 1]
            if max(earlier, later) <= (edge if length >= SHORTEST else _TAKEN):
                break
            if earlier >= later:
                first -= 1
            else:
                last += 1
        end = min(last * cells.step + cells.length, self._video.seconds)
        return Span(float(first * cells.step), float(min(end, self._video.duration or end)))

    def _story(self, seed: int) -> Span:
        """The seed's burst, and the chain of bursts on each side that carry on its topic."""
        whole = own = self._burst(seed, self._longest)
        rivals = self._seeds[self._heights[self._seeds] > self._edge_of(seed)]
        for onward in (True, False):
            last = own
            while burst := self._next_burst(whole, rivals, onward):
                wider = Span(min(whole.start, burst.start), max(whole.end, burst.end))
                if wider.length > self._longest or not self._share_topic(*sorted([last, burst])):
                    break
                whole, last = wider, burst
        return whole

    def _next_burst(self, story: Span, summits: NDArray[np.intp], onward: bool) -> Span | None:
        """The burst of the nearest summit on one side of a story, if the time between is free."""
        beyond = summits[summits >= story.end] if onward else summits[summits < story.start][::-1]
        if not len(beyond):
            return None
        summit = int(beyond[0])
        first, last = (int(story.end), summit + 1) if onward else (summit, int(story.start))
        if last - first > self._longest or not self._free[first:last].all():
            return None
        start, end = self._burst(summit, self._longest)
        return Span(max(start, story.end), end) if onward else Span(start, min(end, story.start))

    def _share_topic(self, earlier: Span, later: Span) -> bool:
        lull = later.start - earlier.end
        if lull > LONGEST_LULL:
            return False
        rows = (self._video.answering(span, self._curve.lag) for span in (earlier, later))
        needed = float(np.interp(lull, (0, LONGEST_LULL), SHARED_TOPIC))
        return self._terms.shared_topic(*rows) >= needed


def usual_score(video: Video, curve: Curve) -> float:
    """The median, over the time in which there is an attentive audience."""
    return quantile(attended_scores(video, curve))


def attended_scores(video: Video, curve: Curve) -> Scores:
    attended = mask_of(video.audience.present, video.seconds)
    attended &= ~mask_of(curve.closed, video.seconds)
    scores = curve.scores
    if curve.windows:
        attended, scores = curve.windows[0].sums(attended) > 0, curve.windows[1]
    return scores[attended] if attended.any() else scores
