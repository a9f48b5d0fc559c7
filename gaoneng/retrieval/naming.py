"""Finding the name of a video, a streamer or a day in a search's text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gaoneng.library import Library
from gaoneng.text.folding import fold

LONGEST_TEXT = 200  # characters; a longer search is a quotation, not a name and some words
MOST_WORDS = 12  # of a name
LEAST_LETTERS, LEAST_CHARACTERS = 4, 2  # of a part of a name, in Latin letters and in Han
_WORD = re.compile(r"[!-~]+|[^\s!-~]+")
_BREAKS = re.compile(r"[\W_]+")
_DAY = re.compile(
    r"(?<!\d)(?:(20\d\d)(\d\d)(\d\d)|(?:(20\d\d)[-/.年])?(\d\d?)[-/.月](\d\d?)[日号]?)(?!\d)"
)


class Naming(NamedTuple):
    videos: frozenset[int]
    names: str
    """The words that named them."""
    rest: str
    is_sure: bool
    """False if the words may as well be part of what was said."""


class Names:
    """Of a library's videos, folded and without punctuation."""

    def __init__(self, library: Library) -> None:
        listed = library.names()
        folded = fold([text for _, *texts in listed for text in texts])
        self._whole = defaultdict[str, set[int]](set)
        self._days = defaultdict[str, set[int]](set)
        for (video, *_), name, streamer, date in zip(
            listed, folded[::3], folded[1::3], folded[2::3], strict=True
        ):
            self._whole[_bare(name)].add(video)
            self._whole[_bare(streamer)].add(video)
            if day := _DAY.search(date or name):
                for spelling in {_day(day), _day(day)[-5:]}:
                    self._days[spelling].add(video)
        self._whole.pop("", None)
        self._all = "\n".join(self._whole)

    def in_text(self, folded: str) -> Naming | None:
        """What the text names, if it has other words too. Several names narrow one another."""
        naming = None
        while len(folded) <= LONGEST_TEXT:
            found = (each for each in self._namings(folded) if each.rest)
            if naming:
                narrower = (each._replace(videos=each.videos & naming.videos) for each in found)
                found = (each for each in narrower if each.videos and each.is_sure)
            if not (then := next(found, None)):
                break
            if naming:
                then = then._replace(names=f"{naming.names} {then.names}", is_sure=naming.is_sure)
            naming, folded = then, then.rest
        return naming

    def _namings(self, text: str) -> Iterator[Naming]:
        """The surest first, and of those the longest."""

        def naming(videos: set[int], start: int, end: int, is_sure: bool) -> Naming:
            rest = f"{text[:start]} {text[end:]}".strip()
            return Naming(frozenset(videos), text[start:end], rest, is_sure)

        words = [word.span() for word in _WORD.finditer(text)]
        runs = [
            (start, end)
            for first, (start, _) in enumerate(words)
            for _, end in words[first : first + MOST_WORDS]
        ]
        runs.sort(key=lambda run: run[0] - run[1])
        bare = {run: _bare(text[slice(*run)]) for run in runs}
        for run, name in bare.items():
            if videos := self._whole.get(name):
                # A video called 'ferry' or '1' may be no more than a word of the line.
                yield naming(videos, *run, not name.isascii() or len(name) > 2 * LEAST_LETTERS)
        for day in _DAY.finditer(text):
            if videos := self._days.get(_day(day)):
                yield naming(videos, *day.span(), bool(day[1] or day[4]) or "月" in day[0])
        for size in range(len(text) - 1, LEAST_CHARACTERS - 1, -1):
            for start in (0, len(text) - size):
                name = _bare(text[start : start + size])
                if not name.isascii() and (videos := self._whole.get(name)):
                    yield naming(videos, start, start + size, False)
        for run, part in bare.items():
            least = LEAST_LETTERS if part.isascii() else LEAST_CHARACTERS
            if len(part) >= least and not part.isdecimal() and part in self._all:
                having = (videos for name, videos in self._whole.items() if part in name)
                yield naming(set().union(*having), *run, False)


_kept: dict[tuple[object, ...], Names] = {}


def names_of(library: Library) -> Names:
    """Kept for the next search, until the library changes."""
    key = (library.folder, library.id, library.revision())
    if not (names := _kept.get(key)):
        _kept.clear()
        names = _kept[key] = Names(library)
    return names


def _bare(text: str) -> str:
    return _BREAKS.sub("", text)


def _day(match: re.Match[str]) -> str:
    """'2024年3月1日' → '2024-03-01', and '3/1' → '03-01'."""
    return "-".join(number.zfill(2) for number in match.groups() if number)
