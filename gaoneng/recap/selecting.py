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
from gaoneng.recap.language import content_words, sentences_of, stem, words_in
from gaoneng.recap.outline import Outline
from gaoneng.recap.salience import audience_of, standardised
from gaoneng.recap.stopwords import GESTURES
from gaoneng.recap.terms import terms_of

Encode = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class Weights:
    """From `salience` on, each adds to the logarithm of a sentence's value."""

    pairs: float = 3.0
    """A likely pair of words, against a likely word."""
    overhead: float = 3.0
    """Words added to each sentence's cost, which favours whole thoughts over scraps."""
    salience: float = 0.25
    audience: float = 0.25
    favourite: float = 3.0
    """For the audience's few best moments, which must be told however little is said in them."""
    centrality: float = 0.1
    support: float = 0.1
    quoted: float = -0.35
    interrupting: float = -0.6
    """For speech, where the rest is a model's narrative."""
    nameless: float = -0.6
    written: float = 0.8
    introducing: float = 1.0
    """For the sentence that says who a main character is."""
    gesture: float = -0.2
    """For each word, such as 'nods' or 'door', that tells how a scene is played."""
    thin: float = -0.2
    """For each word that a sentence lacks of SUBSTANCE: 'Ann and Bo come in'."""
    eventful: float = 0.1
    """For words, such as 'kills' or 'agrees', that plot summaries favour."""
    fateful: float = 2.0
    choppy: float = -0.1
    """For each further sentence in a quotation: short ones are greetings and cries."""
    continuing: float = 0.15
    """For a sentence next to one already chosen, so that passages read on."""


WEIGHTS = Weights()
SUBSTANCE = 3  # content words other than names
LEAST_PROMINENT = 0.05  # beside the lead: a waiter is no one
WORDS_A_FAVOURITE = 140
LEAST_FAVOURITE = 1.5  # standard deviations
SAME_MEANING = 0.85  # cosine
SAME_WORDS = 0.8  # of the shorter sentence's content words


def select(
    candidates: Sequence[Candidate],
    outline: Outline,
    words: float,
    encode: Encode | None = None,
    weights: Weights = WEIGHTS,
) -> list[Candidate]:
    """Greedily, by what each adds for its length. The result is in story order."""
    merit = np.array([_merit(candidate, outline, weights) for candidate in candidates])
    if any(candidate.written for candidate in candidates):
        merit += weights.interrupting * np.array([candidate.quoted for candidate in candidates])
    audience = audience_of([candidate.span for candidate in candidates], outline.curve)
    merit += weights.audience * audience
    merit[_favourites(candidates, audience, words)] += weights.favourite
    vectors = {}
    if encode:
        rows = encode([candidate.text for candidate in candidates])
        vectors = dict(zip(candidates, rows, strict=True))
        merit += weights.centrality * standardised(rows @ rows.mean(axis=0))
        merit += weights.support * _support(candidates, rows, outline, encode)
    terms = cache(terms_of)
    chosen: dict[Candidate, None] = {}
    used: Counter[str] = Counter()
    places = {(c.sequence, c.order): at for at, c in enumerate(candidates)}

    def needed(at: int) -> list[Candidate]:
        return [link for link in candidates[at].chain if link not in chosen]

    def neighbours(candidate: Candidate) -> list[int]:
        beside = ((candidate.sequence, candidate.order + step) for step in (-1, 1))
        return [places[place] for place in beside if place in places]

    def value(at: int) -> float:
        links = needed(at)
        singles, pairs = outline.terms.worth((t for link in links for t in terms(link.text)), used)
        cost = sum(link.length for link in links) + weights.overhead
        continues = any(candidates[near] in chosen for near in neighbours(candidates[at]))
        factor = math.exp(merit[at] + weights.continuing * continues)
        return (singles + weights.pairs * pairs) / cost * factor

    def repeats(new: Candidate) -> bool:
        return any(
            new.text == old.text
            or (new.sequence == old.sequence and _echoes(new.text, old.text))
            or (vectors and vectors[new] @ vectors[old] > SAME_MEANING)
            for old in chosen
        )

    # But for its neighbours, a choice only lowers values, so only the leader's is worked out anew.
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
                words -= link.length
                for near in neighbours(link):
                    heapq.heappush(queue, (-math.inf, near))
    return sorted(chosen, key=lambda candidate: (candidate.sequence, candidate.order))


def _favourites(candidates: Sequence[Candidate], audience: Floats, words: float) -> list[int]:
    best: dict[int, int] = {}
    for at in np.argsort(-audience, kind="stable").tolist():
        if audience[at] >= LEAST_FAVOURITE:
            best.setdefault(candidates[at].sequence, at)
    return list(best.values())[: math.ceil(words / WORDS_A_FAVOURITE)]


def _echoes(one: str, other: str) -> bool:
    shorter, longer = sorted((set(map(stem, content_words(t))) for t in (one, other)), key=len)
    return len(shorter) > 2 and len(shorter & longer) >= SAME_WORDS * len(shorter)


def _merit(candidate: Candidate, outline: Outline, weights: Weights) -> float:
    names = (name for link in candidate.chain for name in outline.cast.named(link.text))
    named = any(outline.cast.prominence[name] >= LEAST_PROMINENT for name in names)
    gestures = sum(word in GESTURES for word in words_in(candidate.text.lower()))
    substance = set(content_words(candidate.text)) - outline.cast.name_words - GESTURES
    fateful = not candidate.quoted and outline.tells_a_fate(candidate.text)
    action = not (candidate.quoted or candidate.written or fateful)
    return float(
        weights.salience * outline.salience[candidate.sequence]
        + weights.quoted * candidate.quoted
        + weights.gesture * gestures * action
        + weights.eventful
        * sum(map(outline.terms.eventfulness, set(content_words(candidate.text))))
        + weights.introducing * (candidate.text in outline.introductions)
        + weights.fateful * fateful
        + weights.thin * (not fateful) * max(SUBSTANCE - len(substance), 0)
        + weights.choppy * (len(sentences_of(candidate.text)) - 1)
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
