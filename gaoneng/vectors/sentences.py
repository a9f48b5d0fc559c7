"""Splitting sentences into words, and dropping near-duplicates."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.words import words_of

MOST_WORDS = 60  # of a sentence; the rest is cut off
COMPARED = 200  # earlier sentences of a picture that a new one is checked against


def sentence_of(folded: str) -> list[str]:
    """The index's keywords, so that searches find them, with the stop words left in between.

    '穿裙子的女孩。' → ['穿', '裙子', '的', '女孩']
    """
    return [word for piece in folded.split() for word in _words_in(piece)][:MOST_WORDS]


@lru_cache(1 << 16)
def _words_in(piece: str) -> tuple[str, ...]:
    words = []
    for keyword in words_of(piece):
        before, found, after = piece.partition(keyword)
        if found:  # laughter is folded to one token, so it may not be found
            words += _stop_words(before)
            piece = after
        words.append(keyword)
    return tuple(word for word in words + _stop_words(piece) if word.strip(_PUNCTUATION))


_PUNCTUATION = ".,;:'\"`()[]-‐–—…。、“”‘’"


def _stop_words(gap: str) -> list[str]:
    return [word for word in words_of(gap) if word in STOP_WORDS]


def distinct(sentences: Iterable[list[str]], most_overlap: float) -> Iterator[list[str]]:
    """One picture's sentences, without those too like an earlier one.

    `most_overlap` is a Jaccard similarity of words, so 1 keeps every sentence.
    """
    kept: list[set[str]] = []
    for sentence in sentences:
        words = set(sentence)
        if all(len(words & k) <= most_overlap * len(words | k) for k in kept[-COMPARED:]):
            kept.append(words)
            yield sentence
