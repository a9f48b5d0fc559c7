"""What every method gives: a score for each second of a video."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.spam import Discount
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing

Scores = NDArray[np.float64]

LONGEST_CLIP = 90  # seconds


@dataclass(frozen=True, eq=False)
class Curve:
    scores: Scores
    threshold: float | None = None
    """A highlight scores more than this; by default, the mean plus one standard deviation."""
    floor: float = -np.inf
    """A peak no higher than this is no clip, unless a time budget is to be filled."""
    lag: float = 0.0
    """Seconds by which the comments trail the moments scored."""
    windows: tuple[Windowing, Scores] | None = None
    """The windows' own scores, where the method scored windows."""
    discounts: tuple[Discount, ...] = ()
    """What the method passed over, besides spam."""
    closed: tuple[Span, ...] = ()
    """Time that no clip may include, such as a lottery or the sign-off."""
    longest: float = LONGEST_CLIP
    """The longest clip in seconds, unless the user sets a length."""
    model: str = ""
    """'shipped' or 'trained': which model gave the scores, for a method that has one."""

    @classmethod
    def of_windows(
        cls, windowing: Windowing, scores: Scores, seconds: int, threshold: float | None = None
    ) -> Curve:
        return cls(windowing.spread(scores, seconds), threshold, windows=(windowing, scores))

    @property
    def bar(self) -> float:
        """The threshold in force."""
        if self.threshold is not None:
            return self.threshold
        scores = self.windows[1] if self.windows else self.scores
        return float(scores.mean() + scores.std()) if len(scores) else 0.0

    def by_window(self, windowing: Windowing) -> Scores:
        if self.windows and self.windows[0] == windowing:
            return self.windows[1]
        return windowing.means(self.scores)
