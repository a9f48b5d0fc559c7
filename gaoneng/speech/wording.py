"""From timed words to cues that can be read, in the script that the viewers use."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from gaoneng.text.folding import HAN
from gaoneng.timeline.cues import Cue, Word

WIDEST = 42  # columns, so 21 Chinese characters
LONGEST, SHORTEST, PAUSE = 6.0, 0.8, 0.6  # seconds
SAMPLE = 2000  # comments that tell the script
_SENTENCE_END = tuple(".!?…。！？")
_CLAUSE_END = tuple(",;:，、；：")
_FULL_WIDTH = re.compile(f"(?<=[{HAN}])[,?!]")


class Script(NamedTuple):
    language: str | None = None
    """Whisper's code, where the script alone tells it."""
    traditional: bool = False


@cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)


def script_of(texts: Sequence[str]) -> Script:
    sample = "".join(dict.fromkeys(texts[:: len(texts) // SAMPLE + 1]))
    han, kana, hangul, latin = (
        len(re.findall(letters, sample))
        for letters in (f"[{HAN}]", "[\u3041-\u30ff]", "[\uac00-\ud7a3]", "[A-Za-z]{3,}")
    )
    counts = {None: latin, "zh": han, "ja": 5 * kana, "ko": hangul}
    simplified, traditional = (
        sum(map(str.__ne__, sample, _converter(name).convert(sample))) for name in ("s2t", "t2s")
    )
    return Script(max(counts, key=counts.__getitem__), traditional > simplified)


def in_script(words: Sequence[Word], script: Script) -> list[Word]:
    """Chinese words. They are converted together, as a character's form may depend on the next."""
    text = _converter("t2s").convert("".join(word.text for word in words))
    text = _converter("s2tw").convert(text) if script.traditional else text
    text = _FULL_WIDTH.sub(lambda mark: chr(ord(mark[0]) + 0xFEE0), text)
    converted = []
    for word in words:
        converted.append(word._replace(text=text[: len(word.text)]))
        text = text[len(word.text) :]
    return converted


def cues_of(words: Sequence[Word], end: float) -> list[Cue]:
    """A cue that is too brief stays up longer, but not past the next or past `end`."""
    breaks = [
        at
        for at, (word, following) in enumerate(pairwise(words), 1)
        if word.text.endswith(_SENTENCE_END) or following.start - word.end >= PAUSE
    ]
    lines = [
        line for a, b in pairwise([0, *breaks, len(words)]) if a < b for line in _fitted(words[a:b])
    ]
    limits = [*(line[0].start for line in lines[1:]), end]
    return [
        Cue(
            line[0].start,
            max(line[-1].end, min(round(line[0].start + SHORTEST, 3), limit)),
            _text(line),
            tuple(line),
        )
        for line, limit in zip(lines, limits, strict=False)
    ]


def _text(words: Sequence[Word]) -> str:
    return " ".join("".join(word.text for word in words).split())


def _fitted(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Split near the middle until each piece fits, at a comma or a breath if there is one."""
    width = sum(1 + (east_asian_width(char) in "WF") for char in _text(words))
    if len(words) < 2 or (width <= WIDEST and words[-1].end - words[0].start <= LONGEST):
        yield words
        return

    def merit(at: int) -> float:
        breath = min(words[at].start - words[at - 1].end, 0.3)
        return (
            words[at - 1].text.endswith(_CLAUSE_END) + 2 * breath - 3 * abs(at / len(words) - 0.5)
        )

    middle = max(range(1, len(words)), key=merit)
    yield from _fitted(words[:middle])
    yield from _fitted(words[middle:])
