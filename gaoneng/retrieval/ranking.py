"""Scoring a video's windows through the engine."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gaoneng.indexing.index import Index
from gaoneng.timeline.curve import Scores
from gaoneng.timeline.example import POS, UNKNOWN, Marks
from gaoneng.timeline.video import Video

NEIGHBOURS = 10


def rank_windows(index: Index, video: Video, keywords: Mapping[str, float]) -> Scores:
    """Each window's TF-IDF score for one weighted query."""
    key = index.key_of(video)
    # The library's copy runs to the last comment, even if the media ends sooner.
    scores = np.zeros(index.windowing.count(replace(video, duration=None).seconds))
    for hit in index.rank([{"text": keywords}], len(scores), {key: None})[0]:
        scores[hit.window] = hit.score
    return scores[: index.windowing.count(video.seconds)]


def nearest_marks(index: Index, video: Video, marked: Mapping[str, Marks]) -> Scores:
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
    for window, hits in enumerate(index.rank(queries, NEIGHBOURS, scope, normed=True)):
        if hits:
            positive = [marked[hit.key][hit.window] == POS for hit in hits]
            share = np.average(positive, weights=[hit.score for hit in hits])
            scores[window] = (positive[0] + share) / 2
    return scores
