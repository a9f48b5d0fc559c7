"""What a search's text asks for: how it is spelt, how it sounds, and its terms for the engine."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, product

from gaoneng.engine.interface import Query
from gaoneng.retrieval.widening import Neighbour
from gaoneng.text.search_terms import LAUGHTER, spellings, spelt_word, terms_of_each
from gaoneng.text.stopwords import FUNCTION_CHARACTERS, STOP_WORDS
from gaoneng.text.syllables import read_pinyin, sounds_of

# Weights of terms, beside 1 for a word or a character.
SOUND_PAIR = 0.5
OTHER_READING = 0.4  # a pair in which pinyin stands for a character's rarer reading
NEIGHBOUR_SHARE = 0.5  # of its cosine: how far a neighbour counts as the word itself
SHORT_TEXT = 4  # words and characters; a longer one is not sought in comments by its 的 and 我
MOST_UNITS = 400  # of a text, beyond which it is checked for no more
_UNIT = re.compile(r" \S+ |\S")
_LATIN = re.compile("([a-zà-ǜ]+)(?:[1-5](?![0-9]))?( +(?=[a-zà-ǜ]))?")
_EMPTY = (STOP_WORDS | FUNCTION_CHARACTERS) - set(LAUGHTER)


class Wording:
    """A *piece* is a stretch of the text between spaces; a *unit* is a word or a character."""

    def __init__(self, folded: str, neighbours: Sequence[Neighbour] = ()) -> None:
        self.phrase = spellings([folded])[0]
        self.pieces = _pieces(folded, self.phrase)
        units = list(dict.fromkeys(_UNIT.findall(self.phrase)))[:MOST_UNITS]
        self.units = [unit for unit in units if unit.strip() not in _EMPTY] or units
        """Those that name something, as they are spelt."""
        self.words = [unit for unit in self.units if len(unit) > 1]
        self._every_unit = units
        self.pairs = _pairs(self.pieces)

        spoken, self._others = _as_characters(folded)
        self.is_pinyin = bool(self._others)
        heard = _pieces(spoken, spellings([spoken])[0]) if self.is_pinyin else self.pieces
        heard = list(map(sounds_of, heard))
        self.sound_pairs = _pairs(heard)
        self.heard = heard if self.sound_pairs else []
        """The pieces' sounds. One syllable tells too little."""
        self._readings = {
            ord(other): sound
            for sound, others in self._others.items()
            for other in others
            if sounds_of(other) not in "".join(heard)
        }
        spelt = spellings([neighbour.word for neighbour in neighbours])
        self.neighbours = dict(zip(spelt, neighbours, strict=True))

    @property
    def has_parts(self) -> bool:
        """Whether less than all of it may be of use. Half of 假发 is not."""
        return len(self.phrase) > 2 or len(self.pieces) > 1 or bool(self.neighbours)

    def sounds_of(self, spelt: str) -> str:
        """With a character that has several readings read as the search's pinyin has it."""
        return sounds_of(spelt.translate(self._readings) if self._readings else spelt)

    def query(self) -> Query:
        is_short = len(self._every_unit) <= SHORT_TEXT
        return {
            "comments": self._terms(self._every_unit if is_short else self.units),
            "speech": self._terms(self._every_unit),
        }

    def _terms(self, units: list[str]) -> dict[str, float]:
        terms: dict[str, float] = {}
        for line, near in zip(
            terms_of_each([*self.neighbours]), self.neighbours.values(), strict=True
        ):
            terms |= dict.fromkeys(own := line.split(), NEIGHBOUR_SHARE * near.cosine / len(own))
        for pair in self.sound_pairs:
            readings = (sound + sounds_of(self._others.get(sound, "")) for sound in pair)
            terms |= dict.fromkeys(map("".join, product(*readings)), OTHER_READING)
        terms |= dict.fromkeys(self.sound_pairs, SOUND_PAIR)
        # A syllable typed in Latin letters is a rare word, which would outweigh all its sounds.
        word = SOUND_PAIR if self.is_pinyin and len(self.words) > 1 else 1.0
        return terms | {unit.strip(): word if unit[1:] else 1.0 for unit in units}


def _pieces(folded: str, phrase: str) -> list[str]:
    """Beside other text, a stretch of mere symbols is no piece."""
    return [piece for piece in dict.fromkeys(spellings(folded.split())) if piece in phrase]


def _pairs(pieces: Iterable[str]) -> list[str]:
    """Of neighbouring characters."""
    units = (pair for piece in pieces for pair in pairwise(_UNIT.findall(piece)))
    return list(dict.fromkeys(a + b for a, b in units if len(a + b) == 2))[:MOST_UNITS]


def _as_characters(folded: str) -> tuple[str, dict[str, str]]:
    """The text with its pinyin as sounds, and the characters that may also have each of those.

    It is pinyin only if all its Latin words are. 'wo yang ni' is one piece; 'dae jiangbei' two.
    """
    words = {word for word, _ in _LATIN.findall(folded) if spelt_word(word) != LAUGHTER}
    read = {word: read_pinyin(word) for word in words}
    if not all(read.values()):
        return folded, {}
    by_syllable = any(len(syllables) == 1 for syllables in read.values())

    def as_sounds(match: re.Match[str]) -> str:
        if match[1] not in read:
            return match[0]
        space = "" if by_syllable else match[2] or ""
        return "".join(syllable.sound for syllable in read[match[1]]) + space

    others: dict[str, str] = {}
    for sound, characters in {syllable for each in read.values() for syllable in each}:
        others[sound] = others.get(sound, "") + characters
    return _LATIN.sub(as_sounds, folded), others
