"""The study's use of Solr: a window is the query, and takes the label of its best match."""

from collections.abc import Sequence
from typing import ClassVar

from gaoneng.methods.base import Method
from gaoneng.retrieval.ranking import nearest_marks
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.example import Example
from gaoneng.timeline.video import Video


class Nearest(Method):
    needs_index = True
    neighbours = 10
    ranges: ClassVar = {"neighbours": (1, 1000)}

    def fit(self, examples: Sequence[Example]) -> None:
        self._marked = {
            key: example.window_marks(self.index.windowing)
            for example in examples
            if (key := self.index.key_of(example.video))
        }

    def score(self, video: Video) -> Curve:
        scores = nearest_marks(self.index, video, self._marked, self.neighbours)
        return Curve.of_windows(self.index.windowing, scores, video.seconds, threshold=0.5)
