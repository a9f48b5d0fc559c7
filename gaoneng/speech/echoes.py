"""Where comments and cues share rare words: the evidence that `sync` goes by."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import Floats
from gaoneng.text.folding import UNSPACED, fold

RUN = 20  # seconds; a term that comes again so soon is the same crowd, and says less each time
TOPIC = 60  # seconds; a term that is said again so soon is no new evidence
MOST_RUNS = 30  # a term that comes up more often than this, said or typed, tells nothing
# That a cue is really echoed: for each shared term that is unique to it, and at most.
TRUST, MOST_TRUST = 0.1, 0.5

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_WORD = re.compile(rf"[^\W_{UNSPACED}]{{3,}}")


class Echoes(NamedTuple):
    """A row for each cue and comment that share a term, in order of cue."""

    cues: NDArray[np.intp]
    delays: Floats
    """The comment's time less the cue's."""
    shares: Floats
    """How likely this comment is, of all that might echo the cue. A cue's shares add up to 1."""
    trust: Floats
    """The chance that any of them really does."""
    rates: Floats
    """The chance in a second that such a comment comes about here, whatever is being said."""


def terms_of(folded: str) -> set[str]:
    """Words, and pairs of characters in scripts that have no spaces."""
    runs = _UNSPACED_RUN.findall(folded)
    pairs = {run[at : at + 2] for run in runs for at in range(len(run) - 1)}
    return {pair for pair in pairs if pair[0] != pair[1]}.union(_WORD.findall(folded))


def _places(texts: Sequence[str]) -> dict[str, list[int]]:
    places = defaultdict[str, list[int]](list)
    known: dict[str, set[str]] = {}
    for row, text in enumerate(texts):
        if text not in known:
            known[text] = terms_of(text)
        for term in known[text]:
            places[term].append(row)
    return places


def _ranks_in_runs(times: Floats, gap: float) -> NDArray[np.intp]:
    rows = np.arange(len(times))
    return rows - np.maximum.accumulate(rows * (np.diff(times, prepend=-np.inf) > gap))


def _density(times: Floats, weights: Floats) -> Floats:
    """At each of these times. It is never taken to be below the mean."""
    order = np.argsort(times)
    sums = np.concatenate([[0], np.cumsum(weights[order])]) / weights.sum()
    first, end = np.searchsorted(times[order], times + np.array([[-TOPIC], [TOPIC]]))
    density: Floats = np.maximum(
        (sums[end] - sums[first]) / (2 * TOPIC), 1 / max(np.ptp(times), 4 * TOPIC)
    )
    return density


def find_echoes(
    cue_times: Floats, cue_texts: Sequence[str], times: Floats, folded: Sequence[str]
) -> Echoes:
    """`times` and `folded` are the comments'. Both sides are in time order."""
    said, typed = _places(fold(cue_texts)), _places(folded)
    keys, rarities, freshness = [np.zeros(0, np.intp)], [np.zeros(0)], [np.zeros(0)]
    for term in sorted(said.keys() & typed.keys()):
        cues, comments = np.array(said[term]), np.array(typed[term])
        cues = cues[_ranks_in_runs(cue_times[cues], TOPIC) == 0]
        ranks = _ranks_in_runs(times[comments], RUN)
        comments, ranks, runs = comments[ranks < 20], ranks[ranks < 20], int(np.sum(ranks == 0))
        if max(len(cues), runs) <= MOST_RUNS:
            keys.append((cues[:, None] * len(times) + comments).ravel())
            rarities.append(np.full(len(keys[-1]), 1 / np.sqrt(len(cues) * runs)))
            freshness.append(np.tile(1 / (1 + ranks), len(cues)))
    pairs, which = np.unique(np.concatenate(keys), return_inverse=True)
    cues, comments = np.divmod(pairs, max(len(times), 1))
    rarity = np.concatenate(rarities)
    likeness = np.bincount(which, rarity)
    weights = likeness * np.bincount(which, rarity * np.concatenate(freshness))
    best = np.zeros(len(cue_times))
    np.maximum.at(best, cues, likeness)
    trust = np.minimum(TRUST * best[cues], MOST_TRUST)
    shares = weights / np.bincount(cues, weights)[cues]
    at = times[comments]
    rates = _density(at, shares) if len(at) else at
    return Echoes(cues, at - cue_times[cues], shares, trust, rates)
