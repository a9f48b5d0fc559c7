"""Scoring a video's windows through the engine."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from gaoneng.engine.interface import rarity
from gaoneng.indexing.index import Index
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.example import POS, UNKNOWN, Marks
from gaoneng.timeline.video import Video


def rank_windows(index: Index, video: Video, keywords: Mapping[str, float]) -> Scores:
    """Each window's TF-IDF score for one weighted query."""
    if not (key := index.key_of(video)):
        return _as_if_indexed(index, video, keywords)
    scores = np.zeros(index.windowing.count(video.extent))
    for hit in index.rank([{"text": keywords}], len(scores), {key: None})[0]:
        scores[hit.window] = hit.score
    return scores[: index.windowing.count(video.seconds)]


def _as_if_indexed(index: Index, video: Video, keywords: Mapping[str, float]) -> Scores:
    """The engine's formula and statistics, for a video that the library lacks."""
    index.sync(wait=False)
    windows = list(map(Counter, video.window_words(index.windowing)))
    copies = np.array([[window[word] for word in keywords] for window in windows])
    copies = copies.reshape(len(windows), len(keywords))
    having = index.engine.frequencies("text", list(keywords)) + np.count_nonzero(copies, axis=0)
    idf = rarity("text", having, index.engine.windows_with_words() + sum(map(bool, windows)))
    scores: Scores = np.sqrt(copies) @ (idf * list(keywords.values()))
    return scores


def nearest_marks(
    index: Index, video: Video, marked: Mapping[str, Marks], neighbours: int
) -> Scores:
    """For each window, over 0.5 if its best match among the marked windows is POS.

    The next best matches only order the windows on either side of that line.
    """
    scope = {
        key: np.flatnonzero(marks != UNKNOWN).tolist() if UNKNOWN in marks else None
        for key, marks in marked.items()
    }
    queries = [
        {"text": {word: copies**0.5 for word, copies in Counter(words).items()}}
        for words in video.window_words(index.windowing)
    ]
    scores = np.zeros(len(queries))
    for window, hits in enumerate(index.rank(queries, neighbours, scope, normed=True)):
        if hits:
            positive = [marked[hit.key][hit.window] == POS for hit in hits]
            share = np.average(positive, weights=[hit.score for hit in hits])
            scores[window] = (positive[0] + share) / 2
    return scores
