"""Greetings: a video's opening crowd whatever its wording, and hellos and goodbyes anywhere."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import quantile, smoothed
from gaoneng.text.meanings import flag_of
from gaoneng.text.spam import Discount
from gaoneng.timeline.video import Video

SMOOTHING = 20  # seconds
CROWDED = 1.5  # times the usual rate
LEAST_CROWD = 10  # comments
# Each is a number of seconds, or a share of the video if that is less.
CROWD_BEGINS_BY = 180, 0.015
LONGEST = 600, 0.1
LONGEST_REACTION = 70
GREETING_SHARES = 0.3, 0.6
GREETING_REACH = range(-40, 11, 10)  # seconds
_GREETING, _FEELINGS = flag_of("greeting"), flag_of("laughter", "awe", "tears", "shock")


def opening(video: Video) -> Discount | None:
    """From the start until the first crowd has gone; None if there is no crowd."""
    times = video.audience.times
    if not len(times):
        return None
    first = int(times[0])
    running = np.cumsum(np.append(0, video.each_second()[first:]))
    ahead = running[SMOOTHING:] - running[:-SMOOTHING]
    if not len(ahead):
        return None
    begins_by, longest = (
        int(min(s, share * len(ahead))) for s, share in (CROWD_BEGINS_BY, LONGEST)
    )
    usual = max(quantile(ahead), 1)
    # The square root allows for chance.
    crowded = np.flatnonzero(ahead[: begins_by + 1] > CROWDED * usual + 2 * usual**0.5)
    if not len(crowded):
        return None
    calm = np.flatnonzero(ahead[crowded[-1] : longest] <= CROWDED * usual)
    end = first + (int(crowded[-1] + calm[0]) if len(calm) else longest)
    texts = video.audience.texts[: np.searchsorted(times, end)]
    if len(texts) < LEAST_CROWD:
        return None
    meanings = video.meanings[: len(texts)]
    greeting, feeling = (np.mean((meanings & flags) > 0) for flags in (_GREETING, _FEELINGS))
    if feeling > 0.5 and greeting < 0.02 and end - first <= LONGEST_REACTION:
        return None  # a recording that starts in the middle of something
    return Discount(0.0, float(end), "greetings", len(texts), Counter(texts).most_common(1)[0][0])


def off_greetings(video: Video, lag: int) -> NDArray[np.float64]:
    """For each second, 1; falling to 0 where its answers are mostly hellos or goodbyes."""
    greetings = smoothed(video.each_second((video.meanings & _GREETING) > 0), 8)
    shares = greetings / (smoothed(video.each_second(), 8) + 0.1)
    # The worst within reach, since a crowd lifts the score for some way around it.
    second = np.arange(len(shares)) + lag
    worst = np.max([shares.take(second + offset, mode="clip") for offset in GREETING_REACH], axis=0)
    some, most = GREETING_SHARES
    return np.asarray(np.interp(worst, [some, most], [1, 0]))
