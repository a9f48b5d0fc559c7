"""Sentences, words and their count, in scripts with and without spaces."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from gaoneng.recap.stopwords import ENGLISH_MARKERS, STOP_WORDS
from gaoneng.text.folding import UNSPACED, fold, is_unspaced

Language = Literal["English", "Chinese", "other"]

# So that --words asks for about as much to read in Chinese or Japanese as in English.
CHARACTERS_A_WORD = 1.5
THAI_LETTERS_A_WORD = 5

_UNSPACED = re.compile(f"[{UNSPACED}]")
_THAI = re.compile("[\u0e00-\u0eff]")
_SPACED_WORD = re.compile(rf"[^\s{UNSPACED}\u0e00-\u0eff\u3000-\u303f\uff00-\uffef]+")
_WORD = re.compile(r"[^\W\d_][\w\u0300-\u036f\u0900-\u0963]*(?:'[^\W\d_]+)*")
_TITLES = ("Mr", "Mrs", "Ms", "Dr", "St", "Lt", "Sgt", "Col", "Gen", "Det", "Capt", "Prof", "Jr")
_NOT_AN_END = "".join(rf"(?<!\b{title}\.)" for title in _TITLES)
_SENTENCE_BREAK = re.compile(
    rf"(?i:{_NOT_AN_END})(?<!\b[A-Z]\.)(?<!\.[a-z]\.)"
    r"(?:(?<=[.!?])|(?<=[.!?][\"”')]))\s+(?=[\"“'(¿¡]?[^\W\da-z_])"
    r"|(?<=[。！？])(?![。！？」』”）])\s*"
)
_CLOSED = re.compile(r"[.!?…。！？؟।][\"”’')）」』]*$")
_FULL_WIDTH_END = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uffef]$")


def language_of(text: str) -> Language:
    spaced = _WORD.findall(_UNSPACED.sub(" ", text.lower()))
    if (unspaced := len(_UNSPACED.findall(text))) > len(spaced):
        kana = len(re.findall("[\u3041-\u30ff]", text))
        return "Chinese" if kana < unspaced / 5 else "other"
    english = sum(word in ENGLISH_MARKERS for word in spaced)
    return "English" if english >= len(spaced) / 10 else "other"


def length(text: str) -> float:
    """In words."""
    if text.isascii():
        return len(text.split())
    return (
        len(_SPACED_WORD.findall(text))
        + len(_UNSPACED.findall(text)) / CHARACTERS_A_WORD
        + len(_THAI.findall(text)) / THAI_LETTERS_A_WORD
    )


def sentences_of(text: str) -> list[str]:
    """'Dr. No waits. "Go!" He goes.' → ['Dr. No waits.', '"Go!"', 'He goes.']"""
    return [sentence for sentence in _SENTENCE_BREAK.split(text.strip()) if sentence]


def without_asides(text: str) -> str:
    """'Ann (30) waits.' → 'Ann waits.'"""
    return re.sub(r" ?(?:\([^()]*\)|（[^（）]*）)", "", text)


def is_closed(text: str) -> bool:
    """Whether the text ends as a sentence does."""
    return bool(_CLOSED.search(text[-8:]))


def closed(text: str) -> str:
    if is_closed(text):
        return text
    return text.rstrip(" ,;:-—，、；：") + ("。" if _FULL_WIDTH_END.search(text[-1:]) else ".")


def joined(texts: Iterable[str]) -> str:
    """With a space between texts, unless the script has none."""
    return "".join(t if _FULL_WIDTH_END.search(t[-1:]) else f"{t} " for t in texts).rstrip()


def words_in(text: str) -> list[str]:
    """As written, without punctuation or numbers."""
    if not is_unspaced(text):
        return _WORD.findall(text)
    import rjieba

    # The dictionary is Simplified, so the cuts are found there and made in the text as written.
    simplified = fold([text])[0]
    words, start = [], 0
    for piece in rjieba.cut(simplified if len(simplified) == len(text) else text):
        words += _WORD.findall(text[start : start + len(piece)])
        start += len(piece)
    return words


@lru_cache(50_000)
def is_stop_word(word: str) -> bool:
    return (fold([word])[0] if is_unspaced(word) else word) in STOP_WORDS


def content_words(text: str) -> list[str]:
    """In lower case, without possessives and stop words: "Ann's two dogs" → ['ann', 'dogs']."""
    words = (word.removesuffix("'s") for word in words_in(text.lower()))
    return [word for word in words if len(word) > 1 and not is_stop_word(word)]


@lru_cache(50_000)
def stem(word: str) -> str:
    """Enough to match English inflections: kills, killed and killing are all 'kill'."""
    return re.sub(r"(?<=...)(?:ies|ied|ing|ed|es|(?<![sui])s|y)$|(?<=....)e$", "", word)
