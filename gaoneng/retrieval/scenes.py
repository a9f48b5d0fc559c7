"""Searching the library's scenes by what was said in them, and by what viewers typed.

The engine proposes stretches by BM25. Each is then read from the library, which tells a whole
phrase from its pieces, and a spelling from one that only sounds like it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from gaoneng.errors import GaonengError
from gaoneng.indexing.index import Index
from gaoneng.library import Entry
from gaoneng.progress import LOGGED, Progress
from gaoneng.retrieval.matching import Level, Match, Quote, Source, Track
from gaoneng.retrieval.naming import Naming, names_of
from gaoneng.retrieval.stretches import Stretch, stretches
from gaoneng.retrieval.widening import Neighbour, neighbours
from gaoneng.retrieval.wording import Wording
from gaoneng.text.folding import fold
from gaoneng.text.vectors import WordVectors
from gaoneng.timeline.spans import Span
from gaoneng.timeline.windows import Windowing

LONGEST_QUERY = 100_000  # characters
MOST_HITS = 1000
LEAST_READ = 10  # a search for fewer scenes looks as far, so that its first is the same
WINDOWS_A_HIT = 8  # asked of the engine, since neighbours merge into one scene
READ_A_HIT = 1.5  # stretches, at most
WHOLE_SHARE = 0.4  # under BM25, a window with every term scores about this share of the best
QUOTES = 3
HALF_SCORE = 10  # the BM25 score that is halfway up its level

Extent = Literal["whole", "sound", "part"]
_EXTENTS: tuple[Extent, ...] = ("part", "sound", "whole", "whole")


@dataclass(frozen=True)
class Scene:
    video: str
    start: float
    end: float
    score: float
    """The match's `Level`, plus under 1 for its BM25 score."""
    quotes: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    """Of the words that widened the search, those that are here."""
    match: Extent = "whole"
    """Whether the text is here whole, whole by its sound, or only in part."""
    source: Source = "commented"
    """Of the best quote."""
    sources: tuple[Source, ...] = ()
    """Of each quote."""
    at: float = 0
    """When the best quote comes."""


class Found(NamedTuple):
    scenes: list[Scene]
    wording: Wording
    names: str = ""
    """The words of the text that narrowed the search to some videos."""

    @property
    def level(self) -> int:
        return int(self.scenes[0].score) if self.scenes else -1


def search_scenes(
    index: Index,
    text: str,
    top: int,
    within: Entry | None,
    vectors: WordVectors | None = None,
    progress: Progress = LOGGED,
) -> Found:
    """The best scenes first. They never overlap. `vectors` widen the search."""
    if not 1 <= top <= MOST_HITS:
        raise GaonengError(f"--top must be 1 to {MOST_HITS:,} in a search, not {top}")
    if len(text) > LONGEST_QUERY:
        raise GaonengError(f"the search text is over {LONGEST_QUERY:,} characters; shorten it")
    folded = fold([text])[0].strip()
    if not folded:
        raise GaonengError("the search text is blank; give the words that were said or typed")

    def search(words: str, among: Sequence[Entry] | None) -> Found:
        wording = Wording(words, _widened(words, vectors, progress) if vectors else ())
        return Found(_scenes(index, wording, top, among), wording)

    def narrowed(naming: Naming) -> Found:
        among = [within] if within else index.library.all_numbered([*naming.videos])
        return search(naming.rest, among)._replace(names=naming.names)

    naming = names_of(index.library).in_text(folded)
    if not naming or (within and within.id not in naming.videos):
        return search(folded, [within] if within else None)
    named = narrowed(naming)
    if naming.is_sure and named.level >= Level.SOUND:
        return named
    plain = search(folded, [within] if within else None)
    if naming.is_sure:
        return named if named.level >= plain.level and named.scenes else plain
    return named if named.level >= Level.SOUND and plain.level < Level.PIECES else plain


def _widened(folded: str, vectors: WordVectors, progress: Progress) -> list[Neighbour]:
    from gaoneng.text.words import words_of

    near = neighbours(words := words_of(folded), vectors)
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


def _scenes(index: Index, wording: Wording, top: int, among: Sequence[Entry] | None) -> list[Scene]:
    sought = max(top, LEAST_READ)
    scope = None if among is None else dict.fromkeys(map(index.key, among))
    hits = index.rank([wording.query()], (sought + 2) * WINDOWS_A_HIT, scope)[0]
    entries = index.entries({hit.key for hit in hits})
    scenes: list[Scene] = []
    phrases = 0
    current = [hit for hit in hits if hit.key in entries]
    for read, stretch in enumerate(stretches(current, index.windowing)):
        may_be_whole = wording.is_pinyin or stretch.score >= WHOLE_SHARE * hits[0].score
        if (
            phrases >= top
            or read >= READ_A_HIT * sought
            or (len(scenes) >= top and not may_be_whole)
        ):
            break
        entry = entries[stretch.key]
        found = Match(wording, _tracks(index, entry, stretch, wording))
        if (found.level or len(scenes) < top) and (quotes := found.quotes()):
            scenes.append(_scene(entry, stretch, found, quotes, index.windowing))
            phrases += found.level == Level.PHRASE
    if any(scene.match != "part" for scene in scenes) and not wording.has_parts:
        scenes = [scene for scene in scenes if scene.match != "part"]
    return sorted(scenes, key=lambda scene: -int(scene.score))[:top]


def _tracks(index: Index, entry: Entry, stretch: Stretch, wording: Wording) -> list[Track]:
    """What was said and typed in a stretch, up to the video's end."""
    # A second piece of the text may lie in a window that the engine found too weak.
    start, end = stretch.span if wording.pieces[1:] else stretch.matching
    last = min(stretch.span.end, entry.duration or math.inf)
    parts, tracks = index.library.parts, []
    if entry.speech:
        span = Span(start, min(end + index.windowing.length - index.windowing.step, last))
        tracks.append(Track("said", *parts.said_during(entry.id, span)))
    if entry.comments:
        tracks.append(
            Track("commented", *parts.typed_during(entry.id, Span(start, min(end, last))))
        )
    return tracks


def _scene(
    entry: Entry, stretch: Stretch, found: Match, quotes: list[Quote], windowing: Windowing
) -> Scene:
    start, end = stretch.span
    if found.level > Level.PART:  # its place is known, so it needs only the windows that hold it
        steps = [quote.time // windowing.step * windowing.step for quote in quotes]
        start = max(start, min(steps) + windowing.step - windowing.length)
        end = min(end, max(steps) + windowing.length)
    quotes = _shown(quotes)
    return Scene(
        entry.name,
        float(start),
        float(min(end, entry.seconds, entry.duration or math.inf)),
        found.level + stretch.score / (stretch.score + HALF_SCORE),
        tuple(quote.text for quote in quotes),
        tuple(found.added),
        _EXTENTS[found.level],
        quotes[0].source,
        tuple(quote.source for quote in quotes),
        quotes[0].time,
    )


def _shown(quotes: list[Quote]) -> list[Quote]:
    """The best, with no repeats. If both tracks have one, both are shown."""
    distinct: dict[tuple[Source, str], Quote] = {}
    for quote in quotes:
        distinct.setdefault((quote.source, quote.text), quote)
    best, *rest = distinct.values()
    other = next((quote for quote in rest if quote.source != best.source), None)
    return [best, *sorted(rest, key=lambda quote: quote is not other)][:QUOTES]
