"""How often `reaction` is right on videos left out: python -m benchmarks.accuracy SETS"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.sets import labelled_examples
from benchmarks.timing import print_table
from gaoneng.clips.choosing import Choice, choose_clips
from gaoneng.clips.moments import MOMENT_WIDTH
from gaoneng.evaluate import metrics, protocols
from gaoneng.evaluate.protocols import TEN_SHORT_CLIPS, Fold, Prediction, second_ap
from gaoneng.methods.base import Setup
from gaoneng.methods.reaction import wording
from gaoneng.methods.reaction.features import EVERY_FEATURE, NAMES, Features
from gaoneng.methods.reaction.kind import kind_of
from gaoneng.methods.reaction.method import Reaction
from gaoneng.methods.reaction.signals import PHRASE_SIGNALS
from gaoneng.numerics import smoothed
from gaoneng.progress import Progress
from gaoneng.timeline.curve import Curve, Scores
from gaoneng.timeline.example import Example
from gaoneng.timeline.lag import labelled_lag
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

# No setting of `reaction` was chosen by its figures on these, nor on the last ten of a large set.
HELD_BACK = {"賭俠", "legend-of-1900", "swordsman-2"}
LARGE_SET = 30
SIGNAL_GROUPS = {
    "comment rate": ("rate", "outburst"),
    "stock phrases": (*PHRASE_SIGNALS, "outburst"),
    "length, held-down keys": ("short", "long", "wordless"),
    "likeness": ("alike", "topical"),
    "position": ("position",),
}

Judged = dict[Example, tuple[float, float]]
"""P@10 and AP of each video."""


@cache
def _features(video: Video, without: tuple[str, ...]) -> Features:
    features = Features(video, kind_of(video))
    left_out = [name.split()[0] in without for name in NAMES]
    features.series[np.compress(left_out, EVERY_FEATURE[0])] = 0
    return features


def left_out(
    folds: Iterable[Fold], without: tuple[str, ...] = (), layers: int = 2
) -> list[Prediction]:
    class Variant(Reaction):
        def _features(self, video: Video) -> Features:
            return _features(video, without)

        def fit(self, examples: Sequence[Example]) -> None:
            super().fit(examples)
            del self.layers[layers:]

    return list(protocols.predict("", lambda: Variant(Setup()), list(folds), Progress()))


def clips_of(prediction: Prediction, choice: Choice) -> list[Span]:
    return [clip.span for clip in choose_clips(prediction.example.video, prediction.curve, choice)]


def judged(predictions: Iterable[Prediction]) -> Judged:
    return {
        p.example: (
            metrics.precision_at_ten(clips_of(p, TEN_SHORT_CLIPS), p.example.labels),
            second_ap(p),
        )
        for p in predictions
    }


def summits(scores: Scores, wanted: int, apart: int) -> list[int]:
    scores, found = scores.copy(), []
    while len(found) < wanted and np.isfinite(scores.max()):
        found.append(int(scores.argmax()))
        scores[max(found[-1] - apart + 1, 0) : found[-1] + apart] = -np.inf
    return found


def counting(example: Example, lag: int | None) -> tuple[float, float]:
    """The busiest 30 s, as slicing tools pick; or, given the lag, the best that counting does."""
    rate = np.bincount(example.video.comments.times.astype(int)).astype(float)
    curve, apart = np.convolve(rate, np.ones(30), "same"), 30
    if lag is not None:
        second = np.arange(len(rate))
        fade = np.minimum(second / 180, second[::-1] / 150).clip(max=1)
        rate = curve = np.pad(smoothed(rate, 6)[lag:], (0, lag)) * fade
        apart = 60
    starts = summits(np.convolve(rate, np.ones(30), "valid"), metrics.TOP, apart)
    hits = metrics.precision_at_ten([Span(s, s + 30) for s in starts], example.labels)
    return hits, second_ap(Prediction(example, Curve(curve)))


def lightor(prediction: Prediction) -> float:
    """Of ten times 120 s apart, the share inside a label or within 10 s before one."""
    times = summits(smoothed(prediction.curve.scores, MOMENT_WIDTH), 10, 120)
    labels = prediction.example.labels
    return float(np.mean([any(start - 10 <= t <= end for start, end in labels) for t in times]))


def ping_and_chen(prediction: Prediction) -> float:
    """F of as many 15 s clips as labels, a hit lying within 5 s of one."""
    labels = prediction.example.labels
    middles = summits(smoothed(prediction.curve.scores, MOMENT_WIDTH), len(labels), 30)
    hits = np.array(
        [
            [metrics.overlap(Span(t - 7.5, t + 7.5), label) >= -5 for label in labels]
            for t in middles
        ]
    )
    precision, recall = hits.any(1).mean(), hits.any(0).mean()
    return float(2 * precision * recall / (precision + recall or 1))


def default_clips(predictions: Sequence[Prediction]) -> tuple[str, ...]:
    clips = [clips_of(prediction, Choice()) for prediction in predictions]
    found = [
        pair
        for each, prediction in zip(clips, predictions, strict=True)
        for pair in metrics.found_labels(each, prediction.example.labels)
    ]
    return (
        f"{np.median([clip.length for each in clips for clip in each]):.0f} s",
        f"{np.mean([metrics.overlap(*pair) / pair[1].length for pair in found]):.0%}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder of folders, each with data/ and label/")
    examples = labelled_examples(parser.parse_args().sets)
    sets = {e.collection: [o for o in examples if o.collection == e.collection] for e in examples}

    def row(name: str, figures: Judged, among: Callable[[Example], bool] = bool) -> list[str]:
        chosen = ([figures[e] for e in videos if among(e)] for videos in sets.values())
        return [name, *("{:.2f} / {:.2f}".format(*np.mean(x, 0)) if x else "" for x in chosen)]

    def held_back(example: Example) -> bool:
        videos = sets[example.collection]
        return example.video.name in HELD_BACK or (
            len(videos) >= LARGE_SET and example in videos[-10:]
        )

    # Each set is split evenly over the folds.
    own_folds = [protocols.unseen_folds(videos, 0) for videos in sets.values()]
    tests = [[e for fs in own_folds for f in fs[n : n + 1] for e in f.tests] for n in range(5)]
    folds = [Fold([e for e in examples if e not in out], out) for out in tests]
    set_folds = [Fold([e for e in examples if e not in out], out) for out in sets.values()]
    predictions = left_out(folds)
    reaction = judged(predictions)
    lags = {name: labelled_lag(videos) for name, videos in sets.items()}
    densest = {e: counting(e, None) for e in examples}
    peaks = {e: counting(e, lags[e.collection]) for e in examples}
    header = ["P@10 / AP", *(f"{name} ({len(videos)})" for name, videos in sets.items())]
    spreads = (np.std([reaction[e] for e in videos], 0) for videos in sets.values())
    print_table(
        header,
        [
            row("today's tools: the busiest 30 s", densest),
            row("best counting, told the set's lag", peaks),
            row("**reaction**", reaction),
            ["its deviation over videos", *("{:.2f} / {:.2f}".format(*s) for s in spreads)],
            row("trained on its own set only", judged(left_out(sum(own_folds, [])))),  # noqa: RUF017
            row("its whole set left out", judged(left_out(set_folds))),
            row("held-back videos: the busiest 30 s", densest, held_back),
            row("held-back videos: **reaction**", reaction, held_back),
        ],
    )

    with mock.patch.object(wording, "LEAST_VIDEOS", len(examples) + 1):
        unworded = judged(left_out(folds))
    print_table(
        ["without", *sets],
        [
            *(row(name, judged(left_out(folds, group))) for name, group in SIGNAL_GROUPS.items()),
            row("learnt wording", unworded),
            row("audience experts", judged(left_out(folds, layers=1))),
            row("any training", judged(left_out(folds, layers=0))),
        ],
    )

    by_set = {name: [p for p in predictions if p.example.collection == name] for name in sets}
    print_table(
        ["set", "median clip", "of a found label covered", "LIGHTOR precision", "Ping and Chen F"],
        (
            (
                name,
                *default_clips(each),
                *(f"{np.mean(list(map(f, each))):.2f}" for f in (lightor, ping_and_chen)),
            )
            for name, each in by_set.items()
        ),
    )


if __name__ == "__main__":
    main()
