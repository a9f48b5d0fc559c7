"""Ranking the windows of the embedded index's segments, as they stood at one moment."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.engine.interface import FIELDS, Hit, Query, Scope, clauses
from gaoneng.engine.segment import Hashes, Rows, Segment, hashed
from gaoneng.numerics import Floats


class Part(NamedTuple):
    """A segment, and the key and number of windows of each video in it."""

    name: str
    segment: Segment
    videos: list[tuple[str, int]]

    def mask(self, scope: Scope) -> NDArray[np.bool_]:
        allowed, first = np.zeros(len(self.segment.norms), bool), 0
        for key, size in self.videos:
            if key in scope:
                windows = scope[key]
                allowed[first : first + size][slice(None) if windows is None else [*windows]] = True
            first += size
        return allowed


class Searcher:
    """A window's *place* counts through all the parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.held = dict(video for part in parts for video in part.videos)
        self._keys = list(self.held)
        self._key_ranks = np.argsort(np.argsort(self._keys))
        self._firsts = np.cumsum([0, *self.held.values()])
        self.windows = int(self._firsts[-1])
        ends = np.cumsum([len(part.segment.norms) for part in parts], dtype=np.intp)
        self._places = np.split(np.arange(self.windows), ends)[:-1]
        self._windows_with = {
            field: sum(np.count_nonzero(part.segment.filled & (1 << bit)) for part in parts)
            for bit, field in enumerate(FIELDS)
        }

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None, normed: bool
    ) -> list[list[Hit]]:
        asked = list(map(clauses, queries))
        terms = sorted({(field, term) for each in asked for field, term, _ in each})
        if not (terms and self.parts):
            return [[] for _ in queries]
        hashes, idf = self._look_up(terms)
        searched = [
            (segment, places, *segment.find(hashes))
            for segment, places in self._within(scope, hashes)
        ]
        row_of = {term: row for row, term in enumerate(terms)}
        ranked = []
        for each in asked:
            rows = np.array([row_of[field, term] for field, term, _ in each], np.intp)
            weights = idf[rows] * [weight for _, _, weight in each]
            best, least = (np.zeros(0), np.zeros(0, np.intp)), np.finfo(float).tiny
            for segment, places, starts, sizes in searched:
                if not sizes[rows].any():
                    continue
                scores = segment.score(starts[rows], sizes[rows], weights)
                if normed:
                    scores *= segment.norms
                if len(found := np.flatnonzero(scores >= least)):
                    rivals = np.append(best[0], scores[found]), np.append(best[1], places[found])
                    best = self._best(*rivals, top)
                    least = best[0][-1] if len(best[0]) == top else least
            ranked.append(self._hits(*best))
        return ranked

    def _look_up(self, terms: Sequence[tuple[str, str]]) -> tuple[Hashes, Floats]:
        """The hash and IDF of each field and term, which come sorted."""
        hashes = np.concatenate(
            [hashed(field, [t for f, t in terms if f == field])[0] for field in sorted(FIELDS)]
        )
        having = sum(part.segment.find(hashes)[1] for part in self.parts)
        windows = np.array([self._windows_with[field] for field, _ in terms])
        return hashes, 1 + np.log((windows + 1) / (having + 1))

    def _within(self, scope: Scope | None, terms: Hashes) -> Iterable[tuple[Segment, Rows]]:
        """The segments to search, with their windows' places."""
        segments = [part.segment for part in self.parts]
        if scope is None:
            return zip(segments, self._places, strict=True)
        masks = [part.mask(scope) for part in self.parts]
        kept = [(each, mask) for each, mask in zip(segments, masks, strict=True) if mask.any()]
        places = np.flatnonzero(np.concatenate(masks))
        return [(Segment.merged(kept, np.sort(terms)), places)] if kept else []

    def _videos_at(self, places: Rows) -> Rows:
        return self._firsts.searchsorted(places, "right") - 1

    def _best(self, scores: Floats, places: Rows, top: int) -> tuple[Floats, Rows]:
        if len(scores) > top:
            high = scores >= np.partition(scores, -top)[-top]
            scores, places = scores[high], places[high]
        order = np.lexsort((places, self._key_ranks[self._videos_at(places)], -scores))[:top]
        return scores[order], places[order]

    def _hits(self, scores: Floats, places: Rows) -> list[Hit]:
        videos = self._videos_at(places)
        keys = [self._keys[video] for video in videos.tolist()]
        return list(map(Hit, keys, (places - self._firsts[videos]).tolist(), scores.tolist()))
