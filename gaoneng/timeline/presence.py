"""When a video has an audience at all.

A recorder's clock may start hours early, a part may have no chat, and a stray comment may come
long after the end. Such silence must not lower the level against which reactions are measured.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import quantile
from gaoneng.timeline.spans import Span

SHORTEST_SILENCE = 60  # seconds
SILENCE_IN_GAPS = 15  # times the 90th percentile of the gaps, so a slow chat is allowed its pauses
LEAST_COMMENTS = 10  # between two silences; fewer are strays
SUSTAINED = 120  # seconds


def present_spans(times: NDArray[np.float64], seconds: int) -> list[Span]:
    """The video without its long silences, in whole seconds. `times` are the comments', sorted."""
    whole = [Span(0, seconds)]
    if len(times) < LEAST_COMMENTS:
        return whole
    gaps = np.diff(times)
    silence = max(SHORTEST_SILENCE, SILENCE_IN_GAPS * quantile(gaps, 0.9))
    groups = np.split(times, np.flatnonzero(gaps > silence) + 1)
    groups = [group for group in groups if len(group) >= LEAST_COMMENTS]
    # Where viewers speak only in brief bursts, silence is their usual level.
    if sum(len(group) for group in groups if group[-1] - group[0] >= SUSTAINED) < len(times) / 2:
        return whole
    return [
        Span(
            math.floor(group[0]) if group[0] > silence else 0,
            math.floor(group[-1]) + 1,
        )
        for group in groups
    ]


def mask_of(spans: Iterable[Span], seconds: int) -> NDArray[np.bool_]:
    """For each second, whether one of the spans touches it."""
    mask = np.zeros(seconds, bool)
    for start, end in spans:
        mask[max(math.floor(start), 0) : max(math.ceil(end), 0)] = True
    return mask
