"""The baseline that knows nothing: a random score for each window."""

import numpy as np

from gaoneng.methods.base import Method
from gaoneng.timeline.curve import Curve
from gaoneng.timeline.video import Video


class Random(Method):
    def score(self, video: Video) -> Curve:
        windowing = self.setup.windowing
        random = np.random.default_rng([self.setup.seed, int(video.digest, 16)])
        scores = random.random(windowing.count(video.seconds))
        return Curve.of_windows(windowing, scores, video.seconds)
