"""Searching the library's scenes by what viewers said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gaoneng.engine.interface import Hit, Query, clauses
from gaoneng.errors import GaonengError
from gaoneng.indexing.index import Index
from gaoneng.library import Entry
from gaoneng.text.folding import fold
from gaoneng.text.pairs import pairs_of
from gaoneng.text.words import LAUGH, words_of

LONGEST_QUERY = 100_000  # characters
MOST_HITS = 1000
WINDOWS_A_HIT = 8  # asked of the engine, since neighbours merge into one scene
LONGEST_SCENE = 90
EDGE_HEIGHT = 0.5  # a window extends a scene if it scores this share of its best
QUOTES = 3


@dataclass(frozen=True)
class Scene:
    video: str
    start: float
    end: float
    score: float
    quotes: tuple[str, ...] = ()


def search_scenes(index: Index, text: str, top: int, within: Entry | None) -> list[Scene]:
    """The best scenes first. They never overlap."""
    if not 1 <= top <= MOST_HITS:
        raise GaonengError(f"--top must be 1 to {MOST_HITS:,} in a search, not {top}")
    if len(text) > LONGEST_QUERY:
        raise GaonengError(f"the search text is over {LONGEST_QUERY:,} characters; shorten it")
    folded = fold([text])[0].strip()
    if not folded:
        raise GaonengError("the search text is blank; give the words that viewers typed")
    words = words_of(folded)
    query: Query = {
        "text": dict.fromkeys(words, 1.0),
        "pairs": dict.fromkeys(pairs_of(folded), 1.0),
    }
    scope = {index.key(within): None} if within else None
    hits = index.engine.rank([query], (top + 2) * WINDOWS_A_HIT, scope)[0]
    terms = {term for _, term, _ in clauses(query)}
    scenes = [
        _quoted(index, entry, scene, terms, folded)
        for entry, scene in _merge(index, hits)[: top + 5]
    ]
    return sorted(scenes, key=lambda scene: -scene.score)[:top]


def _merge(index: Index, hits: Sequence[Hit]) -> list[tuple[Entry, Scene]]:
    """A scene for each best window, grown over its strong neighbours."""
    length, step = index.windowing.length, index.windowing.step
    scores = {(hit.key, hit.window): hit.score for hit in hits if hit.key in index.entries}
    scenes = []
    for key, window, score in hits:
        if scores.pop((key, window), None) is None:
            continue
        first = last = window
        while (last - first + 1) * step + length <= LONGEST_SCENE:
            best, side = max((scores.get((key, side), 0), side) for side in (first - 1, last + 1))
            if best < EDGE_HEIGHT * score:
                break
            first, last = min(first, side), max(last, side)
        reach = index.windowing.count(length) - 1
        for overlapping in range(first - reach, last + reach + 1):
            scores.pop((key, overlapping), None)
        entry = index.entries[key]
        end = min(last * step + length, entry.seconds)
        scenes.append((entry, Scene(entry.name, float(first * step), float(end), score)))
    return scenes


def _quoted(index: Index, entry: Entry, scene: Scene, terms: set[str], phrase: str) -> Scene:
    """With its best-matching comments, and scored down by the share of the query it lacks."""
    copies = Counter(index.library.texts_between(entry, scene.start, scene.end))
    found: set[str] = set()
    ranks = {}
    for text, folded in zip(copies, fold(list(copies)), strict=True):
        matched = {term for term in terms if term in folded and not term.isascii()}
        if LAUGH in terms or any(term.isascii() for term in terms):
            matched |= terms.intersection(words_of(folded))
        if matched:
            found |= matched
            ranks[text] = (phrase in folded, len(matched), copies[text], -len(text))
    quotes = sorted(ranks, key=lambda text: ranks[text], reverse=True)[:QUOTES]
    coverage = max(len(found), 1) / len(terms)
    return replace(scene, score=scene.score * coverage**2, quotes=tuple(quotes))
