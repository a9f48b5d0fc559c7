"""Widening a search with the words that lie nearest to its own."""

from typing import NamedTuple

from gaoneng.text.stopwords import STOP_WORDS
from gaoneng.text.vectors import WordVectors

ADDED_A_WORD = 3
LEAST_COSINE = 0.4
MOST_WIDENED = 20  # words; a longer search is wide enough
CANDIDATES = 30  # some of the nearest are stop words or symbols, which the index lacks


class Neighbour(NamedTuple):
    word: str
    of: str
    """The search's own word that it stands in for."""
    cosine: float


def neighbours(words: list[str], vectors: WordVectors) -> list[Neighbour]:
    """For each of the search's keywords in turn, the nearest that it does not yet have."""
    added: list[Neighbour] = []
    taken = set(words)
    for own in [word for word in dict.fromkeys(words) if word in vectors.rows][:MOST_WIDENED]:
        near = [
            Neighbour(word, own, cosine)
            for word, cosine in vectors.nearest([own], CANDIDATES)
            if cosine >= LEAST_COSINE and word not in taken and _is_keyword(word)
        ][:ADDED_A_WORD]
        taken.update(neighbour.word for neighbour in near)
        added += near
    return added


def _is_keyword(word: str) -> bool:
    from gaoneng.text.words import words_of

    return word not in STOP_WORDS and words_of(word) == [word]
