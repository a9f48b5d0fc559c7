"""Telling senders apart, when a file may give one id to many people."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from gaoneng.comments import Comments
from gaoneng.numerics import changes
from gaoneng.text.folding import fold
from gaoneng.text.phrase_flags import FEELING, find_phrases
from gaoneng.text.repeats import Rows
from gaoneng.text.tokens import Tokens

FAST_COPIES, FAST_SECONDS = 12, 30  # more than one person types in answer to a scene
LARGEST_DICT = 100_000
SAMPLE = 500  # comments read to judge a sender
# An id that is shared has at least this share of all comments, over at least these seconds.
SHARED_SHARE, SHARED_SECONDS = 0.1, 180


def numbered(values: Sequence[str]) -> Rows:
    """Each value as the row where it first stands."""
    if len(values) <= LARGEST_DICT:
        firsts: dict[str, int] = {}
        return np.fromiter(map(firsts.setdefault, values, count()), np.intp, len(values))
    # Sorting 64-bit hashes takes less time and far less memory than a large dict.
    hashes = np.fromiter(map(hash, values), np.int64, len(values))
    # Python hashes a string's bytes in memory, which 'ab' and '扡' share.
    hashes ^= np.fromiter(map(len, values), np.int64, len(values))
    order = np.argsort(hashes)
    starts = np.flatnonzero(changes(hashes[order]))
    rows = np.empty_like(order)
    rows[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    return rows


def sender_numbers(comments: Comments) -> Rows:
    """A number for each sender. Anonymous comments get one each."""
    numbers = numbered(comments.senders)
    anonymous = np.zeros(len(numbers), bool)
    if "" in comments.senders:
        anonymous |= numbers == comments.senders.index("")
    if not anonymous.all():
        rows = np.flatnonzero(numbers == np.bincount(numbers[~anonymous]).argmax())
        anonymous[rows] = _is_shared(rows, comments)
    return np.where(anonymous, np.arange(len(numbers)), numbers)


def _sample(rows: Rows, comments: Comments) -> list[str]:
    return [comments.texts[row] for row in rows[:: len(rows) // SAMPLE + 1].tolist()]


def variety(rows: Rows, comments: Comments) -> float:
    """Distinct openings for each comment: near 0 for spam, which differs only by a suffix."""
    texts = _sample(rows, comments)
    return len({text[:4] for text in texts}) / len(texts)


def _is_shared(rows: Rows, comments: Comments) -> bool:
    """Whether one id stands for many: an exporter's placeholder, or a site's anonymous viewers."""
    times, share = comments.times[rows], len(rows) / len(comments)
    seconds, whole = times[-1] - times[0], comments.times[-1] - comments.times[0]
    if share > 0.95 and seconds > 0.8 * whole:
        return True
    if share < SHARED_SHARE or seconds < SHARED_SECONDS or variety(rows, comments) < 0.05:
        return False
    # Named viewers vanish when a site starts to hide names. They go on under a flood.
    others_meanwhile = rows[-1] - rows[0] + 1 - len(rows)
    others_elsewhere = len(comments) - len(rows) - others_meanwhile
    if others_meanwhile * (whole - seconds) < 0.2 * others_elsewhere * seconds:
        return True
    if share > 0.5 and seconds > 0.8 * whole:
        return True
    # A fan who types out subtitles is as fast as a crowd, but does not laugh or cheer.
    reach = FAST_COPIES - 1
    fast = (times[reach:] - times[:-reach] <= FAST_SECONDS).any()
    flags = find_phrases(Tokens.of(fold(_sample(rows, comments)))).flags
    return bool(fast and np.mean((flags & FEELING) > 0) > 0.08)
