"""Fitting one expert: ridge logistic regression on what the layers before it left unexplained."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.methods.reaction import wording
from gaoneng.methods.reaction.experts import WORDING_NAMES, Expert, wording_features
from gaoneng.methods.reaction.features import NAMES, STEP, Features, Matrix
from gaoneng.methods.reaction.kind import LAGS
from gaoneng.numerics import sigmoid, smoothed
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.example import NEG, POS, UNKNOWN, Example, Marks

POS_SHARE = 0.25  # of each video's weight, however much of it was labelled
ENOUGH_LABELS = 8  # labels; a video with fewer teaches less
LONE_RESEMBLANCE = 0.7  # assumed of an audience known from one video
ITERATIONS = 25

# How far each signal's weights may move: the deviation of their prior. The general expert may
# not learn where highlights lie in one game's matches, and stays close to the prior.
GENERAL_FREEDOM = {"rate": 8.0, "position": 0.0, "bias": 100.0, "": 2.5}
AUDIENCE_FREEDOM = {"rate": 10.0, "position": 8.0, "wording": 8.0, "bias": 100.0, "": 4.0}


def step_marks(example: Example, features: Features) -> Marks:
    """Where there is no attentive audience, the comments can teach nothing."""
    marks = features.stepped(example.second_marks())
    return np.where(features.attentive, marks, UNKNOWN).astype(np.int8)


class ScoredExample(NamedTuple):
    """A labelled video, and its logits so far."""

    example: Example
    features: Features
    logits: Scores

    @property
    def marks(self) -> Marks:
        return step_marks(self.example, self.features)


def general_expert(examples: Sequence[ScoredExample]) -> Expert:
    """For every audience of one kind. Each collection counts the same."""
    sizes = Counter(scored.example.collection for scored in examples)
    importance = [1 / sizes[scored.example.collection] / len(sizes) for scored in examples]
    weights = _regress(examples, [[]] * len(examples), importance, NAMES, GENERAL_FREEDOM)
    nothing = np.zeros(0, np.float16)
    return Expert(examples[0].features.kind, weights, nothing, nothing, 1.0)


def audience_expert(examples: Sequence[ScoredExample]) -> Expert:
    further: list[list[Matrix]] = [[]] * len(examples)
    names, table = list(NAMES), np.zeros(0, np.float16)
    if len(examples) >= wording.LEAST_VIDEOS:
        # Each video's wording is scored by the others, as a new video's will be.
        table, others = wording.tables([_evidence(scored) for scored in examples])
        names += WORDING_NAMES
        further = [
            [wording_features(scored.features, other)]
            for scored, other in zip(examples, others, strict=True)
        ]
    # Videos of one audience repeat each other, so each further one teaches less.
    importance = [len(examples) ** -0.6] * len(examples)
    weights = _regress(examples, further, importance, names, AUDIENCE_FREEDOM)
    profiles = np.array([scored.features.profile for scored in examples])
    total = profiles.sum(0)
    cosines = [profile @ _unit(total - profile) for profile in profiles]
    resemblance = max(float(np.mean(cosines)), 0.1) if len(examples) > 1 else LONE_RESEMBLANCE
    profile = _unit(total).astype(np.float16)
    return Expert(examples[0].features.kind, weights, table, profile, resemblance)


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = vector / max(np.linalg.norm(vector), np.float32(1e-6))
    return unit


def _evidence(scored: ScoredExample) -> wording.Evidence:
    """How far each comment leans to a highlight, beyond what the comment rate says."""
    features, marks = scored.features, scored.marks
    if features.evidence and features.evidence[0] == marks.tobytes():
        return features.evidence[1]
    causes = (features.comment_steps - LAGS[features.kind] // STEP).clip(0)
    known = marks[causes] != UNKNOWN
    truth = smoothed((marks == POS).astype(np.float64), 3 / STEP)[causes]
    rows = [NAMES.index(name) for name in ("rate 3 0", "rate 9 0", "bias")]
    rates = features.matrix[rows][:, causes].T
    explained = rates @ np.linalg.lstsq(rates[known], truth[known])[0]
    spread = truth[known].std() + 1e-3 if known.any() else 1.0
    evidence = wording.Evidence.of(features.video, (truth - explained) / spread, known)
    features.evidence = marks.tobytes(), evidence
    return evidence


def _regress(
    examples: Sequence[ScoredExample],
    further: Sequence[Sequence[Matrix]],
    importance: Sequence[float],
    names: Sequence[str],
    freedom: dict[str, float],
) -> NDArray[np.float32]:
    """A video's inputs are its matrix, then any `further` one. Videos are read one at a time."""
    deviations = np.array([freedom.get(name.split()[0], freedom[""]) for name in names])
    videos = [
        (scored, more, scored.marks == POS, (_step_weights(scored) * share).astype("f4"))
        for more, scored, share in zip(further, examples, importance, strict=True)
    ]
    # The logistic loss has curvature of 1/4 at most. With that bound as a fixed Hessian, Newton's
    # steps always converge, and it is inverted only once.
    curvature = np.zeros((len(names), len(names)))
    for scored, more, _, weights in videos:
        weighted = np.vstack([scored.features.matrix, *more]) * np.sqrt(weights / 4)
        curvature += weighted @ weighted.T
    inverse = np.linalg.inv(curvature * np.outer(deviations, deviations) + np.eye(len(names)))
    fitted, ends = np.zeros(len(names)), [len(NAMES)] * len(further[0])
    for _ in range(ITERATIONS):
        slopes, gradient = np.split((fitted * deviations).astype("f4"), ends), np.zeros(len(names))
        for scored, more, positive, weights in videos:
            blocks = [scored.features.matrix, *more]
            # einsum, as BLAS would wake its threads for each of these many small products.
            logits = scored.logits + sum(map(partial(np.einsum, "i,ij->j"), slopes, blocks))
            errors = weights * (sigmoid(logits.astype("f4")) - positive)
            gradient += np.concatenate([np.einsum("ij,j->i", block, errors) for block in blocks])
        fitted -= inverse @ (gradient * deviations + fitted)
    return np.asarray(fitted * deviations, np.float32)


def _step_weights(scored: ScoredExample) -> Scores:
    marks = scored.marks
    weights = np.zeros(len(marks))
    for mark, share in ((POS, POS_SHARE), (NEG, 1 - POS_SHARE)):
        weights[marks == mark] = share / max(int(np.count_nonzero(marks == mark)), 1)
    return weights * min(len(scored.example.labels) / ENOUGH_LABELS, 1)
