"""How much each sequence matters to the story, judged before anything is summarised."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.cast import Cast
from gaoneng.recap.language import length, stem
from gaoneng.recap.merging import SceneSequence
from gaoneng.recap.terms import Terms
from gaoneng.timeline.spans import Span

REACTION_SECONDS = 5  # after a span, in which comments still answer it
BEST_SECONDS = 15


def features_of(
    sequences: Sequence[SceneSequence], cast: Cast, terms: Terms, topic_words: Sequence[str]
) -> dict[str, Floats]:
    """Each feature of each sequence, in standard deviations from the story's mean."""
    present = [cast.present(sequence.lines) for sequence in sequences]
    stems = [set(map(stem, sequence.words)) for sequence in sequences]
    shares = [{name: cast.prominence[name] for name in names} for names in present]
    plot = [{word: min(terms.expected(word), 1) for word in words} for words in stems]
    place = np.linspace(0, 1, len(sequences))
    columns: dict[str, Sequence[float] | Floats] = {
        "length": [math.log1p(sequence.length) for sequence in sequences],
        "speech": [_spoken_share(sequence) for sequence in sequences],
        "topic words": [math.log1p(topic_count(s, topic_words)) for s in sequences],
        "main characters": [sum(each.values()) for each in shares],
        "entrances": _firsts(shares),
        "exits": _firsts(shares[::-1])[::-1],
        "plot words": [sum(each.values()) / (len(each) + 10) for each in plot],
        "new plot words": _firsts(plot) / [len(each) + 10 for each in plot],
        "scene opens": [
            not at or sequence.first != sequences[at - 1].last
            for at, sequence in enumerate(sequences)
        ],
        "lateness": place,
        "ending": np.exp((place - 1) * 20),
    }
    return {name: standardised(np.array(column, float)) for name, column in columns.items()}


def salience_of(features: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    return standardised(np.sum([weights[name] * features[name] for name in weights], axis=0))


def audience_of(spans: Sequence[Span | None], curve: Floats) -> Floats:
    """The curve at its best in each span or just after it, in standard deviations."""
    peaks = np.full(len(spans), np.nan)
    for at, span in enumerate(spans):
        if span and len(scores := curve[int(span.start) : math.ceil(span.end) + REACTION_SECONDS]):
            peaks[at] = np.sort(scores)[-BEST_SECONDS:].mean()
    # A span past the last comment gets the mean.
    heard = ~np.isnan(peaks)
    weights = np.zeros(len(spans))
    if heard.any():
        weights[heard] = standardised(peaks[heard])
    return weights


def topic_count(sequence: SceneSequence, topic_words: Sequence[str]) -> int:
    return sum(word in topic_words for word in sequence.words)


def standardised(values: Floats) -> Floats:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-9 else np.zeros(len(values))


def _spoken_share(sequence: SceneSequence) -> float:
    spoken = sum(length(line.text) for line in sequence.lines if line.speaker is not None)
    return spoken / sequence.length


def _firsts(weighted: Sequence[Mapping[str, float]]) -> Floats:
    """For each place, the weight of what appears there for the first time."""
    seen: set[str] = set()
    totals = []
    for items in weighted:
        totals.append(sum(weight for item, weight in items.items() if item not in seen))
        seen.update(items)
    return np.array(totals, float)
