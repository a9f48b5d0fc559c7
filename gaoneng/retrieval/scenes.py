"""Searching the library's scenes by what viewers said."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from gaoneng.engine.interface import Hit, Query, clauses
from gaoneng.errors import GaonengError
from gaoneng.indexing.index import Index
from gaoneng.library import Entry
from gaoneng.progress import LOGGED, Progress
from gaoneng.retrieval.widening import Neighbour, neighbours
from gaoneng.text.folding import fold
from gaoneng.text.pairs import pairs_of
from gaoneng.text.vectors import WordVectors
from gaoneng.text.words import LAUGH, words_of

LONGEST_QUERY = 100_000  # characters
MOST_HITS = 1000
WINDOWS_A_HIT = 8  # asked of the engine, since neighbours merge into one scene
LONGEST_SCENE = 90
EDGE_HEIGHT = 0.5  # a window extends a scene if it scores this share of its best
QUOTES = 3
_ASCII = re.compile("[!-~]")
NEIGHBOUR_SHARE = 0.5  # of its cosine: how far a neighbour counts as the word itself


@dataclass(frozen=True)
class Scene:
    video: str
    start: float
    end: float
    score: float
    quotes: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    """Of the words that widened the search, those that viewers said here."""


def search_scenes(
    index: Index,
    text: str,
    top: int,
    within: Entry | None,
    vectors: WordVectors | None = None,
    progress: Progress = LOGGED,
) -> list[Scene]:
    """The best scenes first. They never overlap. `vectors` widen the search."""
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
    terms = {term for _, term, _ in clauses(query)}
    near = _widened(words, vectors, progress) if vectors else []
    weights = {neighbour.word: NEIGHBOUR_SHARE * neighbour.cosine for neighbour in near}
    query = {**query, "text": {**query["text"], **weights}}
    scope = {index.key(within): None} if within else None
    hits = index.rank([query], (top + 2) * WINDOWS_A_HIT, scope)[0]
    scenes = [
        _quoted(index, entry, scene, terms, near, folded)
        for entry, scene in _merge(index, hits)[: top + 5]
    ]
    return sorted(scenes, key=lambda scene: -scene.score)[:top]


def _widened(words: list[str], vectors: WordVectors, progress: Progress) -> list[Neighbour]:
    near = neighbours(words, vectors)
    if near:
        groups = (
            f"{', '.join(neighbour.word for neighbour in group)} (for {own})"
            for own, group in groupby(near, key=lambda neighbour: neighbour.of)
        )
        progress.note(f"Added to the search: {'; '.join(groups)}")
    else:
        known = any(word in vectors.rows for word in words)
        cause = "hold no word close to its own" if known else "know none of its words"
        progress.note(f"Nothing was added to the search, as the vectors {cause}.")
    return near


def _merge(index: Index, hits: Sequence[Hit]) -> list[tuple[Entry, Scene]]:
    """A scene for each best window, grown over its strong neighbours."""
    length, step = index.windowing.length, index.windowing.step
    entries = index.entries({hit.key for hit in hits})
    scores = {(hit.key, hit.window): hit.score for hit in hits if hit.key in entries}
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
        entry = entries[key]
        end = min(last * step + length, entry.seconds)
        scenes.append((entry, Scene(entry.name, float(first * step), float(end), score)))
    return scenes


def _quoted(
    index: Index, entry: Entry, scene: Scene, terms: set[str], near: list[Neighbour], phrase: str
) -> Scene:
    """With its best-matching comments, and scored down by the share of the query it lacks."""
    copies = Counter(index.library.texts_between(entry, scene.start, scene.end))
    sought = terms | {neighbour.word for neighbour in near}
    # Only segmenting finds these, as 23333 is laughter and 'lol' is not in 'lollipop'.
    spelt_freely = {term for term in sought if term == LAUGH or term.isascii()}
    found: set[str] = set()
    ranks = {}
    for text, folded in zip(copies, fold(list(copies)), strict=True):
        matched = {term for term in sought if term in folded and not term.isascii()}
        if spelt_freely - matched and _ASCII.search(folded):
            matched |= sought.intersection(words_of(folded))
        if matched:
            found |= matched
            ranks[text] = (phrase in folded, len(matched & terms), copies[text], -len(text))
    quotes = sorted(ranks, key=lambda text: ranks[text], reverse=True)[:QUOTES]
    said = [neighbour for neighbour in near if neighbour.word in found]
    # A neighbour makes up in part for its word, and for that word's pairs. The nearest comes last.
    credit = {
        term: neighbour.cosine
        for neighbour in reversed(said)
        for term in terms.intersection([neighbour.of, *pairs_of(neighbour.of)])
    } | dict.fromkeys(found & terms, 1.0)
    coverage = (sum(credit.values()) or 1) / len(terms)
    added = tuple(neighbour.word for neighbour in said)
    return replace(scene, score=scene.score * coverage**2, quotes=tuple(quotes), added=added)
