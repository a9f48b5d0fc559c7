"""The keywords of other videos' highlights as one weighted query, ranked by the engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from gaoneng.engine.interface import MOST_TERMS
from gaoneng.errors import CannotLearn
from gaoneng.methods.base import Method
from gaoneng.methods.reaction.kind import kind_of
from gaoneng.retrieval.keywords import marking_keywords
from gaoneng.retrieval.ranking import rank_windows
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.distractions import distractions
from gaoneng.timeline.example import Example
from gaoneng.timeline.lag import labelled_lag
from gaoneng.timeline.video import Video


class Tfidf(Method):
    needs_index = True
    terms = 100
    """Keywords in the query."""
    least_videos = 3
    """That a keyword must be in. A word of fewer is likely one film's line."""
    ranges: ClassVar = {"terms": (1, MOST_TERMS), "least_videos": (1, 1000)}

    def fit(self, examples: Sequence[Example]) -> None:
        self._lag = labelled_lag(examples)
        answered = [example.delayed(self._lag) for example in examples]
        self.keywords = marking_keywords(
            answered, self.index.windowing, self.terms, self.least_videos
        )
        if not self.keywords:
            raise CannotLearn(
                "tfidf found no keyword that marks highlights across the labelled videos; "
                "add more with gaoneng index PATH --labels DIR"
            )

    def score(self, video: Video) -> Curve:
        windowing = self.index.windowing
        starts = windowing.starts(video.seconds)
        # A window is judged by the comments that answer it.
        scores = np.interp(
            starts + self._lag, starts, rank_windows(self.index, video, self.keywords)
        )
        passed_over = distractions(video, (self.setup.kind or kind_of(video)) == "live")
        closed = passed_over.closed(self._lag)
        for start, end in closed:
            scores[(starts < end) & (starts + windowing.length > start)] = 0
        curve = Curve.of_windows(windowing, scores, video.seconds)
        return replace(curve, lag=self._lag, discounts=passed_over.discounts, closed=closed)
