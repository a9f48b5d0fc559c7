"""The keywords of other videos' highlights as one weighted query, ranked by the engine."""

from collections.abc import Sequence

from gaoneng.errors import CannotLearn
from gaoneng.methods.base import Method
from gaoneng.retrieval.keywords import marking_keywords
from gaoneng.retrieval.ranking import rank_windows
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import Example
from gaoneng.timeline.video import Video


class Tfidf(Method):
    needs_index = True

    def fit(self, examples: Sequence[Example]) -> None:
        self.keywords = marking_keywords(examples, self.index.windowing)
        if not self.keywords:
            raise CannotLearn(
                "tfidf found no keyword that marks highlights across the labelled videos; "
                "add more with gaoneng index PATH --labels DIR"
            )

    def score(self, video: Video) -> Curve:
        scores = rank_windows(self.index, video, self.keywords)
        return Curve.of_windows(self.index.windowing, scores, video.seconds)
