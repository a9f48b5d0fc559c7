"""Runs of one exact text: a lottery or a flood, or a crowd that is quoting or cheering?

A lottery that is entered by a button is the same byte for byte, and starts and stops abruptly. A
quoted line swells, varies and dies away. A cheer may not vary, but it is never level for long.
`passwords.py` deals with lotteries whose entries are typed.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import Comments
from gaoneng.numerics import quantile
from gaoneng.text.phrase_flags import FEELING, Flags, flag_of, token_flags
from gaoneng.text.tokens import Tokens

Rows = NDArray[np.intp]

CROWD = 100  # copies
RUN_SHARE, SMALL_RUN_SHARE = 0.2, 0.4  # of all comments meanwhile; a thinner run makes no peak
# A lottery that few enter is still a whole sentence, sent unchanged for minutes.
SLOGAN, SLOGAN_SHARE, LONGEST_THIN = 8, 0.08, 120  # characters, share, seconds
STORM_SHARE, LEAST_STORM = 0.6, 85  # of all comments meanwhile, and copies
LONGEST_ALIKE_CHEER = 4  # characters
# Seconds.
SHORTEST_STORM, SHORTEST_FLOOD, SHORTEST_LOTTERY = 5, 10, 45
LONGEST_LEVEL = {"cheer": 55, "emote": 80}
LONGEST_EXACT_QUOTE, LONGEST_CHANT = 75, 240
# Variants for each exact copy, by the run's shape. The less it looks like a lottery, the fewer.
TOLERATED = {"level": 0.15, "cut off": 0.05, "": 0.015}

_EMOTES = re.compile(  # [doge], :wave:, channelHype, F or an emoji, once or more
    r"(\[[^]\s]+\]|:[\w-]+:|[a-zA-Z]\w{0,20}[a-z0-9][A-Z]\w{0,20}|[a-zA-Z]"
    r"|[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?)(?: ?\1)*",
    re.ASCII,
)
_FEELINGS = FEELING | flag_of("fondness")


def judge_run(run: Rows, comments: Comments, folded: Sequence[str]) -> str | None:
    """The reason to discount these copies of one text, if they are no reaction."""
    when, text = comments.times[run], comments.texts[run[0]].strip()
    # Stray copies just before and after must not blunt the edges.
    start, end = quantile(when, 0.02), quantile(when, 0.98)
    seconds, crowded = end - start, len(run) >= CROWD
    least_share = RUN_SHARE if crowded else SMALL_RUN_SHARE
    if seconds > LONGEST_THIN and len(text) >= SLOGAN:
        least_share = SLOGAN_SHARE
    if len(run) < least_share * (run[-1] - run[0]):
        return None
    reason = "flood" if seconds < SHORTEST_LOTTERY else "lottery"
    # In a file with no senders, a flood by one sender shows in its regular spacing.
    pauses, anonymous = np.diff(when), not comments.senders[run[0]]
    if seconds >= SHORTEST_FLOOD and anonymous and pauses.std() < 0.5 * pauses.mean():
        return reason
    if SHORTEST_STORM <= seconds < SHORTEST_LOTTERY and _is_storm(run, comments, folded):
        return "lottery"
    if seconds < SHORTEST_FLOOD:
        return None
    meanings = _meanings(folded[run[0]])
    counts = np.histogram(when, 18, (start, end))[0]
    shape, kind = _shape(counts), _kind(text, meanings)
    if seconds > LONGEST_CHANT and crowded and (shape or not kind):
        suspect, shape = True, "level"
    elif kind:
        suspect = shape == "level" and seconds > LONGEST_LEVEL[kind]
    elif reason == "flood":
        suspect = shape == "level" and len(text) > (5 if anonymous else 12)
    elif shape:
        suspect = crowded or shape == "level"
    else:
        swells = max(counts[:2].mean(), counts[-2:].mean()) < 0.75 * counts.max()
        suspect = (
            crowded and not _in_waves(counts) and (seconds > LONGEST_EXACT_QUOTE or not swells)
        )
    if not suspect or _variant_share(run, folded) > TOLERATED[shape]:
        return None
    return "greetings" if is_greeting(folded[run[0]]) else reason


def is_greeting(folded: str) -> bool:
    """Whether at least half of it says hello or goodbye."""
    meanings = _meanings(folded)
    return 2 * int(np.count_nonzero(meanings & flag_of("greeting", "goodbye"))) >= len(meanings)


def is_cheer(text: str, folded: str) -> bool:
    """Whether it is an emote or a stock reaction, which a crowd types alike with no lottery."""
    return bool(_kind(text.strip(), _meanings(folded)))


@lru_cache(256)
def _meanings(folded: str) -> Flags:
    return token_flags(Tokens.of([folded]).ids)[1:-1]


def _is_storm(run: Rows, comments: Comments, folded: Sequence[str]) -> bool:
    """A gift storm: a button sends one sentence, so it is at full rate at once and never varies."""
    when, text = comments.times[run], folded[run[0]]
    if len(run) < max(LEAST_STORM, STORM_SHARE * (run[-1] - run[0])):
        return False
    # The seconds that a quarter of the copies take: at the start, in the middle and at the end.
    first, middle, last = (
        (quantile(when, high) - quantile(when, low)) / (high - low) / 4
        for low, high in ((0.02, 0.27), (0.25, 0.75), (0.73, 0.98))
    )
    kind = _kind(comments.texts[run[0]].strip(), _meanings(text))
    if max(first, last) <= 1.9 * middle:
        # A crowd can type a short cheer alike, but does not hold a key down for the same time.
        typed_alike = kind == "emote" or (kind and len(text) <= LONGEST_ALIKE_CHEER)
        return not typed_alike and _variant_share(run, folded) <= TOLERATED["level"]
    # In a small room it tails off before it is used up.
    return first <= 0.8 * middle and not kind and _variant_share(run, folded) <= 0.03


def _kind(text: str, meanings: Flags) -> str:
    """'emote' if all must type it alike; 'cheer' if it is only a stock reaction; else ''."""
    stock = len(meanings) <= 4 and bool(np.all(meanings & _FEELINGS))
    if _EMOTES.fullmatch(text) or (stock and len(meanings) == 1 and not text.isdigit()):
        return "emote"
    return "cheer" if stock else ""


def _in_waves(counts: Rows) -> bool:
    """Whether it falls away and comes back more than once, as a catchphrase does."""
    high = counts[(counts > counts.mean()) | (counts < counts.mean() / 3)] > counts.mean()
    return bool(np.count_nonzero(high[1:] & ~high[:-1]) + high[0] > 2)


def _shape(counts: Rows) -> str:
    """'level'; 'cut off' if it opens at its height and is still going when it stops; else ''."""
    sixths = counts.reshape(6, -1).sum(1)
    shares, chance = sixths / sixths.mean(), 2 / np.sqrt(sixths.mean())
    steady = counts.std() < 0.2 * counts.mean() + 1.4 * np.sqrt(counts.mean())
    if steady and min(shares[0], shares[-1]) > 0.55 and np.ptp(shares) < 0.4 + 2 * chance:
        return "level"
    declines = np.all(shares[1:] < np.minimum.accumulate(shares)[:-1] + 0.15 + chance)
    return "cut off" if declines and shares[-1] > 0.27 and not _in_waves(counts) else ""


def spellings(text: str, others: Iterable[str]) -> set[str]:
    """Those of `others` that are much the same as `text`: repeated, mistyped or decorated."""
    if text.isascii():
        # Any two English sentences share most of their letters.
        word = text.strip(" !.~") or text
        if len(word) > 3:
            return {other for other in others if word in other}
        return {other for other in others if word in other and not other.strip(word + " !.~")}
    letters = set(text) - {" "}
    return {
        other
        for other in others
        if len(letters & set(other)) >= 0.6 * max(len(letters), len(set(other)) / 2)
    }


def _variant_share(run: Rows, folded: Sequence[str]) -> float:
    """How many typed much the same in their own way meanwhile, for each exact copy."""
    text = folded[run[0]]
    meanwhile = Counter(folded[run[0] : run[-1] + 1])
    variants = [meanwhile[other] for other in spellings(text, meanwhile) - {text}]
    # Two lotteries with alike slogans are not each other's variants.
    return sum(min(copies / len(run), 0.1) for copies in variants)
