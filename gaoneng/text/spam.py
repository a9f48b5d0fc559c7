"""Telling what is no reaction to the video: lotteries, floods, bots and notices."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import Comments
from gaoneng.numerics import changes, quantile, stable_order
from gaoneng.text.repeats import Rows, judge_run

Times = NDArray[np.float64]

FLOOD_COPIES, FLOOD_SECONDS = 12, 30  # more than anyone types in answer to a scene
RUN_COPIES = 40
RUN_GAP_SECONDS = 15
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
        r" just followed",
        r" is now following",
        r" was gifted a membership",
        r"\nthank(?:s| you) for (?:following|the follow) \S",
        r"\n![a-z]{2}",
        r" (?:关注了|进入|分享了)直播间",
        r" (?:关注了主播|加入了?粉丝团|开通了(?:舰长|提督|总督))",
        r" (?:投喂|赠送了?) ?\S{1,12} ?[x×*] ?\d",
        r"\n欢迎.{1,30}(?:进入|来到)直播间",
        r"\n(?:感谢|谢谢).{1,30}(?:赠送|投喂|送出)的",
    )
]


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
    # Sorting 64-bit hashes takes a third of the time and memory of a large dict.
    hashes = np.fromiter(map(hash, values), np.int64, len(values))
    # Python hashes a string's bytes in memory, which 'ab' and '扡' share.
    hashes ^= np.fromiter(map(len, values), np.int64, len(values))
    order = np.argsort(hashes)
    starts = np.flatnonzero(changes(hashes[order]))
    rows = np.empty_like(order)
    rows[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(order)))
    return rows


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
            # Unless, among others who are named, it says the same few things again and again.
            said = [text[:4] for text in islice(compress(comments.texts, busiest), 1000)]
            if busiest.mean() > 0.95 or len(set(said)) > 0.05 * len(said):
                nobody |= busiest
    return np.where(nobody, np.arange(len(numbers)), numbers)


def find_spam(
    comments: Comments, folded: Sequence[str], texts: Rows, senders: Rows
) -> tuple[NDArray[np.bool_], list[Discount]]:
    """Which comments to ignore, and the stretches where many were. `texts` are `numbered`."""
    notices = comments.automatic | _notices(folded)
    floods = _floods(comments.times, senders) & ~notices
    kinds = defaultdict(lambda: np.zeros(len(comments), bool), flood=floods, notices=notices)
    for reason, rows in _identical_runs(comments, folded, texts, ~floods & ~notices):
        kinds[reason][rows] = True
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
    return np.logical_or.reduce(list(kinds.values())), sorted(discounts)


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
    order = stable_order(senders)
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
    rows = rows[stable_order(texts[rows])]
    for copies in np.split(rows, np.flatnonzero(np.diff(texts[rows])) + 1):
        if len(copies) < RUN_COPIES or not folded[copies[0]].strip():
            continue
        for run in _bursts(copies, times):
            if reason := judge_run(run, comments, folded):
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
