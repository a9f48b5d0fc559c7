"""What each comment shows: the raw signals, before time is taken into account."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from gaoneng.numerics import changes, count_near, in_threads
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
_USES_AT_ONCE = 50_000


def term_uses(video: Video) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each distinct pair of a hashed term and a comment that has it, by term and then by time."""
    batches = video.tokens.batches()
    first_rows = [0, *accumulate(len(batch.breaks) - 1 for batch in batches)]

    def uses_in(number: int) -> NDArray[np.int64]:
        terms = terms_of(batches[number].ids)
        places = np.flatnonzero(terms != 0)
        hashed = slots(terms[places], _TERM_BITS).astype(np.int64)
        return hashed << _ROW_BITS | (batches[number].rows[places] + first_rows[number])

    uses = np.concatenate(in_threads(uses_in, range(len(batches))), dtype="<i8")
    uses.sort()
    halves = uses[changes(uses)].view("<i4")
    return halves[1::2], halves[::2]


def comment_signals(
    video: Video, terms: NDArray[np.int32], rows: NDArray[np.int32]
) -> Iterator[NDArray[np.generic]]:
    """A value for each comment, for each of SIGNALS in turn, given `term_uses`."""
    for flags in PHRASE_SIGNALS.values():
        yield (video.phrase_flags & flags) > 0
    sizes = np.concatenate(in_threads(_sizes, video.tokens.batches()))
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
    bounds = np.searchsorted(firsts, [*range(0, len(terms), _USES_AT_ONCE), len(terms)])
    writing = Lock()

    def compare(among: tuple[int, int]) -> None:
        starts = firsts[among[0] : among[1] + 1]
        sizes, uses = np.diff(starts), slice(starts[0], starts[-1])
        when = terms[uses] * 1e6 + times.take(rows[uses])
        # Only a use that is close to the one before or after it need be looked up.
        close = np.diff(when, prepend=-np.inf, append=np.inf) <= NEARBY + 1
        echoed = np.flatnonzero(close[:-1] | close[1:])
        row, sharing = rows[uses][echoed].astype(np.intp), count_near(when[echoed], NEARBY) - 1
        expected = (np.repeat(sizes, sizes)[echoed] - 1) * neighbours[row] / len(times)
        shares, ratios = sharing / (neighbours[row] + 3), (sharing + 0.7) / (expected + 0.7)
        with writing:
            np.maximum.at(alike, row, shares)
            np.maximum.at(topical, row, ratios)

    in_threads(compare, list(pairwise(bounds.tolist())))
    yield alike
    yield np.log(topical)
