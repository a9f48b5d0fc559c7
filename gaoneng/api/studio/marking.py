"""Search hits for a page: each with its video's number, and its matches marked."""

import re
from dataclasses import dataclass
from itertools import groupby

from gaoneng.api.searching import search
from gaoneng.api.studio.holdings import entry_of, open_library
from gaoneng.progress import Progress
from gaoneng.text.folding import fold
from gaoneng.text.pairs import pairs_of
from gaoneng.text.words import words_of


@dataclass(frozen=True)
class Words:
    text: str
    matches: bool


@dataclass(frozen=True)
class Hit:
    video: int
    name: str
    has_media: bool
    start: float
    end: float
    score: float
    quotes: list[list[Words]]


class Omissions(Progress):
    """Hears whether a search left out videos that another process is still indexing."""

    heard = False

    def note(self, message: str) -> None:
        self.heard = True


def hits(text: str, top: int, video: int | None, omissions: Omissions) -> list[Hit]:
    with open_library() as library:
        if not len(library):
            return []
        within = None if video is None else entry_of(library, video).name
        scenes = search(text, video=within, top=top, progress=omissions)
        entries = {name: library.named(name) for name in {scene.video for scene in scenes}}
    pattern = _pattern(fold([text])[0].strip())
    return [
        Hit(
            *(entry.id, entry.name, bool(entry.media)),
            *(scene.start, scene.end, scene.score),
            [marked(quote, pattern) for quote in scene.quotes],
        )
        for scene in scenes
        if (entry := entries[scene.video])
    ]


def _pattern(folded: str) -> re.Pattern[str]:
    """Finds the longest term that starts at each place. A Latin word matches only whole."""
    terms = sorted({folded, *words_of(folded), *pairs_of(folded)}, key=len, reverse=True)
    options = (
        rf"(?<![a-z]){term}(?![a-z])" if term.isascii() and term.isalpha() else re.escape(term)
        for term in terms
    )
    return re.compile(f"(?=({'|'.join(options)}))")


def marked(quote: str, pattern: re.Pattern[str]) -> list[Words]:
    """The quote as typed, though it is matched folded: a search for 养你 marks 養妳."""
    whole = fold([quote])[0]
    pieces = list(whole) if len(whole) == len(quote) else fold(list(quote))
    origins = [place for place, piece in enumerate(pieces) for _ in piece]
    found = pattern.finditer("".join(pieces))
    matched = {place for match in found for place in origins[slice(*match.span(1))]}
    runs = groupby(enumerate(quote), lambda placed: placed[0] in matched)
    return [Words("".join(character for _, character in run), matches) for matches, run in runs]
