"""What every engine does.

All rank by Lucene's classic TF-IDF: a window scores, for each term of the query,

    weight × sqrt(times in the window) × (1 + ln((windows + 1) / (windows with the term + 1)))
"""

import heapq
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

FIELDS = ("text", "pairs")
MOST_TERMS = 400  # a field; Lucene refuses a query of over 1,024 clauses


class Documents(NamedTuple):
    """One version of one video. Each field has a line of space-separated terms for each window."""

    key: str
    """'video!version', in letters, digits and hyphens."""
    text: list[str]
    pairs: list[str]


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

    def windows(self) -> int:
        """How many can be searched in all. It is quick, however many videos there are."""

    def held(self) -> dict[str, int]:
        """How many windows can be searched under each key."""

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


def length_norm(text: str) -> float:
    return float((text.count(" ") + 1) ** -0.5)
