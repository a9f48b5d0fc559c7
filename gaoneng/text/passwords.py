"""Password lotteries, which viewers enter by typing a phrase that the streamer has named.

Entrants mistype and decorate it, and their number swells and falls, just as with a quoted line.
Two things tell them apart, whatever the phrase. An entrant sends it again and again, where a
quoter says it once. And a lottery stays near its height for over a minute, which no quote does.
"""

from collections.abc import Sequence

import numpy as np

from gaoneng.comments import Comments
from gaoneng.numerics import smoothed
from gaoneng.text.repeats import Rows, is_cheer, is_greeting, spellings

SMOOTHING = 6  # seconds
LEAST_SENDERS = 8
REPEATS = 2.5  # entries for each sender; crowds that quote or cheer stay under 2
# Seconds above half of its height, if senders repeat it and if they do not.
SHORTEST_REPEATED, SHORTEST_UNREPEATED = 25, 65
SHORTEST_CHEER = 60
LEAST_SHARE = 0.45  # of all comments in those seconds
_NONE = np.zeros(0, np.intp)


def password_entries(run: Rows, comments: Comments, folded: Sequence[str], senders: Rows) -> Rows:
    """If this run of one exact text is a password, its rows and those of its variants."""
    first, last = run[0], run[-1] + 1
    seconds = (comments.times[first:last] - comments.times[first]).astype(np.intp)
    if seconds[-1] < SHORTEST_REPEATED:
        return _NONE
    rate = smoothed(np.bincount(seconds[run - first]), SMOOTHING)
    high = rate > rate.max() / 2
    at_height = high[seconds]
    exact = np.count_nonzero(at_height[run - first])
    if high.sum() < SHORTEST_REPEATED or exact < LEAST_SHARE / 3 * at_height.sum():
        return _NONE
    cheer = is_cheer(comments.texts[first], folded[first])
    # Most runs are brief cheers, and are told before the slow search for variants.
    once_each = len(run) < 1.3 * _distinct(senders[run])
    if high.sum() < (SHORTEST_UNREPEATED if once_each else SHORTEST_CHEER if cheer else 0):
        return _NONE
    meanwhile = folded[first:last]
    alike = spellings(folded[first], set(meanwhile))
    entering = np.array([text in alike for text in meanwhile])
    entries = np.count_nonzero(entering & at_height)
    entrants = _distinct(senders[first:last][entering])
    if entries < LEAST_SHARE * at_height.sum() or entrants < LEAST_SENDERS:
        return _NONE
    repeated = entering.sum() >= REPEATS * entrants
    if cheer:
        # A cheering crowd holds a key down, so that few of its comments are exactly alike.
        long = high.sum() >= (SHORTEST_CHEER if repeated else 1.5 * SHORTEST_UNREPEATED)
        is_password = long and exact > 0.6 * entries
    else:
        is_password = repeated or (
            high.sum() >= SHORTEST_UNREPEATED and not is_greeting(folded[first])
        )
    return first + np.flatnonzero(entering) if is_password else _NONE


def _distinct(senders: Rows) -> int:
    return len(set(senders.tolist()))


def is_typed(entries: Rows, texts: Rows, senders: Rows) -> bool:
    """Whether a lottery's entries were typed. A button sends one exact text, once a viewer."""
    exact = np.unique(texts[entries], return_counts=True)[1].max()
    entrants = _distinct(senders[entries])
    return bool(exact < 0.98 * len(entries) or len(entries) >= REPEATS * entrants)
