"""The two ways of splitting labelled videos into what a method learns from and is tested on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import metrics
from gaoneng.evaluate.metrics import Truth
from gaoneng.methods.base import Method
from gaoneng.progress import Progress
from gaoneng.timeline.choosing import Choice, choose_clips
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.example import NEG, POS, UNKNOWN, Example
from gaoneng.timeline.video import Video
from gaoneng.timeline.windows import Windowing

FOLDS = 5
TEN_SHORT_CLIPS = Choice(top=10, length=30)


class Fold(NamedTuple):
    training: list[Example]
    tests: list[Example]


class Prediction(NamedTuple):
    """A curve, and the example whose known marks it is to be judged on."""

    example: Example
    curve: Curve


@dataclass(frozen=True)
class Figures:
    """Precision, recall, F1 and AUC are of windows."""

    precision: float
    recall: float
    f1: float
    auc: float
    ap: float
    p_at_10: float


def unseen_folds(examples: Sequence[Example], seed: int) -> list[Fold]:
    """Whole videos are left out. Copies of one video's comments are left out together."""
    originals: list[Video] = []
    for example in examples:
        if example.labels and not any(map(example.video.is_copy_of, originals)):
            originals.append(example.video)
    order = np.random.default_rng(seed).permutation(len(originals))
    folds = []
    for fold in range(min(FOLDS, len(originals))):
        left_out = [originals[at] for at in order[fold::FOLDS]]
        out = [e for e in examples if any(map(e.video.is_copy_of, left_out))]
        folds.append(Fold([e for e in examples if e not in out], [e for e in out if e.labels]))
    return folds


def shuffled_folds(examples: Sequence[Example], windowing: Windowing, seed: int) -> list[Fold]:
    """The study's way: as many NEG windows as POS, shuffled, each fifth tested in turn."""
    labelled = [example for example in examples if example.labels]
    each = [example.window_marks(windowing) for example in labelled]
    marks, random = np.concatenate(each), np.random.default_rng(seed)
    classes = [random.permutation(np.flatnonzero(marks == mark)) for mark in (POS, NEG)]
    size = min(map(len, classes))
    if size < FOLDS:
        raise GaonengError(f"shuffling needs {FOLDS} POS and {FOLDS} NEG windows; label more")
    fold_of = np.full(len(marks), -1)
    for windows in classes:
        fold_of[windows[:size]] = np.arange(size) % FOLDS

    def showing(windows: Truth) -> list[Example]:
        parts = np.split(windows, np.cumsum([len(marks) for marks in each])[:-1])
        return [
            replace(example, shown=(windowing, part))
            for example, part in zip(labelled, parts, strict=True)
        ]

    unlabelled = [example for example in examples if not example.labels]
    return [
        Fold(showing((fold_of >= 0) & (fold_of != fold)) + unlabelled, showing(fold_of == fold))
        for fold in range(FOLDS)
    ]


def predict(
    name: str, fresh: Callable[[], Method], folds: Sequence[Fold], progress: Progress
) -> Iterator[Prediction]:
    """Fit a fresh method in each fold, and score the videos that the fold tests."""
    for training, tests in progress.track(f"Testing {name}", folds):
        method = fresh()
        fit(name, method, training)
        for example in tests:
            yield Prediction(example, method.curve(example.video))


def check_labels(name: str, method: type[Method], examples: Sequence[Example]) -> None:
    if method.learns() and method.needs_labels and not any(e.labels for e in examples):
        raise CannotLearn(
            f"{name} learns from the labels of other videos, and there are none; "
            "add some with gaoneng index PATH --labels DIR"
        )


def fit(name: str, method: Method, examples: Sequence[Example]) -> None:
    method.check_installed(name)
    check_labels(name, type(method), examples)
    method.fit([example for example in examples if example.labels or method.reads_unlabelled])


def known_windows(
    predictions: Sequence[Prediction], windowing: Windowing
) -> tuple[Scores, Truth, Truth]:
    """Of every window whose mark is known: its score, if it is chosen, and if it is POS."""
    parts = []
    for example, curve in predictions:
        marks, scores = example.window_marks(windowing), curve.by_window(windowing)
        known = marks != UNKNOWN
        parts.append((scores[known], scores[known] > curve.bar, marks[known] == POS))
    scores, chosen, truth = map(np.concatenate, zip(*parts, strict=True))
    return scores, chosen, truth


def second_ap(prediction: Prediction) -> float:
    marks = prediction.example.second_marks()
    known = marks != UNKNOWN
    return metrics.average_precision(prediction.curve.scores[known], marks[known] == POS)


def unseen_figures(predictions: Sequence[Prediction], windowing: Windowing) -> Figures:
    """AP is of seconds and P@10 of clips; those and AUC are means over videos."""
    _, chosen, truth = known_windows(predictions, windowing)
    each_video = []
    for prediction in predictions:
        example, curve = prediction
        scores, _, positive = known_windows([prediction], windowing)
        clips = [clip.span for clip in choose_clips(example.video, curve, TEN_SHORT_CLIPS)]
        each_video.append(
            (
                metrics.area_under_roc(scores, positive),
                second_ap(prediction),
                metrics.precision_at_ten(clips, example.labels),
            )
        )
    return Figures(*metrics.precision_recall_f1(chosen, truth), *np.mean(each_video, 0).tolist())


def shuffled_figures(predictions: Sequence[Prediction], windowing: Windowing) -> Figures:
    """All are of the test windows together, as no whole video is tested."""
    scores, chosen, truth = known_windows(predictions, windowing)
    best = truth[np.argsort(-scores, kind="stable")[: metrics.TOP]]
    return Figures(
        *metrics.precision_recall_f1(chosen, truth),
        metrics.area_under_roc(scores, truth),
        metrics.average_precision(scores, truth),
        float(best.mean()) if len(best) else 0.0,
    )


FIGURES = {"unseen": unseen_figures, "shuffled": shuffled_figures}
