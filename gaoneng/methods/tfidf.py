"""The keywords of other videos' highlights as one weighted query, ranked by the engine."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gaoneng.errors import CannotLearn
from gaoneng.methods.base import Method
from gaoneng.retrieval.keywords import marking_keywords
from gaoneng.retrieval.ranking import rank_windows
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import Example
from gaoneng.timeline.lag import labelled_lag
from gaoneng.timeline.opening import opening
from gaoneng.timeline.video import Video


class Tfidf(Method):
    needs_index = True

    def fit(self, examples: Sequence[Example]) -> None:
        self._lag = labelled_lag(examples)
        answered = [example.delayed(self._lag) for example in examples]
        self.keywords = marking_keywords(answered, self.index.windowing)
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
        greetings = opening(video)
        if greetings:
            scores[starts < greetings.end] = 0
        curve = Curve.of_windows(windowing, scores, video.seconds)
        return replace(curve, lag=self._lag, discounts=(greetings,) if greetings else ())
