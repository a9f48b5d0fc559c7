"""A video as features for each step of time: every signal, smoothed and read at several lags.

All are relative to the video's own usual level, so that a small chat and a huge one look alike.
The steps run from when the audience arrives to when it leaves. Silences and distractions in between
are left out of that level, and are filled with it, so that they look neither busy nor quiet.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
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

# The taps of one width read one *series* at several offsets. Only the series are kept, with a
# margin of steps on either side, which takes a third of the memory.
_MARGIN = max(abs(offset) for offsets in TAPS.values() for offset in offsets) // STEP


def _places(names: Sequence[str]) -> tuple[list[int], list[int]]:
    """For each feature, the number of its series and the step of that at which it starts."""
    numbers: dict[str, int] = {}
    series, starts = [], []
    for name in names:
        signal, _, offset = name.rpartition(" ") if name[-1].isdigit() else (name, "", "0")
        series.append(numbers.setdefault(signal, len(numbers)))
        starts.append(_MARGIN + int(offset) // STEP)
    return series, starts


EVERY_FEATURE, _ONE_SIGNAL = _places(NAMES), _places(tap_names("any"))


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
        self.series = np.zeros((max(EVERY_FEATURE[0]) + 1, self.steps + 2 * _MARGIN), np.float32)
        for row, values in zip(self.series, self._rows(terms, rows), strict=True):
            (row if np.size(values) == len(row) else row[_MARGIN:-_MARGIN])[:] = values
        self.evidence: tuple[bytes, Evidence] | None = None
        """The marks that it was last learnt with, and what its wording said of those."""

    @property
    def matrix(self) -> Matrix:
        """A row for each of NAMES, a column for each step. It is made anew each time."""
        return self._tapped(self.series, EVERY_FEATURE)

    def stepped[Item: np.generic](self, each_second: NDArray[Item]) -> NDArray[Item]:
        """The value at the start of each step."""
        return each_second[self.start : self.end : STEP]

    def _rows(self, *uses: NDArray[Any]) -> Iterator[NDArray[np.floating] | float]:
        usual = self._counts.mean()
        logs = {w: np.log(rate + 0.3 * usual + 0.3 * STEP / w) for w, rate in self._rates.items()}
        level = logs[9][self.attentive]
        middle, spread = quantile(level), level.std() + 0.1
        rates = {width: (log - middle) / spread / 2 for width, log in logs.items()}
        yield from (lagged := self._lagged(rates))
        yield from (rates[width] for width in BASELINES)
        for signal, values in zip(SIGNALS, comment_signals(self.video, *uses), strict=True):
            shares = self._shares(values, least_spread=0.1)
            yield from shares
            if signal == "feeling":
                outburst = shares * np.minimum(np.exp(lagged), 3)
        yield from outburst
        second = np.arange(self.steps) * STEP
        scale = min((self.end - self.start) / FULL_LENGTH, 1)
        for edge, reach in EDGES.items():
            nearness = np.exp(-(second if edge == "opening" else second[::-1]) / (reach * scale))
            is_cut = self.distractions.mid_stream if edge == "opening" else self.video.is_live
            yield 0.0 if is_cut else nearness
        yield 0.0 if self.video.is_live else second / (self.end - self.start) - 0.5
        yield 1.0

    def shares(self, each_comment: NDArray[np.generic], least_spread: float) -> Matrix:
        """At each tap, how far the comments' mean value is from the video's, in deviations.

        Where comments are few, it is shrunk towards none.
        """
        return self._tapped(self._shares(each_comment, least_spread), _ONE_SIGNAL)

    def _shares(self, each_comment: NDArray[np.generic], least_spread: float) -> Matrix:
        values = each_comment.astype(np.float64)
        counted = values[self._counted]
        values = (values - counted.mean()) / (counted.std() + least_spread) * self._weights
        excess = np.bincount(self.comment_steps, values, self.steps)
        shrinkage = 0.7 * self._counts.mean()
        return self._lagged(
            {
                width: smoothed(excess, width / STEP)
                / (self._rates[width] + (shrinkage + STEP / width))
                for width in TAPS
            }
        )

    def _lagged(self, by_width: dict[int, NDArray[np.float64]]) -> Matrix:
        """A series for each width of TAPS, read at the usual lag."""
        steps = np.arange(-_MARGIN, self.steps + _MARGIN) + LAGS[self.kind] // STEP
        return np.array([by_width[width].take(steps, mode="clip") for width in TAPS], np.float32)

    def _tapped(self, series: Matrix, places: tuple[list[int], list[int]]) -> Matrix:
        return sliding_window_view(series, self.steps, axis=1)[places]
