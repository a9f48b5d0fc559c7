"""The baseline: comments in each window."""

from gaoneng.methods.base import Method
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.video import Video


class Count(Method):
    deviations = 1.0
    """A highlight has more comments than the mean plus this many standard deviations."""

    def score(self, video: Video) -> Curve:
        windowing = self.setup.windowing
        counts = windowing.sums(video.each_second())
        threshold = float(counts.mean() + self.deviations * counts.std())
        return Curve.of_windows(windowing, counts, video.seconds, threshold)
