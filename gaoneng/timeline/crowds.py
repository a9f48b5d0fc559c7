"""Finding the stretches in which much of the audience uses one kind of stock phrase."""

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.spam import Times
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

REACH = 12  # seconds either side of a comment, over which a share is taken
LONGEST_PAUSE = 20  # seconds, within one crowd


def crowds(video: Video, flags: int, share: float, least: int) -> list[Span]:
    """Where comments with any of the flags number `least`, and are `share` of all."""
    times = video.audience.times
    return dense_spans(times[(video.phrase_flags & flags) > 0], times, share, least)


def dense_spans(some: Times, every: Times, share: float, least: int) -> list[Span]:
    """The same for any sorted times that are `some` of `every`."""

    def around(times: Times, middles: Times) -> NDArray[np.intp]:
        ends = np.searchsorted(times, middles + REACH, "right")
        return ends - np.searchsorted(times, middles - REACH)

    # Few pass the first test, which is the cheaper.
    counts = around(some, some)
    some, counts = some[counts >= least], counts[counts >= least]
    dense = some[counts >= share * around(every, some)]
    groups = np.split(dense, np.flatnonzero(np.diff(dense) > LONGEST_PAUSE) + 1)
    groups = [group for group in groups if len(group) > least / 2]
    return [Span(float(group[0]), float(group[-1]) + 0.5) for group in groups]


def rows_in(video: Video, span: Span) -> slice:
    return slice(*np.searchsorted(video.audience.times, span).tolist())


def comments_in(video: Video, span: Span) -> int:
    return len(video.audience.times[rows_in(video, span)])


def share_in(video: Video, span: Span, flags: int) -> float:
    """The share of a stretch's comments that have any of the flags."""
    each = video.phrase_flags[rows_in(video, span)]
    return int(np.count_nonzero(each & flags)) / max(len(each), 1)
