"""Text as scene search reads it: its spelling, and the terms that are indexed.

The *spelling* of a folded text drops punctuation and spaces, and puts a space either side of each
word or number: '我，养你啊啊啊ok' is '我养你啊啊 ok '. So a phrase is found by `in`, and 'lol' is
not found in 'lollipop'. Its *terms* are each word, each character of a script without spaces, and
the sounds of each two neighbouring characters. None depends on a dictionary of words.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.syllables import sound_codes

LAUGHTER, PRAISE, APPLAUSE = "哈哈", " 666 ", " 888 "
LONGEST_WORD = 80
# Kana, Han, Hangul, more Han, and emoji.
_UNSPACED = (
    *((0x3041, 0x30FA), (0x30FC, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF)),
    *((0x20000, 0x323AF), (0x2600, 0x27BF), (0x2B00, 0x2BFF), (0x1F000, 0x1FAFF)),
)
_RANGES = "".join(f"{chr(first)}-{chr(last)}" for first, last in _UNSPACED)
_LETTER = rf"[^\W\d_{_RANGES}]"
# A run of letters, or of digits. Opening with a plain set lets the regex engine skip over Han.
WORD = re.compile(rf"([^\n\u4e00-\u9fff](?:(?<={_LETTER}){_LETTER}*|(?<=\d)\d*))")
_DROPPED = re.compile(rf"[^\n\x01{_RANGES}\w]+")
_HELD = re.compile(r"(.)(?=\1\1)(?<!\d)")  # all but the last two of a run
_LAUGH = re.compile("2+33+[23]*|hh+|ww+|a?(?:h+a+){2,}h*")
_EDGE = "\x01"  # stands for a word's space while the others are dropped; folded text has none
_BATCH = 50_000  # texts; bounds the temporary arrays


def spelt_word(word: str) -> str:
    """With its spaces. Any laugh is 哈哈, but praise is not: 66666 is ' 666 '."""
    if _LAUGH.fullmatch(word):
        return LAUGHTER
    if word.startswith("66") and not word.strip("6"):
        return PRAISE
    if word.startswith("888") and not word.strip("8"):
        return APPLAUSE
    return " " + _HELD.sub("", word)[:LONGEST_WORD] + " "


@lru_cache(1 << 14)
def _edged(word: str) -> str:
    return spelt_word(word).replace(" ", _EDGE)


def spellings(folded: Sequence[str]) -> list[str]:
    """A text of nothing but symbols, such as '???', keeps each of them as a word."""
    batches = (folded[at : at + _BATCH] for at in range(0, len(folded), _BATCH))
    lines = chain.from_iterable(map(_spelt, batches))
    return [
        line or "".join(f" {symbol} " for symbol in dict.fromkeys("".join(text.split())))
        for text, line in zip(folded, lines, strict=True)
    ]


def _spelt(folded: Sequence[str]) -> list[str]:
    parts = WORD.split("\n".join(folded))
    parts[1::2] = map(_edged, parts[1::2])
    text = _HELD.sub("", _DROPPED.sub("", "".join(parts).replace("_", "")))
    return text.replace(_EDGE, " ").split("\n")


@cache
def _unspaced() -> NDArray[np.bool_]:
    table = np.zeros(max(last for _, last in _UNSPACED) + 2, bool)
    for first, last in _UNSPACED:
        table[first : last + 1] = True
    return table


def terms_of_each(spelt: Sequence[str]) -> list[str]:
    """Each spelling's terms, with a space or more after each."""
    return [line for at in range(0, len(spelt), _BATCH) for line in _terms(spelt[at : at + _BATCH])]


def _terms(spelt: Sequence[str]) -> list[str]:
    codes = np.frombuffer("\n".join([*spelt, ""]).encode("utf-32-le"), "<u4")
    unspaced, sounds = _unspaced().take(codes, mode="clip"), sound_codes(codes)
    paired = unspaced & np.roll(unspaced, -1)
    # Each code point keeps those of five cells that it needs: 我, space, 我养's sound, space.
    cells = np.full((len(codes), 5), ord(" "), "<u4")
    cells[:, 0], cells[:, 2], cells[:, 3] = codes, sounds, np.roll(sounds, -1)
    kept = np.stack([np.ones_like(paired), unspaced, paired, paired, paired], axis=1)
    return bytes(cells[kept]).decode("utf-32-le").split("\n")[:-1]
