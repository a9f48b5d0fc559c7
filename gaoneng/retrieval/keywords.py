"""The keywords that mark POS windows off from NEG ones, in video after video."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from gaoneng.timeline.example import NEG, POS, Example
from gaoneng.timeline.windows import Windowing


def marking_keywords(
    examples: Iterable[Example], windowing: Windowing, most: int, least_videos: int
) -> dict[str, float]:
    """Weights of the best keywords, heaviest first, the first being 1."""
    evidence: defaultdict[str, list[float]] = defaultdict(list)
    videos = 0
    for example in examples:
        contrasts = _contrasts(example, windowing)
        videos += bool(contrasts)
        for word, contrast in contrasts.items():
            evidence[word].append(contrast)
    least = min(least_videos, (videos + 2) // 2)
    weights = {word: sum(each) for word, each in evidence.items() if len(each) >= least}
    best = sorted((w for w in weights if weights[w] > 0), key=lambda w: (-weights[w], w))
    return {word: weights[word] / weights[best[0]] for word in best[:most]}


def _contrasts(example: Example, windowing: Windowing) -> dict[str, float]:
    """For each word, the correlation between a window having it and being POS."""
    marks = example.window_marks(windowing).tolist()
    having = {POS: Counter[str](), NEG: Counter[str]()}
    for words, mark in zip(example.video.window_words(windowing), marks, strict=True):
        if mark in having:
            having[mark].update(set(words))
    positive, negative = marks.count(POS), marks.count(NEG)
    if not positive or not negative:
        return {}
    windows = positive + negative
    return {
        word: (having[POS][word] * negative - having[NEG][word] * positive)
        / math.sqrt(positive * negative * (present + 2) * (windows - present + 2))
        for word, present in (having[POS] + having[NEG]).items()
    }
