"""The study's sweep of `count` over window lengths and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gaoneng.evaluate.metrics import precision_recall_f1
from gaoneng.evaluate.protocols import Prediction, known_windows, scorable
from gaoneng.methods.base import Setup
from gaoneng.methods.count import Count
from gaoneng.timeline.example import Example
from gaoneng.timeline.windows import Windowing

LENGTHS = (15, 30, 45)
DEVIATIONS = (0.0, 0.5, 1.0, 1.5, 2.0)


@dataclass(frozen=True)
class SweepRow:
    window: int
    deviations: float
    """A highlight has more comments than the mean plus this many standard deviations."""
    precision: float
    recall: float
    f1: float


def sweep_count(examples: Sequence[Example]) -> list[SweepRow]:
    rows, examples = [], scorable(examples)
    for length in LENGTHS:
        windowing = Windowing(length, length // 2)
        curves = [Count(Setup(windowing)).curve(example.video) for example in examples]
        counts = [curve.by_window(windowing) for curve in curves]
        for deviations in DEVIATIONS:
            predictions = [
                Prediction(example, replace(curve, threshold=each.mean() + deviations * each.std()))
                for example, curve, each in zip(examples, curves, counts, strict=True)
            ]
            _, chosen, truth = known_windows(predictions, windowing)
            rows.append(SweepRow(length, deviations, *precision_recall_f1(chosen, truth)))
    return rows
