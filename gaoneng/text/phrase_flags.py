"""Marking the lexicon's phrases in comments."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import in_threads
from gaoneng.text.lexicon import PHRASES
from gaoneng.text.tokens import BREAK, Hashes, Tokens, extend, locate, slots

Flags = NDArray[np.uint32]

MEANINGS = {meaning: 1 << place for place, meaning in enumerate(PHRASES)}
_LONGEST = 5
_BITS = 18
_SPELLING = str.maketrans("^$_", "\n\n ")


def flag_of(*meanings: str) -> int:
    return sum(MEANINGS[meaning] for meaning in meanings)


FEELING = flag_of("laughter", "awe", "tears", "shock", "disbelief")
STOCK = FEELING | flag_of("fondness", "acclaim", "warning", "catchphrase", "thanks", "goodbye")


@cache
def _tables() -> list[tuple[NDArray[np.bool_], Hashes, Flags]]:
    """For each length: which slots begin a phrase, and the whole phrases with their meanings."""
    merged: defaultdict[str, int] = defaultdict(int)
    for meaning, text in PHRASES.items():
        for phrase in text.split():
            merged[phrase] |= MEANINGS[meaning]
    phrases, flags = list(merged), np.array(list(merged.values()), np.uint32)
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


def token_flags(ids: Hashes) -> Flags:
    """For each token, the flags of the phrases that it is part of."""
    found = np.zeros(len(ids) + _LONGEST, np.uint32)
    places, grams = np.arange(len(ids)), ids
    for length, (begins, phrases, flags) in enumerate(_tables(), 1):
        possible = np.flatnonzero(begins.take(slots(grams, _BITS)))
        places, grams = places[possible], grams[possible]
        nearest = np.searchsorted(phrases, grams).clip(max=len(phrases) - 1)
        matches = phrases[nearest] == grams
        for offset in range(length):
            found[places[matches] + offset] |= flags[nearest[matches]]
        grams = extend(grams, ids.take(places + length, mode="clip"))
    return np.where(ids == BREAK, 0, found[: len(ids)])


class Phrases(NamedTuple):
    flags: Flags
    """For each comment, the flags of the phrases in it."""
    stock: NDArray[np.bool_]
    """For each token, whether it is in a phrase that could be said of any moment."""


def find_phrases(tokens: Tokens) -> Phrases:
    def found_in(batch: Tokens) -> Phrases:
        each_token = token_flags(batch.ids)
        flags = np.bitwise_or.reduceat(each_token, batch.breaks[:-1])
        return Phrases(flags, (each_token[1:] & STOCK) > 0)

    opening = Phrases(np.zeros(0, np.uint32), np.zeros(1, bool))
    flags, stock = zip(opening, *in_threads(found_in, tokens.batches()), strict=True)
    return Phrases(np.concatenate(flags), np.concatenate(stock))
