"""How well vectors agree with people's judgements."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gaoneng.numerics import Floats
from gaoneng.text.folding import fold
from gaoneng.text.vectors import Table, WordVectors
from gaoneng.text.words import words_of
from gaoneng.vectors.gold import Gold, Pair, Triplet

LEAST_GAP = 0.3  # of the scores' range, between a derived triplet's two pairs
MOST_PARTNERS = 200  # of one word, in derived triplets


@dataclass(frozen=True)
class Agreement:
    kind: str
    """'pairs' or 'triplets'."""
    total: int
    covered: int
    """Those whose words all have vectors. Only they are scored."""
    spearman: float | None
    triplets: int
    """The number that `accuracy` is measured on. For pairs, they are derived from the scores."""
    accuracy: float | None


def agreement(vectors: WordVectors, gold: Gold) -> Agreement:
    phrases = [*(pair[:2] for pair in gold.pairs), *gold.triplets]
    known = _directions(vectors, {phrase for each in phrases for phrase in each})
    pairs = [pair for pair in gold.pairs if pair.one in known and pair.other in known]
    scale = float(np.ptp([pair.score for pair in gold.pairs] or [0]))
    given = [triplet for triplet in gold.triplets if all(phrase in known for phrase in triplet)]
    triplets = given or derived_triplets(pairs, LEAST_GAP * scale)
    right = [known[base] @ known[near] > known[base] @ known[far] for base, near, far in triplets]
    return Agreement(
        "pairs" if gold.pairs else "triplets",
        len(phrases),
        len(pairs) + len(given),
        spearman([known[p.one] @ known[p.other] for p in pairs], [p.score for p in pairs]),
        len(triplets),
        float(np.mean(right)) if right else None,
    )


def known_words(vectors: WordVectors, folded: str) -> list[str]:
    """The phrase itself if it has a vector; else its keywords, if all have; else none."""
    whole = "_".join(folded.split())
    words = [whole] if whole in vectors.rows else words_of(folded)
    return words if all(word in vectors.rows for word in words) else []


def _directions(vectors: WordVectors, phrases: Iterable[str]) -> dict[str, Table]:
    typed = list(phrases)
    return {
        phrase: vectors.direction(words)
        for phrase, folded in zip(typed, fold(typed), strict=True)
        if (words := known_words(vectors, folded))
    }


def derived_triplets(pairs: Sequence[Pair], least_gap: float) -> list[Triplet]:
    """Two pairs that share a word, and that people scored far apart, make a triplet."""
    partners: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for one, other, score in pairs:
        partners[one][other] = partners[other][one] = score
    return [
        Triplet(base, related, unrelated)
        for base, scores in partners.items()
        for some in [list(scores.items())[:MOST_PARTNERS]]
        for related, high in some
        for unrelated, low in some
        if high - low >= least_gap > 0
    ]


def spearman(one: ArrayLike, other: ArrayLike) -> float | None:
    """The correlation of ranks. None if either side has no two different values."""
    ranks = _ranks(one), _ranks(other)
    if not all(len(each) and np.ptp(each) for each in ranks):
        return None
    return float(np.corrcoef(*ranks)[0, 1])


def _ranks(values: ArrayLike) -> Floats:
    """Equal values share the mean of their places."""
    _, level, copies = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(copies) - (copies - 1) / 2)[level]
