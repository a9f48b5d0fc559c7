"""All of a video's comments as one array of tokens, so that no n-gram needs a Python loop.

A token is a run of ASCII letters and digits, or any other single character but a space.
Stretched spellings are cut to two repeats: '哈哈哈哈' is '哈哈', and 'nooooo' is 'noo'.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import in_threads

Hashes = NDArray[np.uint32]

BREAK = ord("\n")
_WORD_BIT = np.uint32(1 << 31)
_FIRST_EMOJI = 0x1F000
_MULTIPLIER = np.uint32(0x9E3779B1)
_PLACE_VALUES = np.cumprod(np.full(32, 0x01000193, np.uint32), dtype=np.uint32)
_ALPHANUMERIC = np.array([code < 127 and chr(code).isalnum() for code in range(128)])
_BATCH = 20_000  # comments; bounds the temporary arrays


@dataclass(frozen=True, eq=False)
class Tokens:
    ids: Hashes
    """A character's code point, or a word's hash. BREAK stands before and after each comment."""
    breaks: NDArray[np.intp]
    """Comment `row` lies between `breaks[row]` and `breaks[row + 1]` in `ids`."""

    @classmethod
    def of(cls, folded: Sequence[str]) -> Tokens:
        def ids_from(first: int) -> Hashes:
            return locate("\n".join([*folded[first : first + _BATCH], ""]))[0]

        batches = in_threads(ids_from, range(0, len(folded), _BATCH))
        ids = np.concatenate([np.full(1, BREAK, np.uint32), *batches])
        return cls(ids, np.flatnonzero(ids == BREAK))

    @property
    def lengths(self) -> NDArray[np.intp]:
        """Tokens in each comment."""
        return np.diff(self.breaks) - 1

    @property
    def rows(self) -> NDArray[np.intp]:
        """The comment of each place in `ids` but the last; a BREAK goes with the one after it."""
        return np.repeat(np.arange(len(self.breaks) - 1), np.diff(self.breaks))

    def each_comment(self, each_token: NDArray[np.generic]) -> NDArray[np.float64]:
        """Sums of a value for each place in `ids`, which must be 0 at a BREAK."""
        return np.diff(np.cumsum(each_token, dtype=np.float64)[self.breaks])

    def part(self, rows: slice) -> Tokens:
        breaks = self.breaks[rows.start : rows.stop + 1]
        return Tokens(self.ids[breaks[0] : breaks[-1] + 1], breaks - breaks[0])

    def batches(self) -> list[Tokens]:
        starts = range(0, len(self.breaks) - 1, _BATCH)
        return [self.part(slice(start, start + _BATCH)) for start in starts]


def locate(text: str) -> tuple[Hashes, NDArray[np.intp]]:
    """The tokens of a text, and the character at which each starts."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    stretched = np.zeros(len(codes), bool)
    stretched[2:] = (codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2]) & (codes[2:] != BREAK)
    places = np.flatnonzero(~stretched)
    codes = codes[places]
    in_word = _ALPHANUMERIC.take(codes, mode="clip")
    opens = codes != ord(" ")
    opens[1:] &= ~(in_word[1:] & in_word[:-1])
    starts = np.flatnonzero(opens)
    ids = codes[starts]
    if len(letters := np.flatnonzero(in_word)):
        firsts = np.flatnonzero(opens[letters])
        depth = np.arange(len(letters)) - np.repeat(firsts, np.diff(firsts, append=len(letters)))
        hashes = np.add.reduceat(
            codes[letters] * _PLACE_VALUES[depth % 32], firsts, dtype=np.uint32
        )
        ids[in_word[starts]] = hashes | _WORD_BIT
    return ids, places[starts]


def is_word(ids: Hashes) -> NDArray[np.bool_]:
    return ids >= _WORD_BIT


def is_syllable(ids: Hashes) -> NDArray[np.bool_]:
    """Whether each token is Han, kana or Hangul, which mean little alone."""
    return (ids >= 0x3041) & (ids <= 0xD7AF)


def extend(grams: Hashes, following: Hashes) -> Hashes:
    """Hashes of n-grams, each one token longer."""
    mixed = grams * _MULTIPLIER
    longer: Hashes = (mixed ^ (mixed >> np.uint32(15))) + following
    return longer


def slots(hashes: Hashes, bits: int) -> Hashes:
    """Where each hash falls in a table of 2**bits entries."""
    places: Hashes = (hashes * _MULTIPLIER) >> np.uint32(32 - bits)
    return places


def terms_of(ids: Hashes) -> Hashes:
    """The term that starts at each token: two syllables, a word or an emoji; else 0."""
    syllable = is_syllable(ids)
    terms = ids * (ids >= _FIRST_EMOJI)
    terms[:-1] += extend(ids[:-1], ids[1:]) * (syllable[:-1] & syllable[1:])
    return terms
