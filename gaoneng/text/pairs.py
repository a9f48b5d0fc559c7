"""Neighbouring characters of scripts without spaces: '我养你' has '我养' and '养你'.

A search finds these however the segmenter happened to split the comment. A comment gives each
once, and laughter is left to its word.
"""

from collections.abc import Sequence

import numpy as np

from gaoneng.numerics import changes
from gaoneng.text.words import LAUGH

# Kana, Han, Hangul, and more Han.
_UNSPACED = [
    (0x3041, 0x30FF),
    (0x3400, 0x9FFF),
    (0xAC00, 0xD7AF),
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
]
_BITS = 18  # hold any of those
_LAST = (1 << _BITS) - 1
_IS_UNSPACED = np.zeros(_LAST + 1, bool)
for _first, _final in _UNSPACED:
    _IS_UNSPACED[_first : _final + 1] = True
_BATCH = 50_000  # comments; bounds the temporary arrays


def pairs_of(folded: str) -> list[str]:
    return _lines([folded])[0].split()


def pairs_of_each(folded: Sequence[str]) -> list[str]:
    """Each comment's pairs, joined by spaces."""
    return [
        line for at in range(0, len(folded), _BATCH) for line in _lines(folded[at : at + _BATCH])
    ]


def _lines(folded: Sequence[str]) -> list[str]:
    codes = np.frombuffer("\n".join(folded).encode("utf-32-le"), "<u4")
    unspaced, laughs = _IS_UNSPACED.take(codes, mode="clip"), codes == ord(LAUGH)
    starts = np.flatnonzero(unspaced[:-1] & unspaced[1:] & ~(laughs[:-1] & laughs[1:]))
    rows = np.cumsum(codes == ord("\n"), dtype=np.int64)[starts]
    # One number holds a row and two characters. A row's greatest stands for its line's end.
    pairs = (rows << _BITS | codes[starts]) << _BITS | codes[starts + 1]
    ends = (np.arange(1, len(folded) + 1, dtype=np.int64) << 2 * _BITS) - 1
    pairs = np.sort(np.concatenate([pairs, ends]))
    pairs = pairs[changes(pairs)]
    cells = np.full((len(pairs), 3), ord(" "), "<u4")
    cells[:, 0], cells[:, 1] = pairs >> _BITS & _LAST, pairs & _LAST
    cells[cells[:, 0] == _LAST] = ord("\n")
    return cells.tobytes().decode("utf-32-le").replace(" \n", "\n").split("\n\n\n")[:-1]
