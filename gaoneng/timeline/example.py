"""A video with its time marked POS, NEG or unknown, for a method to learn from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

Marks = NDArray[np.int8]

POS, NEG, UNKNOWN = 1, 0, -1


@dataclass(frozen=True, eq=False)
class Example:
    video: Video
    labels: Sequence[Span] = ()
    """The highlights. All other time is NEG; with no labels, all time is unknown."""
    shown: tuple[Windowing, NDArray[np.bool_]] | None = None
    """If given, only these windows' marks are known: the rest are kept for a test."""

    def second_marks(self) -> Marks:
        marks = self._marks()
        if self.shown:
            windowing, windows = self.shown
            marks[windowing.spread(windows.astype(np.float64), len(marks)) == 0] = UNKNOWN
        return marks

    def window_marks(self, windowing: Windowing) -> Marks:
        """POS where one of the window's comments lies in a label."""
        seconds = self._marks()
        marks = np.where(windowing.means(seconds == NEG) >= 0.5, NEG, UNKNOWN).astype(np.int8)
        marks[windowing.sums(seconds == UNKNOWN) == 0] = NEG
        marks[windowing.sums(self.video.each_second() * (seconds == POS)) > 0] = POS
        if self.shown:
            marks[~self.shown[1]] = UNKNOWN
        return marks

    def _marks(self) -> Marks:
        marks = np.full(self.video.seconds, NEG if self.labels else UNKNOWN, np.int8)
        for start, end in self.labels:
            marks[math.floor(start) : math.ceil(end)] = POS
        return marks
