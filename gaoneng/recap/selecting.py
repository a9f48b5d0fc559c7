"""Choosing the sentences that tell most of a story within a number of words."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.candidates import Candidate
from gaoneng.recap.language import sentences_of
from gaoneng.recap.outline import Outline
from gaoneng.recap.salience import standardised
from gaoneng.recap.terms import terms_of

Encode = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Weights:
    pairs: float = 3.0
    """A likely pair of words, against a likely word."""
    overhead: float = 3.0
    """Words added to each sentence's cost, which favours whole thoughts over scraps."""
    salience: float = 0.1
    centrality: float = 0.05
    support: float = 0.05
    quoted: float = -0.2
    nameless: float = -0.3
    written: float = 0.3
    crowding: float = 0.005
    """By which a sequence's next sentence is worth less, for each word that it has had."""


WEIGHTS = Weights()
SAME_MEANING = 0.88  # cosine


def select(
    candidates: Sequence[Candidate],
    outline: Outline,
    words: float,
    encode: Encode | None = None,
    weights: Weights = WEIGHTS,
) -> list[Candidate]:
    """Greedily, by what each adds for its length. The result is in story order."""
    merit = np.array([_merit(candidate, outline, weights) for candidate in candidates])
    vectors = {}
    if encode:
        rows = encode([candidate.text for candidate in candidates])
        vectors = dict(zip(candidates, rows, strict=True))
        merit += weights.centrality * standardised(rows @ rows.mean(axis=0))
        merit += weights.support * _support(candidates, rows, outline, encode)
    terms = cache(terms_of)
    chosen: dict[Candidate, None] = {}
    used: Counter[str] = Counter()
    spent = [0.0] * len(outline.sequences)

    def needed(at: int) -> list[Candidate]:
        return [link for link in candidates[at].chain if link not in chosen]

    def value(at: int) -> float:
        links = needed(at)
        singles, pairs = outline.terms.worth((t for link in links for t in terms(link.text)), used)
        cost = sum(link.length for link in links) + weights.overhead
        crowding = weights.crowding * spent[candidates[at].sequence]
        return (singles + weights.pairs * pairs) / cost * math.exp(merit[at] - crowding)

    def repeats(new: Candidate) -> bool:
        return any(
            new.text == old.text or (vectors and vectors[new] @ vectors[old] > SAME_MEANING)
            for old in chosen
        )

    # Values fall as sentences are chosen, so only the leader's needs to be worked out again.
    queue = sorted((-value(at), at) for at in range(len(candidates)))
    while queue:
        _, at = heapq.heappop(queue)
        links = needed(at)
        if not links or sum(link.length for link in links) > words:
            continue
        if queue and (now := (-value(at), at)) > queue[0]:
            heapq.heappush(queue, now)
        elif not any(map(repeats, links)):
            for link in links:
                chosen[link] = None
                used.update(terms(link.text))
                spent[link.sequence] += link.length
                words -= link.length
    return sorted(chosen, key=lambda candidate: (candidate.sequence, candidate.order))


def _merit(candidate: Candidate, outline: Outline, weights: Weights) -> float:
    named = any(outline.cast.named(link.text) for link in candidate.chain)
    return float(
        weights.salience * outline.salience[candidate.sequence]
        + weights.quoted * candidate.quoted
        + weights.written * candidate.written
        + weights.nameless * (not named and not outline.story.timed)
    )


def _support(
    candidates: Sequence[Candidate], rows: Floats, outline: Outline, encode: Encode
) -> Floats:
    """How near each sentence comes in meaning to its own scenes as a whole."""
    numbers = sorted({candidate.sequence for candidate in candidates})
    stretches = [(n, text) for n in numbers for text in _stretches(outline.sequences[n].text)]
    vectors = encode([text for _, text in stretches])
    owners = np.array([number for number, _ in stretches])
    gists = {number: vectors[owners == number].mean(axis=0) for number in numbers}
    nearness = [row @ gists[c.sequence] for c, row in zip(candidates, rows, strict=True)]
    return standardised(np.array(nearness))


def _stretches(text: str) -> list[str]:
    sentences = [sentence for line in text.split("\n") for sentence in sentences_of(line)]
    return [" ".join(sentences[at : at + 8]) for at in range(0, len(sentences), 8)]
