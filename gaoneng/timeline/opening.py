"""A video's opening, which is crowded with greetings whatever their wording."""

from collections import Counter

import numpy as np

from gaoneng.numerics import quantile
from gaoneng.text.spam import Discount
from gaoneng.timeline.video import Video

SMOOTHING = 20  # seconds
CROWDED = 1.5  # times the usual rate
LEAST_CROWD = 10  # comments
# Each is a number of seconds, or a share of the video if that is less.
CROWD_BEGINS_BY = 180, 0.015
LONGEST = 600, 0.1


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
    return Discount(0.0, float(end), "greetings", len(texts), Counter(texts).most_common(1)[0][0])
