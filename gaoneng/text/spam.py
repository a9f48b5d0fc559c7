"""Telling what is no reaction to the video: lotteries, floods, bots and notices.

A lottery is known by its shape, not its words. It is the same byte for byte, and starts and
stops abruptly, whereas a quoted line or an emote swells, varies and dies away.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import Comments
from gaoneng.numerics import quantile
from gaoneng.text.meanings import comment_meanings, flag_of
from gaoneng.text.tokens import Tokens

Rows = NDArray[np.intp]
Times = NDArray[np.float64]

FLOOD_COPIES, FLOOD_SECONDS = 12, 30  # more than anyone types in answer to a scene
RUN_COPIES = 40
RUN_GAP_SECONDS = 15
RUN_SHARE, SMALL_RUN_SHARE = 0.2, 0.4  # of all comments meanwhile; a thinner run makes no peak
LOTTERY_SECONDS = 45
LONGEST_CHEER, LONGEST_CHANT = 150, 240  # seconds
CROWD = 100  # copies
SHORTEST_FLOOD_SECONDS = 10
LISTED_COPIES = 20

_NOTICES = [
    # Each starts with a literal, which the regex engine can skip to.
    re.compile(pattern)
    for pattern in (
        r" subscribed (?:at tier|with prime|with twitch prime|for \d+ months)",
        r" gifted (?:a|\d+ months of) tier \d",
        r" is gifting \d+ tier \d",
        r" is (?:continuing|paying forward) the gift",
        r" converted from a prime sub",
        r" raiders from \w+ have joined",
        r" consecutive streams",
        r" just (?:re)?subscribed",
        r"\n![a-z]{2}",
        r"\n欢迎.{1,30}(?:进入|来到)直播间",
        r"\n(?:感谢|谢谢).{1,30}(?:赠送|投喂|送出)的",
    )
]
_EMOTES = re.compile(  # [doge], :wave:, channelHype or an emoji, once or more
    r"(\[[^]\s]+\]|:[\w-]+:|[a-zA-Z]\w{0,20}[a-z0-9][A-Z]\w{0,20}|[\U0001f300-\U0001faff])"
    r"(?: ?\1)*",
    re.ASCII,
)
_REACTIONS = flag_of("laughter", "awe", "tears", "shock")


class Discount(NamedTuple):
    """A stretch in which comments were not counted as reactions."""

    start: float
    end: float
    reason: str
    """lottery, flood, notices or greetings."""
    comments: int
    example: str


def numbered(values: Sequence[str]) -> Rows:
    """Each value as the row where it first stands."""
    first: dict[str, int] = {}
    return np.fromiter(map(first.setdefault, values, count()), np.intp, len(values))


def sender_numbers(comments: Comments) -> Rows:
    """A number for each sender. Comments from nobody in particular get one each."""
    numbers = numbered(comments.senders)
    nobody = np.zeros(len(numbers), bool)
    if "" in comments.senders:
        nobody |= numbers == comments.senders.index("")
    if len(numbers):
        # One name on most comments from start to finish is an exporter's placeholder.
        busiest = numbers == np.bincount(numbers).argmax()
        minutes = comments.times // 60
        present = np.count_nonzero(np.diff(minutes[busiest])) + 1
        if busiest.mean() > 0.5 and present > 0.8 * (np.count_nonzero(np.diff(minutes)) + 1):
            nobody |= busiest
    return np.where(nobody, np.arange(len(numbers)), numbers)


def find_spam(
    comments: Comments, folded: Sequence[str], texts: Rows, senders: Rows
) -> tuple[NDArray[np.bool_], list[Discount]]:
    """Which comments to ignore, and the stretches where many were. `texts` are `numbered`."""
    notices = comments.automatic | _notices(folded)
    floods = _floods(comments.times, senders) & ~notices
    lotteries = np.zeros(len(comments), bool)
    for reason, rows in _identical_runs(comments, folded, texts, ~floods & ~notices):
        (lotteries if reason == "lottery" else floods)[rows] = True
    kinds = {"lottery": lotteries, "flood": floods, "notices": notices}
    discounts = [
        Discount(
            float(comments.times[run[0]]),
            float(comments.times[run[-1]]),
            reason,
            len(run),
            Counter(comments.texts[row] for row in run.tolist()).most_common(1)[0][0],
        )
        for reason, marked in kinds.items()
        for run in _runs(np.flatnonzero(marked), comments.times, RUN_GAP_SECONDS, LISTED_COPIES)
    ]
    return lotteries | floods | notices, sorted(discounts)


def _runs(rows: Rows, times: Times, gap: float, least: int) -> list[Rows]:
    """Groups of at least `least` rows with no pause longer than `gap` seconds."""
    edges = np.concatenate([[0], np.flatnonzero(np.diff(times[rows]) > gap) + 1, [len(rows)]])
    return [rows[edges[at] : edges[at + 1]] for at in np.flatnonzero(np.diff(edges) >= least)]


def _notices(folded: Sequence[str]) -> NDArray[np.bool_]:
    lines = "\n" + "\n".join(folded)
    places = sorted(match.start() for pattern in _NOTICES for match in pattern.finditer(lines))
    found = np.zeros(len(folded), bool)
    row, counted = -1, 0
    for place in places:
        row += lines.count("\n", counted, place + 1)
        counted = place + 1
        found[row] = True
    return found


def _floods(times: Times, senders: Rows) -> NDArray[np.bool_]:
    """Long runs by one sender. A short burst is left to the methods, which may weigh it down."""
    order = np.argsort(senders, kind="stable")
    # Far apart for different senders, so that one pass serves them all.
    when, reach = times[order] + senders[order] * 1e6, FLOOD_COPIES - 1
    firsts = np.flatnonzero(when[reach:] - when[:-reach] <= FLOOD_SECONDS)
    fast = np.zeros(len(times), bool)
    for offset in range(FLOOD_COPIES):
        fast[firsts + offset] = True
    found = np.zeros(len(times), bool)
    for run in _runs(np.flatnonzero(fast), when, FLOOD_SECONDS, RUN_COPIES):
        found[order[run]] = True
    return found


def _identical_runs(
    comments: Comments, folded: Sequence[str], texts: Rows, considered: NDArray[np.bool_]
) -> Iterator[tuple[str, Rows]]:
    """Runs of one exact text that are shaped like a machine's work, each with its reason."""
    times = comments.times
    rows = np.flatnonzero(considered & (np.bincount(texts)[texts] >= RUN_COPIES))
    rows = rows[np.argsort(texts[rows], kind="stable")]
    for copies in np.split(rows, np.flatnonzero(np.diff(texts[rows])) + 1):
        if len(copies) < RUN_COPIES or not folded[copies[0]].strip():
            continue
        for run in _bursts(copies, times):
            if reason := _judge(run, comments, folded):
                yield reason, run


def _bursts(copies: Rows, times: Times) -> list[Rows]:
    """Runs in which a text comes far faster than it does in the rest of the video."""
    minutes = np.bincount(
        (times[copies].clip(0) // 60).astype(int), minlength=max(int(times[-1] // 60), 0)
    )
    usual_a_second = quantile(minutes, 0.25) / 60
    gap = min(RUN_GAP_SECONDS, 0.5 / usual_a_second) if usual_a_second else RUN_GAP_SECONDS
    # A lottery that fills a short video is all that is usual there.
    return _runs(copies, times, max(gap, 2.0), RUN_COPIES)


def _judge(run: Rows, comments: Comments, folded: Sequence[str]) -> str | None:
    when, text = comments.times[run], comments.texts[run[0]].strip()
    # Stray copies just before and after must not blunt the edges.
    start, end = quantile(when, 0.02), quantile(when, 0.98)
    seconds = end - start
    least_share = RUN_SHARE if len(run) >= CROWD else SMALL_RUN_SHARE
    if seconds < SHORTEST_FLOOD_SECONDS or len(run) < least_share * (run[-1] - run[0]):
        return None
    reason = "flood" if seconds < LOTTERY_SECONDS else "lottery"
    # With no senders to tell by, a flood shows in its clockwork or in its length.
    pauses, anonymous = np.diff(when), not comments.senders[run[0]]
    if anonymous and pauses.std() < 0.5 * pauses.mean():
        return reason
    shape = _shape(np.histogram(when, 6, (start, end))[0])
    if _is_emote(text):
        suspect = shape == "level" and seconds > LONGEST_CHEER
    elif reason == "flood":
        suspect = shape == "level" and anonymous and len(text) > 5
    elif seconds > LONGEST_CHEER:
        suspect = bool(shape) or (seconds > LONGEST_CHANT and len(run) >= 2 * CROWD)
    else:
        suspect = shape == "level" or (shape == "cut off" and len(run) >= CROWD)
    if not suspect:
        return None
    # A decline is also how a chant ends, so there a few variants are enough.
    tolerated = 0.05 if shape == "cut off" else 0.15
    return reason if _variant_share(run, folded) <= tolerated else None


def _shape(sixths: Rows) -> str:
    """'level'; 'cut off' if it opens at its height and is still going when it stops; else ''."""
    shares, chance = sixths / sixths.mean(), 2 / np.sqrt(sixths.mean())
    if min(shares[0], shares[-1]) > 0.55 and np.ptp(shares) < 0.4 + 2 * chance:
        return "level"
    declines = np.all(shares[1:] < np.minimum.accumulate(shares)[:-1] + 0.15 + chance)
    return "cut off" if declines and shares[-1] > 0.27 else ""


def _is_emote(text: str) -> bool:
    """Whether a crowd could repeat it for a good while and all type it alike."""
    tokens = Tokens.of([text.lower()])
    stock = tokens.lengths[0] == 1 and comment_meanings(tokens)[0] & _REACTIONS
    return bool(_EMOTES.fullmatch(text) or (stock and not text.isdigit()))


def _variant_share(run: Rows, folded: Sequence[str]) -> float:
    """How many typed much the same in their own way meanwhile, for each exact copy."""
    text = folded[run[0]]
    letters = set(text) - {" "}
    variants = [
        copies
        for other, copies in Counter(folded[run[0] : run[-1] + 1]).items()
        if other != text
        and len(letters & set(other)) >= 0.6 * max(len(letters), len(set(other)) / 2)
    ]
    # Two lotteries with alike slogans are not each other's variants.
    return sum(min(copies / len(run), 0.1) for copies in variants)
