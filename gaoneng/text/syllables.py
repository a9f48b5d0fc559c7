"""How Chinese characters sound, and reading pinyin.

A *sound* is a syllable without its tone, written as one character that has it: 养, 样 and 羊 all
have one sound. Syllables that many speakers and transcribers confuse are one sound: zh, ch
and sh with z, c and s, and -ing and -eng with -in and -en.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE = Path(__file__).with_name("syllables.tsv")
CODES = 0xA000  # the table has no later character
LONGEST_SYLLABLE = 6
_CONFUSED = re.compile("(?<=^[zcs])h|(?<=[ie]n)g$")
_VOWELS = "aeiouv"


class Syllable(NamedTuple):
    sound: str
    others: str
    """Characters that are read so only in some words, as 乐 is yue in 音乐."""


@cache
def _table() -> tuple[dict[str, Syllable], NDArray[np.uint32]]:
    syllables, sounds = {}, dict[str, str]()
    codes = np.arange(CODES, dtype="<u4")
    for line in TABLE.read_text("utf-8").splitlines()[1:]:
        syllable, usual, others = line.split("\t")
        # For a syllable that is no character's usual reading, any character outside the table.
        sound = sounds.setdefault(_CONFUSED.sub("", syllable), usual[:1] or "\u3400")
        codes[np.frombuffer(usual.encode("utf-32-le"), "<u4")] = ord(sound)
        if not set(syllable).isdisjoint(_VOWELS):
            syllables[syllable] = Syllable(sound, others)
    return syllables, codes


def sound_codes(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The sound of each code point. One that has none stands for itself."""
    return np.where(codes < CODES, _table()[1].take(codes, mode="clip"), codes)


def sounds_of(text: str) -> str:
    """'我养你' and '窝羊妮' give the same three characters."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    return sound_codes(codes).tobytes().decode("utf-32-le")


def read_pinyin(word: str) -> list[Syllable]:
    """The syllables of 'woyangni' or 'wǒ'; none if the word is not pinyin."""
    marked = unicodedata.normalize("NFD", word).replace("u\u0308", "v")
    letters = re.sub("(?<=[ln])ue", "ve", re.sub("[\u0300-\u036f]", "", marked))
    known = _table()[0]
    # For each length, the best way to read that many letters. Pinyin puts an apostrophe before a
    # syllable that starts with a vowel, so 'fangan' is fan gan.
    best: dict[int, tuple[float, list[Syllable]]] = {0: (0, [])}
    for end in range(1, len(letters) + 1):
        ways = [
            (best[start][0] + 1 + (letters[start] in _VOWELS) / 2, [*best[start][1], syllable])
            for start in range(max(end - LONGEST_SYLLABLE, 0), end)
            if start in best and (syllable := known.get(letters[start:end]))
        ]
        if ways:
            best[end] = min(ways)
    return best.get(len(letters), (0, []))[1]
