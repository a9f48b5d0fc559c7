"""What each comment shows: the raw signals, before time is taken into account."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import changes, count_near
from gaoneng.text.phrase_flags import FEELING, flag_of
from gaoneng.text.tokens import BREAK, Tokens, is_word, slots, terms_of
from gaoneng.timeline.video import Video

Values = NDArray[np.float64]

# Trained models hold a weight for each, in this order.
PHRASE_SIGNALS = {
    **{name: flag_of(name) for name in ("laughter", "awe", "tears")},
    "shock": flag_of("shock", "disbelief"),
    **{name: flag_of(name) for name in ("fondness", "acclaim", "warning")},
    "greeting": flag_of("greeting", "goodbye", "raid"),
    **{name: flag_of(name) for name in ("argument", "boredom")},
    "feeling": FEELING,
}
SIGNALS = (*PHRASE_SIGNALS, "short", "long", "wordless", "alike", "topical")

SHORT, LONG = 4, 14  # characters, a word counting as two
NEARBY = 8  # seconds either side
_TERM_BITS, _ROW_BITS = 22, 32


def term_uses(video: Video) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each distinct pair of a hashed term and a comment that has it, by term and then by time."""
    parts, before = [], 0
    for batch in video.tokens.batches():
        terms = terms_of(batch.ids)
        places = np.flatnonzero(terms)
        hashed = slots(terms[places], _TERM_BITS).astype(np.int64)
        part = np.sort(hashed << _ROW_BITS | (batch.rows[places] + before))
        parts.append(part[changes(part)])
        before += len(batch.breaks) - 1
    uses = np.concatenate(parts, dtype="<i8")
    parts.clear()
    uses.sort()
    halves = uses.view("<i4")
    return halves[1::2], halves[::2]


def comment_signals(
    video: Video, terms: NDArray[np.int32], rows: NDArray[np.int32]
) -> Iterator[NDArray[np.generic]]:
    """A value for each comment, for each of SIGNALS in turn, given `term_uses`."""
    for flags in PHRASE_SIGNALS.values():
        yield (video.phrase_flags & flags) > 0
    sizes = np.concatenate([_sizes(batch) for batch in video.tokens.batches()])
    yield sizes <= SHORT
    yield sizes >= LONG
    # Every chat has its own cheer, but most are one key held down: 777777, wwww, 草草草, ???.
    yield video.audience.which(_is_held_down, among=video.tokens.lengths <= 2)
    yield from _likeness(video.audience.times, terms, rows)


def _is_held_down(text: str) -> bool:
    return bool(text) and text[-3:] == text[-1] * 3


def _sizes(tokens: Tokens) -> Values:
    return tokens.each_comment((tokens.ids != BREAK) * (1 + is_word(tokens.ids)))


def _likeness(times: Values, terms: NDArray[np.int32], rows: NDArray[np.int32]) -> Iterator[Values]:
    """The share of nearby comments that have one of this one's terms; and how unusual that is."""
    neighbours = count_near(times, NEARBY) - 1
    alike, topical = np.zeros(len(times)), np.ones(len(times))
    firsts = np.append(np.flatnonzero(changes(terms)), len(terms))
    # In slices of whole terms, small enough for the processor's cache.
    bounds = np.searchsorted(firsts, [*range(0, len(terms), 20_000), len(terms)])
    for first, last in pairwise(bounds.tolist()):
        start, end = firsts[first], firsts[last]
        sizes = np.diff(firsts[first : last + 1])
        row = rows[start:end]
        sharing = count_near(terms[start:end] * 1e6 + times[row], NEARBY) - 1
        echoed = np.flatnonzero(sharing)
        row, sharing = row[echoed], sharing[echoed]
        expected = (np.repeat(sizes, sizes)[echoed] - 1) * neighbours[row] / len(times)
        np.maximum.at(alike, row, sharing / (neighbours[row] + 3))
        np.maximum.at(topical, row, (sharing + 0.7) / (expected + 0.7))
    yield alike
    yield np.log(topical)
