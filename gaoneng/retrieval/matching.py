"""How well the comments or the speech of one stretch match a search, and which lines show it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from operator import attrgetter
from typing import Literal, NamedTuple

from gaoneng.retrieval.wording import Wording
from gaoneng.text.folding import fold
from gaoneng.text.search_terms import spellings

Source = Literal["said", "commented"]
Merits = dict[int, tuple[int, ...]]
"""By row; a greater one makes a better quote."""


class Level(IntEnum):
    PART = 0
    SOUND = 1
    """Every piece of the text is there by its sound."""
    PIECES = 2
    """Every piece is there as it is spelt."""
    PHRASE = 3
    """And all together, in order."""


class Track(NamedTuple):
    """The lines of one source, in order."""

    source: Source
    times: Sequence[float]
    texts: Sequence[str]


class Quote(NamedTuple):
    merit: tuple[int, ...]
    time: float
    text: str
    source: Source


class Match:
    """A stretch's tracks, beside a search's wording."""

    def __init__(self, wording: Wording, tracks: Sequence[Track]) -> None:
        self._wording, self._tracks = wording, tracks
        self._lines = [spellings(fold(track.texts)) for track in tracks]
        # Subtitles break a sentence wherever it fits the screen.
        self._spelt = "\n".join(
            ("" if track.source == "said" else "\n").join(lines)
            for track, lines in zip(tracks, self._lines, strict=True)
        )
        self.level = self._level()

    def _level(self) -> Level:
        wording, spelt = self._wording, self._spelt
        if wording.phrase in spelt:
            return Level.PHRASE
        if all(piece in spelt for piece in wording.pieces):
            return Level.PIECES
        if wording.heard and all(map(wording.sounds_of(spelt).__contains__, wording.heard)):
            return Level.SOUND
        return Level.PART

    @property
    def added(self) -> list[str]:
        """The neighbours that are here."""
        near = self._wording.neighbours
        return [near[spelt].word for spelt in near if spelt in self._spelt]

    def quotes(self) -> list[Quote]:
        """Every line that shows the match, best first. None if too little is shared."""
        quotes = self._quotes(self._whole_merits) if self.level else []
        return quotes or self._quotes(self._partial_merits)

    def _quotes(self, merits_of: Callable[[Source, list[str]], Merits]) -> list[Quote]:
        quotes = []
        for (source, times, texts), lines in zip(self._tracks, self._lines, strict=True):
            merits = merits_of(source, lines)
            copies = Counter(texts[row] for row in merits)
            quotes += [
                Quote(
                    (*merit, copies[texts[row]], -len(texts[row])), times[row], texts[row], source
                )
                for row, merit in sorted(merits.items())
            ]
        return sorted(quotes, key=attrgetter("merit"), reverse=True)

    def _whole_merits(self, _: Source, lines: list[str]) -> Merits:
        """Of the lines that hold a whole piece."""
        wording = self._wording
        if self.level == Level.SOUND:
            pieces, units = _held(wording.heard, self._sounds(lines)), _held(wording.units, lines)
            return {row: (pieces[row], units[row]) for row in pieces}
        pieces = _held(wording.pieces, lines)
        return {row: (wording.phrase in lines[row], pieces[row]) for row in pieces}

    def _partial_merits(self, source: Source, lines: list[str]) -> Merits:
        wording = self._wording
        units, sounds = _held(wording.units, lines), _held(wording.sound_pairs, self._sounds(lines))
        telling = _held(
            [*wording.pieces, *wording.neighbours, *wording.pairs, *wording.words], lines
        )
        # Chance puts any one character in many a comment. In a transcript, though, the rest of its
        # word may be misheard, or in the next cue.
        least = 1 if source == "said" else 2
        rows = {row for held in (units, sounds) for row in held if held[row] >= least}
        return {row: (telling[row] + units[row] + sounds[row],) for row in rows.union(telling)}

    def _sounds(self, lines: list[str]) -> list[str]:
        return self._wording.sounds_of("\n".join(lines)).split("\n")


def _held(sought: Iterable[str], lines: list[str]) -> Counter[int]:
    """How many of the strings each line holds, for the lines that hold any."""
    text = "\n".join(lines)
    there = [each for each in sought if each in text]
    return Counter([row for each in there for row, line in enumerate(lines) if each in line])
