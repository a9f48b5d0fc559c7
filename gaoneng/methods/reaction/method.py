"""The score is plain sense, corrected by layers of experts.

Fitted afresh, there are two layers: an expert for each kind of video, then one for each audience.
Fitting a restored model adds a layer for the user's own videos, and forgets nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaoneng.methods.base import Setup, Trained, Weights
from gaoneng.methods.reaction.experts import Expert, says
from gaoneng.methods.reaction.features import NAMES, STEP, Features
from gaoneng.methods.reaction.kind import LAGS, kind_of
from gaoneng.numerics import sigmoid, smoothed
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.example import NEG, POS, Example
from gaoneng.timeline.opening import off_greetings, opening
from gaoneng.timeline.video import Video

# What holds with no labels at all: more comments than usual, brief and full of feeling.
PLAIN_SENSE = {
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
THRESHOLD = 0.35
FLOOR = 0.25  # what training takes any second's chance to be before it is looked at


class Reaction(Trained):
    needs_labels = False
    shipped = Path(__file__).with_name("shipped.npz")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.layers: list[list[Expert]] = []

    def _features(self, video: Video) -> Features:
        return Features(video, self.setup.kind or kind_of(video))

    def _logits(self, features: Features) -> Scores:
        plain = np.array([PLAIN_SENSE.get(name, 0) for name in NAMES], np.float32)
        logits: Scores = (plain @ features.matrix).astype(np.float64)
        for layer in self.layers:
            for expert, share in says(layer, features):
                logits += share * expert.logits(features)
        return logits

    def score(self, video: Video) -> Curve:
        features = self._features(video)
        logits = smoothed(self._logits(features), 3 / STEP)
        middles = np.arange(len(logits)) * STEP + (STEP - 1) / 2
        scores = sigmoid(np.interp(np.arange(video.seconds), middles, logits))
        scores *= off_greetings(video, LAGS[features.kind])
        greetings = opening(video)
        if greetings:
            scores[: int(greetings.end)] = 0
        return Curve(
            scores,
            THRESHOLD,
            FLOOR,
            LAGS[features.kind],
            discounts=(greetings,) if greetings else (),
        )

    def fit(self, examples: Sequence[Example]) -> None:
        from gaoneng.methods.reaction.fitting import Lesson, audience_expert, general_expert

        usable = [
            (example, self._features(example.video))
            for example in examples
            if len(example.video.audience.times)
            and {POS, NEG} <= set(example.second_marks()[::STEP])
        ]
        for learn in [audience_expert] if self.layers else [general_expert, audience_expert]:
            groups = defaultdict(list)
            for example, features in usable:
                audience = example.collection if learn is audience_expert else ""
                lesson = Lesson(example, features, self._logits(features))
                groups[features.kind, audience].append(lesson)
            self.layers.append([learn(lessons) for lessons in groups.values()])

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
