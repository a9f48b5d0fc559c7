"""Choosing clips from a curve.

The best free cell (a window, or a second) starts a clip, which grows over its neighbours for as
long as they stay high. So a clip's length follows its moment, and clips never overlap.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaoneng.errors import GaonengError
from gaoneng.numerics import quantile, smoothed
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

DEFAULT_TOP = 10
SHORTEST = 20  # seconds; less shows a punch line without its set-up
SPACING = 25  # seconds between clips of a per-second curve
MOMENT_WIDTH = 7  # seconds; such a curve is ranked under a Gaussian this wide, so no blip wins
EDGE_HEIGHT = 0.4  # a clip ends where the curve falls to this share of its peak
LEAST_REMAINDER = 5  # seconds of a time budget that are still worth a clip
LEAST_COMMENTS = 5  # behind a clip; fewer are chance
COMMENTS_A_CLIP = 20  # in the whole video


@dataclass(frozen=True)
class Choice:
    top: int | None = None
    """How many clips: ten, unless `total` or `everything` decides."""
    length: float = 90
    """The longest clip, in seconds."""
    total: float | None = None
    everything: bool = False

    def __post_init__(self) -> None:
        for option, value in (("top", self.top), ("length", self.length), ("total", self.total)):
            if value is not None and not 1 <= value < math.inf:
                raise GaonengError(f"--{option} must be 1 or more, not {value:g}")

    @property
    def most(self) -> float:
        return self.top or (math.inf if self.total or self.everything else DEFAULT_TOP)


def choose_clips(video: Video, curve: Curve, choice: Choice) -> list[Clip]:
    """Clips, best first."""
    times = video.audience.times
    if len(times) < LEAST_COMMENTS:
        return []
    cells, scores = curve.windows or (Windowing(1, 1), curve.scores)
    spacing = 0 if curve.windows else SPACING
    heights = scores if curve.windows else smoothed(scores, MOMENT_WIDTH)
    usual = quantile(scores)
    # A curve that is high for most of a short video still has highlights.
    least = curve.bar if choice.everything else min(usual, float(scores.mean()))
    if not choice.total:
        least = max(least, curve.floor)
    most = min(choice.most, max(len(times) // COMMENTS_A_CLIP, 1))
    budget, free = choice.total or math.inf, np.ones(len(scores), bool)
    clips: list[Clip] = []
    for peak in _seeds(heights, least, summits_only=not curve.windows):
        if not free[peak]:
            continue
        longest = min(choice.length, budget)
        edge = curve.bar if choice.everything else usual + EDGE_HEIGHT * (heights[peak] - usual)
        first, last = _grow(peak, scores, free, cells, edge, longest)
        start = float(first * cells.step)
        end = min(last * cells.step + cells.length, video.seconds, video.duration or math.inf)
        excess = max(end - start - longest, 0) / 2
        start, end = start + excess, end - excess
        if len(times[video.answering(Span(start, end), curve.lag)]) < LEAST_COMMENTS:
            continue
        clips.append(Clip(start, end, float(heights[peak])))
        blocked_from = math.floor((start - spacing - cells.length) / cells.step) + 1
        free[max(blocked_from, 0) : math.ceil((end + spacing) / cells.step)] = False
        budget -= end - start
        if len(clips) >= most or budget < LEAST_REMAINDER:
            break
    return clips


def _seeds(scores: Scores, least: float, summits_only: bool) -> list[int]:
    """Cells that may start a clip, best first."""
    able = scores > least
    if summits_only:
        # The slope beside a clip is the same moment again.
        able[1:] &= scores[1:] >= scores[:-1]
        able[:-1] &= scores[:-1] >= scores[1:]
    cells = np.flatnonzero(able)
    return cells[np.argsort(-scores[cells], kind="stable")].tolist()  # type: ignore[no-any-return]


def _grow(
    peak: int,
    scores: Scores,
    free: NDArray[np.bool_],
    cells: Windowing,
    edge: float,
    longest: float,
) -> tuple[int, int]:
    """The first and last cell of the clip around `peak`."""
    first = last = peak
    while (length := (last - first) * cells.step + cells.length) + cells.step <= longest:
        sides = [cell for cell in (first - 1, last + 1) if 0 <= cell < len(free) and free[cell]]
        if not sides:
            break
        best = max(sides, key=lambda cell: scores[cell])
        if scores[best] <= edge and length >= SHORTEST:
            break
        first, last = min(first, best), max(last, best)
    return first, last
