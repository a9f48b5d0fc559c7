"""Ranking the windows of the embedded index's segments, as they stood at one moment."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.engine.interface import FIELDS, Hit, Query, Scope, clauses, rarity
from gaoneng.engine.segment import Batch, Hashes, Rows, Segment, hashed
from gaoneng.numerics import Floats


class ListedSegment(NamedTuple):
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


class _Searched(NamedTuple):
    """A segment, and where the terms of some queries lie in it."""

    segment: Segment
    places: NDArray[Any]
    firsts: Rows
    ends: Rows
    allowed: NDArray[np.bool_] | None = None


class Searcher:
    """A window's *place* counts through all the parts."""

    def __init__(self, parts: Sequence[ListedSegment]) -> None:
        self.parts = parts
        self.held = dict(video for part in parts for video in part.videos)
        self._keys = list(self.held)
        self._key_ranks = np.argsort(np.argsort(self._keys))
        self._firsts = np.cumsum([0, *self.held.values()])
        self.windows = int(self._firsts[-1])
        ends = np.cumsum([len(part.segment.norms) for part in parts], dtype=np.intp)
        self._places = np.split(np.arange(self.windows, dtype=np.int32), ends)[:-1]
        self.windows_with = {
            field: sum(np.count_nonzero(part.segment.filled & (1 << bit)) for part in parts)
            for bit, field in enumerate(FIELDS)
        }

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None, normed: bool
    ) -> list[list[Hit]]:
        asked = list(map(clauses, queries))
        terms = {
            field: sorted({term for each in asked for f, term, _ in each if f == field})
            for field in FIELDS
        }
        listed = [(field, term) for field in FIELDS for term in terms[field]]
        if not (listed and self.parts):
            return [[] for _ in queries]
        hashes = np.concatenate(
            [hashed(field, terms[field])[0] for field in FIELDS if terms[field]]
        )
        searched = [
            _Searched(part.segment, places, *part.segment.find(hashes))
            for part, places in zip(self.parts, self._places, strict=True)
        ]
        having = sum(each.segment.having(each.firsts, each.ends) for each in searched)
        fields = np.array([field for field, _ in listed])
        idf = np.zeros(len(listed))
        for field, windows in self.windows_with.items():
            idf[fields == field] = rarity(field, np.asarray(having)[fields == field], int(windows))
        if scope is not None:
            searched = list(self._within(scope, searched))
            if len(queries) > 1:
                searched = [_gathered(searched, hashes)] if searched else []
        row_of = {term: row for row, term in enumerate(listed)}
        ranked = []
        for each in asked:
            rows = np.array([row_of[field, term] for field, term, _ in each], np.intp)
            weights, is_text = idf[rows] * [weight for _, _, weight in each], fields[rows] == "text"
            best, at, least = np.zeros(0), np.zeros(0, np.intp), np.finfo(float).tiny
            for segment, places, firsts, ends, allowed in searched:
                if (firsts[rows] == ends[rows]).all():
                    continue
                scores = segment.score(firsts[rows], ends[rows], weights, is_text)
                if normed:
                    scores = scores * segment.norms
                if allowed is not None:
                    scores = scores * allowed
                found = (scores >= least).nonzero()[0]
                best = np.concatenate([best, scores[found]])
                at = np.concatenate([at, places[found]])
                if len(best) > top:
                    least = np.partition(best, -top)[-top]
                    best, at = best[best >= least], at[best >= least]
            order = np.lexsort((at, self._key_ranks[self._videos_at(at)], -best))[:top]
            ranked.append(self._hits(best[order], at[order]))
        return ranked

    def _within(self, scope: Scope, searched: Sequence[_Searched]) -> Iterator[_Searched]:
        for part, each in zip(self.parts, searched, strict=True):
            if (allowed := part.mask(scope)).any():
                yield each._replace(allowed=allowed)

    def _videos_at(self, places: Rows) -> Rows:
        return self._firsts.searchsorted(places, "right") - 1

    def _hits(self, scores: Floats, places: Rows) -> list[Hit]:
        videos = self._videos_at(places)
        keys = [self._keys[video] for video in videos.tolist()]
        return list(map(Hit, keys, (places - self._firsts[videos]).tolist(), scores.tolist()))


def _gathered(searched: Sequence[_Searched], terms: Hashes) -> _Searched:
    """One small segment of only the allowed windows and these terms, for many queries to share."""
    batch, places = Batch(), []
    for each in searched:
        assert each.allowed is not None
        batch.add_from(each.segment, each.allowed, terms)
        places.append(each.places[each.allowed])
    segment = batch.segment()
    return _Searched(segment, np.concatenate(places), *segment.find(terms))
