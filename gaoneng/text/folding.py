"""Folding away the differences between ways of typing one thing."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
UNSPACED = f"{HAN}\u3041-\u30ff"

# Controls, zero-width marks, variation selectors, and the tags that chat clients append to
# slip past a repeat filter.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ufe00-\ufe0f\ufeff\ud800-\udfff\U000e0000-\U000e01ef]"
)
_SPACE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u1680\u2028\u2029]")
# Taiwan writes the particle 着 as 著; OpenCC's table for Taiwan would damage Simplified text.
_PARTICLE = re.compile("著(?<![显原名巨土卓编专]著)(?![名作称者])")
_nfkc = partial(unicodedata.normalize, "NFKC")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def is_unspaced(text: str) -> bool:
    """Whether the text has Han or kana."""
    return bool(re.search(f"[{UNSPACED}]", text))


def _normalised(lines: str) -> str:
    """NFKC. It is quick on a line that needs no change, as most do but for their punctuation."""
    for mark in "，！？～（）：…":
        lines = lines.replace(mark, _nfkc(mark))
    return "\n".join(map(_nfkc, lines.split("\n")))


def fold(texts: Sequence[str]) -> list[str]:
    """Each text in lower case, Simplified Chinese and NFKC: 'ＯＫ我養妳' → 'ok我养你'."""
    if not texts:
        return []
    # One call on all the lines is many times faster than a call for each.
    lines = "\n".join(texts)
    if lines.count("\n") >= len(texts):
        lines = "\n".join(text.replace("\n", " ") for text in texts)
    lines = _SPACE.sub(" ", _INVISIBLE.sub("", lines))
    lines = _simplifier().convert(_normalised(lines).lower())
    return _PARTICLE.sub("着", lines).replace("妳", "你").split("\n")
