"""What every engine does.

A window scores, for each term of the query, weight × `rarity` × `strength`. In the field `text`
those are Lucene's classic TF-IDF, as the study has it. In the fields that scenes are searched by
they are BM25, in which no number of copies makes up for a missing term. Neither has a length
norm, since a busy window is a good sign.
"""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from gaoneng.numerics import Floats

FIELDS = ("text", "comments", "speech")
K1 = 1.2  # of BM25; the configset has it too
MOST_TERMS = 400  # a field; Lucene refuses a query of over 1,024 clauses


class Documents(NamedTuple):
    """One version of one video. Each field has a line of space-separated terms for each window."""

    key: str
    """'video!version', in letters, digits and hyphens."""
    text: list[str]
    """The keywords of the audience's comments."""
    comments: list[str]
    """The search terms of all that was typed in the window's first step."""
    speech: list[str]
    """The search terms of the cues that start in the window."""


class Hit(NamedTuple):
    key: str
    window: int
    score: float


Query = Mapping[str, Mapping[str, float]]
"""For each field, a positive weight for each term."""

Scope = Mapping[str, Collection[int] | None]
"""For each key, the windows that may be found; None for all of them."""


class Engine(Protocol):
    name: str
    owner: str
    """The id of the library that it serves, with which each key starts."""

    def windows(self) -> int:
        """How many can be searched in all. It is quick, however many videos there are."""

    def held(self, keys: Collection[str] | None = None) -> dict[str, int]:
        """How many windows can be searched under each key that has any; of `keys`, if given."""

    def windows_with_words(self) -> int:
        """How many have any term in the field `text`."""

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        """How many windows have each term."""

    def add(self, videos: Iterable[Documents]) -> None:
        """Index the videos. Adding a key again changes nothing."""

    def remove(self, keys: Collection[str]) -> None: ...

    def clear(self) -> None:
        """Forget everything, even if the index is damaged."""

    def rank(
        self, queries: Sequence[Query], top: int, scope: Scope | None = None, normed: bool = False
    ) -> list[list[Hit]]:
        """Each query's best windows, ties in order of key and window.

        `normed` multiplies scores by `length_norm`, so that long windows gain nothing.
        """


def clauses(query: Query) -> list[tuple[str, str, float]]:
    """The field, term and weight of as many of the heaviest terms as an engine accepts."""
    return [
        (field, term, weight)
        for field, terms in query.items()
        for term, weight in heapq.nlargest(MOST_TERMS, terms.items(), key=lambda item: item[1])
    ]


def rarity(field: str, having: ArrayLike, windows: int) -> Floats:
    """The IDF of terms that are in `having` of the `windows` that have the field."""
    few = np.asarray(having, np.float64)
    if field == "text":
        return 1 + np.log((windows + 1) / (few + 1))
    return np.log((windows + 1) / (few + 0.5))


def strength(copies: ArrayLike, is_text: ArrayLike) -> Floats:
    """What a term counts for, by how often it is in a window."""
    times = np.asarray(copies, np.float64)
    return np.where(is_text, np.sqrt(times), times / (times + K1))


def length_norm(text: str) -> float:
    return float((text.count(" ") + 1) ** -0.5)
