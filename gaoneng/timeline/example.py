"""A video with its time marked POS, NEG or unknown, for a method to learn from."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    rejected: Sequence[Span] | None = None
    """If given, the video was only partly reviewed: these are NEG, and the rest is unknown."""
    shown: tuple[Windowing, NDArray[np.bool_]] | None = None
    """If given, only these windows' marks are known: the rest are kept for a test."""
    collection: str = ""
    """Names videos that have one kind of audience and were labelled in one way."""

    @property
    def digest(self) -> str:
        """Equal for examples whose comments and marks are the same."""
        return f"{self.video.digest}-{zlib.crc32(self._marks().tobytes()):08x}"

    def delayed(self, seconds: float) -> Example:
        """With the labels moved later, to where viewers answer them."""

        def later(spans: Sequence[Span]) -> list[Span]:
            return [Span(start + seconds, end + seconds) for start, end in spans]

        rejected = None if self.rejected is None else later(self.rejected)
        return replace(self, labels=later(self.labels), rejected=rejected)

    def second_marks(self) -> Marks:
        marks = self._marks()
        if self.shown:
            windowing, windows = self.shown
            marks[windowing.spread(windows.astype(np.float64), len(marks)) == 0] = UNKNOWN
        return marks

    def comment_marks(self) -> Marks:
        """The mark of each of the audience's comments."""
        return self.second_marks()[self.video.audience.times.astype(np.intp)]

    def window_marks(self, windowing: Windowing) -> Marks:
        """POS where one of the window's comments lies in a label."""
        seconds = self._marks()
        marks = np.where(windowing.means(seconds == NEG) >= 0.5, NEG, UNKNOWN).astype(np.int8)
        marks[windowing.sums(seconds == UNKNOWN) == 0] = NEG  # even in a label, with no comment
        marks[windowing.sums(self.video.each_second() * (seconds == POS)) > 0] = POS
        if self.shown:
            marks[~self.shown[1]] = UNKNOWN
        return marks

    def _marks(self) -> Marks:
        whole = self.labels and self.rejected is None
        marks = np.full(self.video.seconds, NEG if whole else UNKNOWN, np.int8)
        for mark, spans in ((NEG, self.rejected or ()), (POS, self.labels)):
            for start, end in spans:
                marks[math.floor(start) : math.ceil(end)] = mark
        return marks
