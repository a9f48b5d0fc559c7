"""Choosing clips from a curve: its best moments, fitted to the user's limits."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gaoneng.clips.moments import (
    LEAST_COMMENTS,
    SHORTEST,
    SPACING,
    Moment,
    Moments,
    attended_scores,
)
from gaoneng.clips.payoffs import Payoffs
from gaoneng.errors import GaonengError
from gaoneng.numerics import quantile
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.curve import LONGEST_CLIP, Curve
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

DEFAULT_TOP = 10
COMMENTS_A_CLIP = 20  # in the whole video
LONGEST_SHARE = 0.25  # of a total, that one long story may take by default
# In seconds. A story takes one place even where it must be cut. But a limit shorter than a story
# asks for single beats, and then each beat competes for itself.
SHORTEST_STORY, LONGEST_STORY = 60, 600


@dataclass(frozen=True)
class Choice:
    """What the user asked for. Times are in seconds."""

    top: int | None = None
    """How many clips: ten, unless `total` or `everything` decides."""
    length: float | None = None
    """The longest clip, with its margins. By default the curve says."""
    total: float | None = None
    everything: bool = False
    before: float = 0
    """A margin added ahead of each clip."""
    after: float = 0

    def __post_init__(self) -> None:
        for option, least in (("top", 1), ("length", 1), ("total", 1), ("before", 0), ("after", 0)):
            value = getattr(self, option)
            if value is not None and not least <= value < math.inf:
                raise GaonengError(f"--{option} must be {least} or more, not {value:g}")
        for option in ("length", "total"):
            if (limit := getattr(self, option)) and limit < self.margins + 1:
                raise GaonengError(
                    f"--before and --after add {self.margins:g} s, which leaves nothing of "
                    f"--{option} {limit:g}; give less of them, or a longer --{option}"
                )

    @property
    def margins(self) -> float:
        return self.before + self.after

    @property
    def most(self) -> float:
        return self.top or (math.inf if self.total or self.everything else DEFAULT_TOP)

    def longest(self, curve: Curve) -> float:
        """The longest clip, with its margins."""
        total = self.total or math.inf
        usual = min(curve.longest, max(LONGEST_CLIP, LONGEST_SHARE * total)) + self.margins
        return min(self.length or usual, total)


def choose_clips(video: Video, curve: Curve, choice: Choice) -> list[Clip]:
    """Clips, best first. They never overlap."""
    comments = len(video.audience.times)
    if comments < LEAST_COMMENTS:
        return []
    longest, total = choice.longest(curve) - choice.margins, choice.total or math.inf
    most = min(choice.most, max(comments // COMMENTS_A_CLIP, 1))
    payoffs = Payoffs(video, curve)
    chosen: list[Moment] = []
    filled = least_needed = 0.0
    for whole in _moments(video, curve, choice, longest):
        if not curve.windows:
            core = payoffs.core(whole) if whole.span.length > longest else whole
            whole = payoffs.completed(core, _latest_end(video, curve, core, chosen))
        moment = payoffs.shortened(whole, longest)
        least_needed += min(moment.span.length, SHORTEST) + choice.margins
        if chosen and least_needed > total:
            break
        chosen.append(moment)
        filled += moment.span.length + choice.margins
        if len(chosen) >= most or (filled >= total and not choice.top):
            break
    if filled > total:
        room = total - choice.margins * len(chosen)
        lengths = _shares([moment.span.length for moment in chosen], room)
        chosen = list(map(payoffs.shortened, chosen, lengths))
    spans = _with_margins([moment.span for moment in chosen], choice, video)
    return [Clip(*span, moment.score) for span, moment in zip(spans, chosen, strict=True)]


def _moments(video: Video, curve: Curve, choice: Choice, longest: float) -> Moments:
    if choice.everything:
        least = curve.bar if choice.total else max(curve.bar, curve.floor)
        return Moments(video, curve, longest, least, edge=curve.bar)
    scores = attended_scores(video, curve)
    # A curve that is high for most of a short video still has highlights.
    least = min(quantile(scores), float(scores.mean()))
    if not choice.total:
        least = max(least, curve.floor)
    if longest >= SHORTEST_STORY and not curve.windows:
        longest = max(longest, LONGEST_STORY)
    return Moments(video, curve, longest, least)


def _latest_end(video: Video, curve: Curve, moment: Moment, chosen: list[Moment]) -> float:
    """How far a moment may run on: within its spacing, the video, and the time that is free."""
    taken = [*curve.closed, *(other.span for other in chosen)]
    starts = [start for start, _ in taken if start >= moment.span.end]
    return min(moment.span.end + SPACING, video.seconds, video.duration or math.inf, *starts)


def _shares(lengths: list[float], total: float) -> list[float]:
    """All shortened by one factor so that they fill `total`, but none to less than SHORTEST."""
    each = np.array(lengths)
    least = np.minimum(each, min(SHORTEST, total))
    # The sum is linear between the factors at which one more clip reaches its least.
    factors = np.append(np.sort(least / each), 1)
    sums = np.maximum(factors[:, None] * each, least).sum(1)
    shares = np.maximum(np.interp(total, sums, factors) * each, least)
    # Whole seconds are easier to read. Those that rounding frees go to the best clips.
    whole = np.maximum(np.floor(shares + 1e-9), least)
    for place, length in enumerate(lengths):
        whole[place] += max(min(1, length - whole[place], total - whole.sum()), 0)
    return list(map(float, whole))


def _with_margins(spans: list[Span], choice: Choice, video: Video) -> list[Span]:
    """Where two clips' margins would overlap, they share the time between them."""
    if not (choice.margins and spans):
        return spans
    order = sorted(spans)
    meetings = [
        first.end + (second.start - first.end) * choice.after / choice.margins
        for first, second in pairwise(order)
    ]
    bounds = [0, *meetings, video.duration or video.seconds]
    wider = {
        span: Span(max(span.start - choice.before, low), min(span.end + choice.after, high))
        for span, (low, high) in zip(order, pairwise(bounds), strict=True)
    }
    return [wider[span] for span in spans]
