"""What each comment shows: the raw signals, before time is taken into account."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import changes, stable_order
from gaoneng.text.meanings import flag_of
from gaoneng.text.tokens import BREAK, Tokens, is_word, slots, terms_of
from gaoneng.timeline.video import Video

Values = NDArray[np.float64]

FEELINGS = ("laughter", "awe", "tears", "shock")
PHRASE_SIGNALS = {
    **{name: flag_of(name) for name in (*FEELINGS, "fondness", "acclaim", "warning")},
    **{name: flag_of(name) for name in ("greeting", "argument", "boredom")},
    "feeling": flag_of(*FEELINGS),
}
SIGNALS = (*PHRASE_SIGNALS, "short", "long", "wordless", "alike", "topical")

SHORT, LONG = 4, 14  # characters, a word counting as two
NEARBY = 8  # seconds either side
BUSY_COPIES, BUSY_SECONDS = 3, 15  # a sender counts for at most so many, so many seconds each way
_TERM_BITS, _ROW_BITS = 22, 32


def sender_weights(video: Video) -> Values:
    """1 for most comments; less where their sender says much at once."""
    audience = video.audience
    order = stable_order(audience.senders)
    when = audience.senders[order] * 1e6 + audience.times[order]
    weights = np.empty(len(order))
    weights[order] = np.minimum(BUSY_COPIES / _within(when, BUSY_SECONDS), 1)
    return weights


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
        yield (video.meanings & flags) > 0
    sizes = np.concatenate([_sizes(batch) for batch in video.tokens.batches()])
    yield sizes <= SHORT
    yield sizes >= LONG
    # Every chat has its own cheer, but most are one key held down: 777777, wwww, 草草草, ???.
    brief = np.flatnonzero(video.tokens.lengths <= 2)
    endings = [video.audience.folded[row][-3:] for row in brief.tolist()]
    held_down = np.zeros(len(sizes), bool)
    held_down[brief] = [bool(ending) and ending == ending[0] * 3 for ending in endings]
    yield held_down
    yield from _likeness(video.audience.times, terms, rows)


def _sizes(tokens: Tokens) -> Values:
    return tokens.each_comment((tokens.ids != BREAK) * (1 + is_word(tokens.ids)))


def _within(times: Values, seconds: float) -> NDArray[np.intp]:
    """How many of the sorted `times` lie near each, itself included."""
    return np.searchsorted(times, times + seconds) - np.searchsorted(times, times - seconds)


def _likeness(times: Values, terms: NDArray[np.int32], rows: NDArray[np.int32]) -> Iterator[Values]:
    """The share of nearby comments that have one of this one's terms; and how unusual that is."""
    neighbours = _within(times, NEARBY) - 1
    alike, topical = np.zeros(len(times)), np.ones(len(times))
    firsts = np.append(np.flatnonzero(changes(terms)), len(terms))
    # In slices of whole terms, small enough for the processor's cache.
    bounds = np.searchsorted(firsts, [*range(0, len(terms), 20_000), len(terms)])
    for first, last in pairwise(bounds.tolist()):
        start, end = firsts[first], firsts[last]
        sizes = np.diff(firsts[first : last + 1])
        row = rows[start:end]
        sharing = _within(terms[start:end] * 1e6 + times[row], NEARBY) - 1
        echoed = np.flatnonzero(sharing)
        row, sharing = row[echoed], sharing[echoed]
        expected = (np.repeat(sizes, sizes)[echoed] - 1) * neighbours[row] / len(times)
        np.maximum.at(alike, row, sharing / (neighbours[row] + 3))
        np.maximum.at(topical, row, (sharing + 0.7) / (expected + 0.7))
    yield alike
    yield np.log(topical)
