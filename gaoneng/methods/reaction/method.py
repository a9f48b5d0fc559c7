"""A fixed prior, plus a linear correction (an expert) for each kind of video and each audience.

Fitted afresh, there are two layers: an expert for each kind of video, then one for each audience.
Fitting a restored model adds a layer for the user's own videos, and keeps the layers that it had.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaoneng.methods.base import Setup, Trained, Weights
from gaoneng.methods.reaction.experts import Expert, shares
from gaoneng.methods.reaction.features import NAMES, STEP, Features
from gaoneng.methods.reaction.kind import LAGS, LONGEST_CLIPS, kind_of
from gaoneng.numerics import sigmoid, smoothed
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.example import NEG, POS, Example
from gaoneng.timeline.presence import mask_of
from gaoneng.timeline.video import Video

# What holds with no labels at all: more comments than usual, brief and full of feeling.
PRIOR = {
    "rate 3 0": 0.5,
    "rate 9 0": 1.2,
    "rate 30 0": 0.5,
    "rate 250 0": -0.8,
    "feeling 9 0": 0.5,
    "awe 9 0": 0.4,
    "tears 9 0": 0.2,
    "acclaim 9 0": 0.3,
    "warning 9 -20": 0.2,
    "wordless 9 0": 0.3,
    "greeting 9 0": -0.7,
    "argument 9 0": -0.4,
    "boredom 9 0": -0.4,
    "position opening": -1.5,
    "position ending": -1.5,
    "bias": -1.4,
}
FLOOR = 0.25  # the share of POS that training assumes, so the score of an ordinary second
SHIPPED_LAYERS = 2


class Reaction(Trained):
    needs_labels = False
    threshold = 0.35
    shipped = Path(__file__).with_name("shipped.npz")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.layers: list[list[Expert]] = []

    def _features(self, video: Video) -> Features:
        return self.setup.shared.get(video) or Features(video, self.setup.kind or kind_of(video))

    def _logits(self, features: Features) -> Scores:
        prior = np.array([PRIOR.get(name, 0) for name in NAMES], np.float32)
        matrix = features.matrix
        logits: Scores = (prior @ matrix).astype(np.float64)
        for layer in self.layers:
            for expert, share in shares(layer, features):
                logits += share * expert.logits(features, matrix)
        return logits

    def score(self, video: Video) -> Curve:
        features = self._features(video)
        logits = smoothed(self._logits(features), 3 / STEP)
        middles = features.start + np.arange(len(logits)) * STEP + (STEP - 1) / 2
        scores = sigmoid(np.interp(np.arange(video.seconds), middles, logits))
        lag = LAGS[features.kind]
        closed = features.distractions.closed(lag)
        scores *= mask_of(video.audience.present, video.seconds) & ~mask_of(closed, video.seconds)
        adapted = any(shares(layer, features) for layer in self.layers[SHIPPED_LAYERS:])
        return Curve(
            scores,
            self.threshold,
            FLOOR,
            lag,
            discounts=features.distractions.discounts,
            closed=closed,
            longest=LONGEST_CLIPS[features.kind],
            model="trained" if adapted else "shipped",
        )

    def fit(self, examples: Sequence[Example]) -> None:
        from gaoneng.methods.reaction import fitting

        pairs = [(e, self._features(e.video)) for e in examples if len(e.video.audience.times)]
        self.setup.shared.update({features.video: features for _, features in pairs})
        usable = [pair for pair in pairs if {POS, NEG} <= set(fitting.step_marks(*pair).tolist())]
        learners = [fitting.general_expert, fitting.audience_expert]
        for learn in learners[1:] if self.layers else learners:
            groups = defaultdict(list)
            for example, features in usable:
                audience = example.collection if learn is fitting.audience_expert else ""
                scored = fitting.ScoredExample(example, features, self._logits(features))
                groups[features.kind, audience].append(scored)
            self.layers.append([learn(group) for group in groups.values()])

    def weights(self) -> Weights:
        return {
            f"{depth}.{place}.{field}": np.asarray(value)
            for depth, layer in enumerate(self.layers)
            for place, expert in enumerate(layer)
            for field, value in expert._asdict().items()
        }

    def restore(self, weights: Weights) -> None:
        layers = defaultdict(list)
        for prefix in dict.fromkeys(name.rpartition(".")[0] for name in weights):
            kind, *arrays, resemblance = (weights[f"{prefix}.{field}"] for field in Expert._fields)
            expert = Expert._make((str(kind), *arrays, float(resemblance)))
            layers[prefix.partition(".")[0]].append(expert)
        self.layers = list(layers.values())
