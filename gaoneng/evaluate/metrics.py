"""How well scores, decisions and clips agree with labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaoneng.timeline.curve import Scores
from gaoneng.timeline.spans import Span

Truth = NDArray[np.bool_]

TOP = 10
LEAST_COVER = 5  # seconds of a label that a clip must hold


def precision_recall_f1(chosen: Truth, truth: Truth) -> tuple[float, float, float]:
    right, picked, wanted = (int(np.count_nonzero(x)) for x in (chosen & truth, chosen, truth))
    return right / max(picked, 1), right / max(wanted, 1), 2 * right / max(picked + wanted, 1)


def _above_each_score(scores: Scores, truth: Truth) -> tuple[Scores, Scores]:
    """True and false items scoring at least each distinct score, from the highest down."""
    _, level = np.unique(-scores, return_inverse=True)
    return np.cumsum(np.bincount(level, truth)), np.cumsum(np.bincount(level, ~truth))


def average_precision(scores: Scores, truth: Truth) -> float:
    """Equal scores count as one step."""
    if not truth.any():
        return 0.0
    true, false = _above_each_score(scores, truth)
    return float(np.diff(true, prepend=0) @ (true / (true + false)) / true[-1])


def area_under_roc(scores: Scores, truth: Truth) -> float:
    """The chance that a true item outscores a false one; 0.5 is guessing."""
    if truth.all() or not truth.any():
        return 0.5
    true, false = _above_each_score(scores, truth)
    return float(np.trapezoid(np.append(0, true) / true[-1], np.append(0, false) / false[-1]))


def overlap(one: Span, other: Span) -> float:
    return min(one.end, other.end) - max(one.start, other.start)


def found_labels(clips: Sequence[Span], labels: Sequence[Span]) -> list[tuple[Span, Span]]:
    """Each of the best ten clips that holds a label which no better clip has, and that label."""
    unclaimed, found = list(labels), []
    for clip in clips[:TOP]:
        held = [
            (overlap(clip, label), label)
            for label in unclaimed
            if overlap(clip, label) >= min(LEAST_COVER, label.length)
        ]
        if held:
            found.append((clip, max(held)[1]))
            unclaimed.remove(found[-1][1])
    return found


def precision_at_ten(clips: Sequence[Span], labels: Sequence[Span]) -> float:
    return len(found_labels(clips, labels)) / min(TOP, len(labels))
