"""Marking the lexicon's phrases in comments."""

from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.lexicon import PHRASES
from gaoneng.text.tokens import BREAK, Hashes, Tokens, extend, locate, slots

Flags = NDArray[np.uint16]

MEANINGS = {meaning: 1 << place for place, meaning in enumerate(PHRASES)}
_LONGEST = 5
_BITS = 18
_SPELLING = str.maketrans("^$_", "\n\n ")


def flag_of(*meanings: str) -> int:
    return sum(MEANINGS[meaning] for meaning in meanings)


@cache
def _tables() -> list[tuple[NDArray[np.bool_], Hashes, Flags]]:
    """For each length: which slots begin a phrase, and the whole phrases with their meanings."""
    merged: defaultdict[str, int] = defaultdict(int)
    for meaning, text in PHRASES.items():
        for phrase in text.split():
            merged[phrase] |= MEANINGS[meaning]
    phrases, flags = list(merged), np.array(list(merged.values()), np.uint16)
    ids, _ = locate("\t".join(phrases).translate(_SPELLING) + "\t" * 2)
    ends = np.flatnonzero(ids == ord("\t"))[:-1]
    starts = np.append(0, ends[:-1] + 1)
    grams, tables = ids[starts], []
    for length in range(1, _LONGEST + 1):
        begins = np.zeros(1 << _BITS, bool)
        begins[slots(grams[ends - starts >= length], _BITS)] = True
        whole = np.flatnonzero(ends - starts == length)
        whole = whole[np.argsort(grams[whole])]
        tables.append((begins, grams[whole], flags[whole]))
        grams = extend(grams, ids.take(starts + length, mode="clip"))
    return tables


def token_meanings(ids: Hashes) -> Flags:
    """For each token, the flags of the phrases that it is part of."""
    found = np.zeros(len(ids) + _LONGEST, np.uint16)
    places, grams = np.arange(len(ids)), ids
    for length, (begins, phrases, flags) in enumerate(_tables(), 1):
        possible = np.flatnonzero(begins[slots(grams, _BITS)])
        places, grams = places[possible], grams[possible]
        nearest = np.searchsorted(phrases, grams).clip(max=len(phrases) - 1)
        matches = phrases[nearest] == grams
        for offset in range(length):
            found[places[matches] + offset] |= flags[nearest[matches]]
        grams = extend(grams, ids.take(places + length, mode="clip"))
    return np.where(ids == BREAK, 0, found[: len(ids)])


def comment_meanings(tokens: Tokens) -> Flags:
    """For each comment, the flags of the phrases in it."""
    parts = [
        np.bitwise_or.reduceat(token_meanings(batch.ids), batch.breaks[:-1])
        for batch in tokens.batches()
    ]
    return np.concatenate([np.zeros(0, np.uint16), *parts])
