"""The two ways of splitting labelled videos into what a method learns from and is tested on."""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gaoneng.clips.choosing import Choice, choose_clips
from gaoneng.errors import CannotLearn, GaonengError
from gaoneng.evaluate import metrics
from gaoneng.evaluate.metrics import Truth
from gaoneng.methods.base import Method
from gaoneng.progress import Progress
from gaoneng.timeline import fingerprint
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


def can_be_scored(example: Example) -> bool:
    """Whether it has both POS and NEG time. With only kept clips, any curve would be perfect."""
    marks = example.second_marks()
    return bool((marks == POS).any() and (marks == NEG).any())


def scorable(examples: Sequence[Example]) -> list[Example]:
    """The examples that a method may be scored on. There must be one."""
    if chosen := list(filter(can_be_scored, examples)):
        return chosen
    raise GaonengError(
        "no video has both highlights and time that is not, so nothing can be scored; "
        "reject some clips, or add labels with gaoneng index PATH --labels DIR"
    )


def for_learning(example: Example) -> Example:
    """Where clips were kept and none rejected, the unreviewed time serves as NEG.

    Most of it is no highlight, which is good enough to learn from, though not to be scored on.
    """
    only_kept = example.labels and example.rejected is not None and not example.rejected
    return replace(example, rejected=None) if only_kept else example


def copy_groups(videos: Sequence[Video]) -> list[int]:
    """For each video, a number that it shares with the other downloads of it."""
    return fingerprint.groups([(video.digest, video.fingerprint) for video in videos])


def unseen_folds(examples: Sequence[Example], seed: int) -> list[Fold]:
    """Whole videos are left out. Copies of one video's comments are left out together."""
    tests = set(scorable(examples))
    group = dict(zip(examples, copy_groups([example.video for example in examples]), strict=True))
    tested = list(dict.fromkeys(group[example] for example in examples if example in tests))
    order = np.random.default_rng(seed).permutation(len(tested))
    folds = []
    for fold in range(min(FOLDS, len(tested))):
        out = {tested[at] for at in order[fold::FOLDS]}
        training = [example for example in examples if group[example] not in out]
        folds.append(Fold(training, [e for e in examples if group[e] in out and e in tests]))
    return folds


def transfer_fold(training: Sequence[Example], tests: Sequence[Example]) -> Fold:
    """Learn from some videos and be tested on others. A video that is in both is only tested."""
    groups = copy_groups([example.video for example in (*training, *tests)])
    tested = set(groups[len(training) :])
    kept = [e for e, group in zip(training, groups, strict=False) if group not in tested]
    return Fold(kept, scorable(tests))


def shuffled_folds(examples: Sequence[Example], windowing: Windowing, seed: int) -> list[Fold]:
    """The study's way: as many NEG windows as POS, shuffled, each fifth tested in turn."""
    labelled = scorable(examples)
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

    untested = [example for example in examples if example not in labelled]
    return [
        Fold(showing((fold_of >= 0) & (fold_of != fold)) + untested, showing(fold_of == fold))
        for fold in range(FOLDS)
    ]


def predict(
    name: str, fresh: Callable[[], Method], folds: Sequence[Fold], progress: Progress
) -> Iterator[Prediction]:
    """Fit a fresh method in each fold, and score the videos that the fold tests."""
    _return_freed_memory()
    for training, tests in progress.track(f"Testing {name}", folds):
        method = fresh()
        fit(name, method, training)
        for example in tests:
            yield Prediction(example, method.curve(example.video))


def _return_freed_memory() -> None:
    """glibc keeps what the last method's arrays took, where Python's own objects cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def check_labels(name: str, method: type[Method], examples: Sequence[Example]) -> None:
    if method.learns() and method.needs_labels and not any(e.labels for e in examples):
        raise CannotLearn(
            f"{name} learns from the labels of other videos, and there are none; "
            "add some with gaoneng index PATH --labels DIR"
        )


def fit(name: str, method: Method, examples: Sequence[Example]) -> None:
    method.check_installed(name)
    check_labels(name, type(method), examples)
    method.fit([for_learning(e) for e in examples if e.labels or method.reads_unlabelled])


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


class Judged(NamedTuple):
    """A prediction beside the truth, so that any choice of videos is quickly measured."""

    video: str
    windows: tuple[Scores, Truth, Truth]
    """As `known_windows` gives them."""
    whole: tuple[float, ...] = ()
    """If the whole video was tested: its AUC, AP, P@10, and the share of its time that is POS."""


def judge(predictions: Sequence[Prediction], protocol: str, windowing: Windowing) -> list[Judged]:
    if protocol == "shuffled":
        return [Judged(p.example.video.name, known_windows([p], windowing)) for p in predictions]
    fair = set(scorable([prediction.example for prediction in predictions]))
    return [_judged_whole(each, windowing) for each in predictions if each.example in fair]


def _judged_whole(prediction: Prediction, windowing: Windowing) -> Judged:
    example, curve = prediction
    scores, _, positive = windows = known_windows([prediction], windowing)
    clips = [clip.span for clip in choose_clips(example.video, curve, TEN_SHORT_CLIPS)]
    marks = example.second_marks()
    whole = (
        metrics.area_under_roc(scores, positive),
        second_ap(prediction),
        metrics.precision_at_ten(clips, example.labels),
        float(np.mean(marks[marks != UNKNOWN] == POS)),
    )
    return Judged(example.video.name, windows, whole)


def _pooled(judged: Sequence[Judged]) -> tuple[Scores, Truth, Truth]:
    scores, chosen, truth = map(
        np.concatenate, zip(*(each.windows for each in judged), strict=True)
    )
    return scores, chosen, truth


def unseen_figures(judged: Sequence[Judged]) -> Figures:
    """AP is of seconds and P@10 of clips; those and AUC are means over videos."""
    _, chosen, truth = _pooled(judged)
    means = np.mean([each.whole[:3] for each in judged], 0).tolist()
    return Figures(*metrics.precision_recall_f1(chosen, truth), *means)


def shuffled_figures(judged: Sequence[Judged]) -> Figures:
    """All are of the test windows together, as no whole video is tested."""
    scores, chosen, truth = _pooled(judged)
    best = truth[np.argsort(-scores, kind="stable")[: metrics.TOP]]
    return Figures(
        *metrics.precision_recall_f1(chosen, truth),
        metrics.area_under_roc(scores, truth),
        metrics.average_precision(scores, truth),
        float(best.mean()) if len(best) else 0.0,
    )


def chance_ap(judged: Sequence[Judged], protocol: str) -> float:
    if protocol == "shuffled":
        return float(_pooled(judged)[2].mean())
    return float(np.mean([each.whole[3] for each in judged]))


FIGURES = {"unseen": unseen_figures, "shuffled": shuffled_figures}
