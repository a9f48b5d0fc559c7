"""Ending a clip after its reaction has crested, and shortening one without losing its payoff."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gaoneng.clips.moments import EDGE_HEIGHT, SHORTEST, Moment
from gaoneng.numerics import smoothed
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

# In seconds.
RATE_WIDTH = 4  # of the Gaussian under which the comment rate is read
AHEAD, BEHIND = 20, 30  # a reaction has crested if the rate was higher just before than just after
SET_UP = 20  # kept before a payoff, or half of the clip if that is less

LOUD_END = 0.2  # of a clip's time, that it is worth giving up to end in a lull


class Payoffs:
    def __init__(self, video: Video, curve: Curve) -> None:
        self._rate = smoothed(video.each_second(), RATE_WIDTH)
        self._lag = round(curve.lag)
        self._scores = curve.scores
        self._running = np.append(0, np.cumsum(curve.scores))

    def _crested(self, first: int, last: int) -> NDArray[np.bool_]:
        """For each second from `first` to `last`, whether a clip may end there."""
        rate = self._rate.take(np.arange(first - BEHIND, last + AHEAD), mode="clip")
        around = sliding_window_view(rate, BEHIND + AHEAD)
        # The last two seconds are left out, so that the crest itself is seen.
        return np.asarray(around[:, : BEHIND - 2].max(1) >= around[:, BEHIND - 2 :].max(1))

    def core(self, moment: Moment) -> Moment:
        """Without the weak bursts at its ends, which do not repay the lulls before them."""
        first, payoff, last = map(int, (moment.span.start, moment.payoff, moment.span.end))
        seconds = np.arange(first, last + 1)
        gains = self._running[seconds] - EDGE_HEIGHT * moment.score * seconds
        start = first + int(gains[: payoff - first + 1].argmin())
        end = payoff + int(gains[payoff - first :].argmax())
        span = Span(float(start), float(end))
        return moment._replace(span=span) if span.length >= SHORTEST else moment

    def completed(self, moment: Moment, latest: float) -> Moment:
        """Run on until the reaction has crested, if it does so by `latest`."""
        start, end = moment.span
        first, last = math.ceil(end), math.floor(latest)
        if first > last or not (crested := self._crested(first, last)).any():
            return moment
        return moment._replace(span=Span(start, float(first + crested.argmax())))

    def shortened(self, moment: Moment, length: float) -> Moment:
        """The highest-scoring `length` seconds that hold the payoff and end after a crest."""
        start, end = moment.span
        if end - start <= length:
            return moment
        latest = min(end, max(math.floor(moment.payoff - min(SET_UP, length / 2)), start) + length)
        payoff = min(int(moment.payoff), len(self._rate) - 1)
        crest = payoff + int(self._rate[payoff : payoff + self._lag + AHEAD // 2].argmax())
        first, last = math.ceil(max(crest + 2, start + length)), math.floor(latest)
        if first <= last:
            ends = np.arange(first, last + 1)
            sums = self._running[ends] - self._running[ends - math.floor(length)]
            sums -= LOUD_END * length * self._scores[ends - 1]
            crested = self._crested(first, last)
            latest = float(ends[np.where(crested | ~crested.any(), sums, -np.inf).argmax()])
        return moment._replace(span=Span(max(latest - length, start), latest))
