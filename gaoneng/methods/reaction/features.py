"""A video as features for each step of time: every signal, smoothed and read at several lags.

All are relative to the video's own usual level, so that a small chat and a huge one look alike.
The steps run from when the audience arrives to when it leaves. Silences and distractions in between
are left out of that level, and are filled with it, so that they look neither busy nor quiet.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaoneng.methods.reaction.kind import LAGS
from gaoneng.methods.reaction.signals import SIGNALS, comment_signals, term_uses
from gaoneng.methods.reaction.wording import Evidence
from gaoneng.numerics import quantile, smoothed
from gaoneng.timeline.distractions import distractions, thanks
from gaoneng.timeline.presence import mask_of
from gaoneng.timeline.video import Video

Matrix = NDArray[np.float32]

STEP = 2  # seconds
# A Gaussian's width, and the offsets from the usual lag at which it is read; all in seconds.
TAPS = {3: (-12, -6, 0, 6, 12), 9: (-20, 0, 20), 30: (0,)}
BASELINES = (80, 250)
EDGES = {"opening": 120, "ending": 60, "last act": 300}
FULL_LENGTH = 3600  # seconds; a shorter video has a shorter opening and ending
THANKS_WEIGHT = 0.1  # thanks for a gift say little of the video
PROFILE_BITS = 14
PROFILE_POWER = 0.65  # damps the commonest terms
PROFILE_COPIES = 2  # comments; a rarer term is chance


def tap_names(signal: str) -> list[str]:
    return [f"{signal} {width} {offset}" for width, offsets in TAPS.items() for offset in offsets]


NAMES = (
    *tap_names("rate"),
    *(f"rate {width} 0" for width in BASELINES),
    *(name for signal in SIGNALS for name in tap_names(signal)),
    *tap_names("outburst"),
    *(f"position {edge}" for edge in (*EDGES, "progress")),
    "bias",
)


class Features:
    def __init__(self, video: Video, kind: str) -> None:
        self.video, self.kind = video, kind
        present = video.audience.present
        self.start, self.end = int(present[0].start), int(present[-1].end)
        self.steps = -(-(self.end - self.start) // STEP)
        self.distractions = distractions(video, kind == "live")
        attentive = mask_of(present, video.seconds)
        distracted = mask_of(self.distractions.spans, video.seconds)
        seconds = video.audience.times.astype(np.intp)
        if self.stepped(attentive & ~distracted).any() and (attentive & ~distracted)[seconds].any():
            attentive &= ~distracted
        self.attentive = self.stepped(attentive)
        """For each step, whether there is an audience and it is not distracted."""
        self.comment_steps = ((seconds - self.start) // STEP).clip(0, self.steps - 1)
        self._counted = attentive[seconds]
        self._weights = video.audience.weights * self._counted
        if kind == "live":
            self._weights[thanks(video)] *= THANKS_WEIGHT
        self._counts = np.bincount(self.comment_steps, self._weights, self.steps)
        self._counts[~self.attentive] = self._counts[self.attentive].mean()
        self._rates = {width: smoothed(self._counts, width / STEP) for width in (*TAPS, *BASELINES)}
        terms, rows = term_uses(video)
        copies = np.bincount(terms & ((1 << PROFILE_BITS) - 1), minlength=1 << PROFILE_BITS)
        profile = (copies * (copies >= PROFILE_COPIES)) ** PROFILE_POWER
        self.profile = (profile / (np.linalg.norm(profile) or 1)).astype(np.float32)
        """How often the audience uses each hashed term, as a unit vector."""
        self.matrix = np.empty((len(NAMES), self.steps), np.float32)
        """A row for each of NAMES, a column for each step."""
        for row, values in zip(self.matrix, self._rows(terms, rows), strict=True):
            row[:] = values
        self.evidence: tuple[bytes, Evidence] | None = None
        """The marks that it was last learnt with, and what its wording said of those."""

    def stepped[Item: np.generic](self, each_second: NDArray[Item]) -> NDArray[Item]:
        """The value at the start of each step."""
        return each_second[self.start : self.end : STEP]

    def _rows(self, *uses: NDArray[Any]) -> Iterator[NDArray[np.floating] | float]:
        usual = self._counts.mean()
        logs = {w: np.log(rate + 0.3 * usual + 0.3 * STEP / w) for w, rate in self._rates.items()}
        level = logs[9][self.attentive]
        middle, spread = quantile(level), level.std() + 0.1
        rates = {width: (log - middle) / spread / 2 for width, log in logs.items()}
        yield from (tapped := self._tapped(rates))
        yield from (rates[width] for width in BASELINES)
        for signal, values in zip(SIGNALS, comment_signals(self.video, *uses), strict=True):
            shares = self.shares(values, least_spread=0.1)
            yield from shares
            if signal == "feeling":
                outburst = shares * np.minimum(np.exp(tapped), 3)
        yield from outburst
        second = np.arange(self.steps) * STEP
        scale = min((self.end - self.start) / FULL_LENGTH, 1)
        for edge, reach in EDGES.items():
            nearness = np.exp(-(second if edge == "opening" else second[::-1]) / (reach * scale))
            yield 0.0 if edge == "opening" and self.distractions.mid_stream else nearness
        yield second / (self.end - self.start) - 0.5
        yield 1.0

    def shares(self, each_comment: NDArray[np.generic], least_spread: float) -> Matrix:
        """At each tap, how far the comments' mean value is from the video's, in deviations.

        Where comments are few, it is shrunk towards none.
        """
        values = each_comment.astype(np.float64)
        counted = values[self._counted]
        values = (values - counted.mean()) / (counted.std() + least_spread) * self._weights
        excess = np.bincount(self.comment_steps, values, self.steps)
        shrinkage = 0.7 * self._counts.mean()
        return self._tapped(
            {
                width: smoothed(excess, width / STEP)
                / (self._rates[width] + (shrinkage + STEP / width))
                for width in TAPS
            }
        )

    def _tapped(self, by_width: dict[int, NDArray[np.float64]]) -> Matrix:
        taps = [(width, offset) for width, offsets in TAPS.items() for offset in offsets]
        tapped = np.empty((len(taps), self.steps), np.float32)
        step = np.arange(self.steps)
        for row, (width, offset) in zip(tapped, taps, strict=True):
            row[:] = by_width[width].take(step + (LAGS[self.kind] + offset) // STEP, mode="clip")
        return tapped
