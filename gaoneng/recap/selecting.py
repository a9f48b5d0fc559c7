"""Choosing the sentences that tell most of a story within a number of words."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gaoneng.numerics import Floats
from gaoneng.recap.candidates import CandidateSentence
from gaoneng.recap.language import content_words, sentences_of, stem, words_in
from gaoneng.recap.outline import Outline
from gaoneng.recap.salience import audience_of, standardised
from gaoneng.recap.stopwords import GESTURES
from gaoneng.recap.terms import terms_of

Encode = Callable[[Sequence[str]], Floats]


@dataclass(frozen=True)
class SelectionWeights:
    """From `salience` on, each adds to the logarithm of a sentence's value."""

    pairs: float = 2.5
    """What a likely pair of words is worth, in likely words."""
    overhead: float = 3.0
    """Words added to each sentence's cost, which favours whole thoughts over scraps."""
    salience: float = 0.25
    audience: float = 0.25
    favourite: float = 3.0
    """For the audience's few best moments, which must be told however little is said in them."""
    centrality: float = 0.1
    quoted: float = -0.2
    interrupting: float = -0.6
    """For speech, in a recap that also has a model's sentences."""
    nameless: float = -0.6
    written: float = 0.8
    introducing: float = 1.0
    """For the sentence that says who a main character is."""
    gesture: float = -0.2
    """For each word, such as 'nods' or 'door', that tells how a scene is played."""
    thin: float = -0.05
    """For each word that a sentence lacks of SUBSTANCE: 'Ann and Bo come in'."""
    eventful: float = 0.1
    """For words, such as 'kills' or 'agrees', that plot summaries favour."""
    fateful: float = 2.0
    choppy: float = -0.2
    """For each further sentence in a quotation: short ones are greetings and cries."""
    continuing: float = 0.1
    """For a sentence next to one already chosen, so that passages read on."""


WEIGHTS = SelectionWeights()
SUBSTANCE = 3  # content words other than names
LEAST_PROMINENT = 0.05  # of the lead's prominence; a lesser character does not count as a name
WORDS_A_FAVOURITE = 140
LEAST_FAVOURITE = 1.5  # standard deviations
SAME_MEANING = 0.85  # cosine
SAME_WORDS = 0.8  # of the shorter sentence's content words


def select(
    candidates: Sequence[CandidateSentence],
    outline: Outline,
    words: float,
    encode: Encode | None = None,
    weights: SelectionWeights = WEIGHTS,
) -> list[CandidateSentence]:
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
    terms = cache(terms_of)
    chosen: dict[CandidateSentence, None] = {}
    used: Counter[str] = Counter()
    places = {(c.sequence, c.order): at for at, c in enumerate(candidates)}

    def needed(at: int) -> list[CandidateSentence]:
        return [link for link in candidates[at].chain if link not in chosen]

    def neighbours(candidate: CandidateSentence) -> list[int]:
        beside = ((candidate.sequence, candidate.order + step) for step in (-1, 1))
        return [places[place] for place in beside if place in places]

    def value(at: int) -> float:
        links = needed(at)
        singles, pairs = outline.terms.worth((t for link in links for t in terms(link.text)), used)
        cost = sum(link.length for link in links) + weights.overhead
        continues = any(candidates[near] in chosen for near in neighbours(candidates[at]))
        factor = math.exp(merit[at] + weights.continuing * continues)
        return (singles + weights.pairs * pairs) / cost * factor

    def repeats(new: CandidateSentence) -> bool:
        return any(
            new.text == old.text
            or (new.sequence == old.sequence and _shares_most_words(new.text, old.text))
            or (vectors and vectors[new] @ vectors[old] > SAME_MEANING)
            for old in chosen
        )

    # Lazy greedy: a choice can only lower other values, except its neighbours', which are queued
    # again. So only the head of the queue needs to be valued anew.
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


def _favourites(
    candidates: Sequence[CandidateSentence], audience: Floats, words: float
) -> list[int]:
    best: dict[int, int] = {}
    for at in np.argsort(-audience, kind="stable").tolist():
        if audience[at] >= LEAST_FAVOURITE:
            best.setdefault(candidates[at].sequence, at)
    return list(best.values())[: math.ceil(words / WORDS_A_FAVOURITE)]


def _shares_most_words(one: str, other: str) -> bool:
    shorter, longer = sorted((set(map(stem, content_words(t))) for t in (one, other)), key=len)
    return len(shorter) > 2 and len(shorter & longer) >= SAME_WORDS * len(shorter)


def _merit(candidate: CandidateSentence, outline: Outline, weights: SelectionWeights) -> float:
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
