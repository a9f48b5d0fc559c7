"""Fitting one expert: ridge logistic regression on what the layers before it left unexplained."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.methods.reaction import wording
from gaoneng.methods.reaction.experts import WORDING_NAMES, Expert, wording_features
from gaoneng.methods.reaction.features import NAMES, STEP, Features, Matrix
from gaoneng.methods.reaction.kind import LAGS
from gaoneng.numerics import sigmoid, smoothed
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.example import NEG, POS, UNKNOWN, Example

POS_SHARE = 0.25  # of each video's weight, however much of it was labelled
FULL_LESSON = 8  # labels; a video with fewer teaches less
LONE_RESEMBLANCE = 0.7  # assumed of an audience known from one video
ITERATIONS = 25

# How far each signal's weights may move: the deviation of their prior. The general expert may
# not learn where highlights lie in one game's matches, and stays close to plain sense.
GENERAL_FREEDOM = {"rate": 8.0, "position": 0.0, "bias": 100.0, "": 2.5}
AUDIENCE_FREEDOM = {"rate": 10.0, "position": 8.0, "wording": 8.0, "bias": 100.0, "": 4.0}


class Lesson(NamedTuple):
    """A labelled video, and its logits so far."""

    example: Example
    features: Features
    logits: Scores

    @property
    def marks(self) -> NDArray[np.int8]:
        return self.example.second_marks()[::STEP]


def general_expert(lessons: Sequence[Lesson]) -> Expert:
    """For every audience of one kind. Each collection counts the same."""
    sizes = Counter(lesson.example.collection for lesson in lessons)
    importance = [1 / sizes[lesson.example.collection] / len(sizes) for lesson in lessons]
    matrices = [lesson.features.matrix for lesson in lessons]
    weights = _regress(lessons, matrices, importance, NAMES, GENERAL_FREEDOM)
    nothing = np.zeros(0, np.float16)
    return Expert(lessons[0].features.kind, weights, nothing, nothing, 1.0)


def audience_expert(lessons: Sequence[Lesson]) -> Expert:
    matrices = [lesson.features.matrix for lesson in lessons]
    names, table = list(NAMES), np.zeros(0, np.float16)
    if len(lessons) >= wording.LEAST_VIDEOS:
        # Each video's wording is scored by the others, as a new video's will be.
        table, others = wording.tables([_evidence(lesson) for lesson in lessons])
        names += WORDING_NAMES
        matrices = [
            np.vstack([lesson.features.matrix, wording_features(lesson.features, other)])
            for lesson, other in zip(lessons, others, strict=True)
        ]
    # Videos of one audience repeat each other, so each further one teaches less.
    importance = [len(lessons) ** -0.6] * len(lessons)
    weights = _regress(lessons, matrices, importance, names, AUDIENCE_FREEDOM)
    profiles = np.array([lesson.features.profile for lesson in lessons])
    total = profiles.sum(0)
    cosines = [profile @ _unit(total - profile) for profile in profiles]
    resemblance = max(float(np.mean(cosines)), 0.1) if len(lessons) > 1 else LONE_RESEMBLANCE
    profile = _unit(total).astype(np.float16)
    return Expert(lessons[0].features.kind, weights, table, profile, resemblance)


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = vector / max(np.linalg.norm(vector), np.float32(1e-6))
    return unit


def _evidence(lesson: Lesson) -> wording.Evidence:
    """How far each comment leans to a highlight, beyond what the comment rate says."""
    features, marks = lesson.features, lesson.marks
    causes = (features.comment_steps - LAGS[features.kind] // STEP).clip(0)
    known = marks[causes] != UNKNOWN
    truth = smoothed((marks == POS).astype(np.float64), 3 / STEP)[causes]
    rows = [NAMES.index(name) for name in ("rate 3 0", "rate 9 0", "bias")]
    rates = features.matrix[rows][:, causes].T
    explained = rates @ np.linalg.lstsq(rates[known], truth[known])[0]
    spread = truth[known].std() + 1e-3 if known.any() else 1.0
    return wording.Evidence.of(features.video, (truth - explained) / spread, known)


def _regress(
    lessons: Sequence[Lesson],
    matrices: Sequence[Matrix],
    importance: Sequence[float],
    names: Sequence[str],
    freedom: dict[str, float],
) -> NDArray[np.float32]:
    deviations = np.array([freedom.get(name.split()[0], freedom[""]) for name in names], np.float32)
    inputs = np.hstack(matrices)
    inputs *= deviations[:, None]
    positive = np.concatenate([lesson.marks == POS for lesson in lessons])
    offsets = np.concatenate([lesson.logits for lesson in lessons])
    weights = np.concatenate(
        [_step_weights(lesson) * share for lesson, share in zip(lessons, importance, strict=True)]
    ).astype(np.float32)
    # A logistic curve bends by a quarter at most, so this one Hessian makes every step safe.
    hessian = ((inputs * (weights / 4)) @ inputs.T).astype(np.float64) + np.eye(len(names))
    inverse, fitted = np.linalg.inv(hessian), np.zeros(len(names))
    for _ in range(ITERATIONS):
        errors = sigmoid(offsets + fitted.astype(np.float32) @ inputs) - positive
        fitted -= inverse @ (inputs @ (weights * errors).astype(np.float32) + fitted)
    return (fitted * deviations).astype(np.float32)


def _step_weights(lesson: Lesson) -> Scores:
    marks = lesson.marks
    weights = np.zeros(len(marks))
    for mark, share in ((POS, POS_SHARE), (NEG, 1 - POS_SHARE)):
        weights[marks == mark] = share / max(int(np.count_nonzero(marks == mark)), 1)
    return weights * min(len(lesson.example.labels) / FULL_LESSON, 1)
