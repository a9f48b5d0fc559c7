"""The baseline: comments in each window."""

from gaoneng.methods.base import Method
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.video import Video


class Count(Method):
    def score(self, video: Video) -> Curve:
        windowing = self.setup.windowing
        return Curve.of_windows(windowing, windowing.sums(video.each_second()), video.seconds)
