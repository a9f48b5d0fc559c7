"""Telling what is no reaction to the video: lotteries, floods, bots and notices."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments import Comments
from gaoneng.numerics import changes, quantile, stable_order
from gaoneng.text.passwords import is_typed, password_entries
from gaoneng.text.repeats import Rows, is_cheer, judge_run
from gaoneng.text.senders import FAST_COPIES, FAST_SECONDS, variety
from gaoneng.text.stopwords import STOP_WORDS

Times = NDArray[np.float64]
Mask = NDArray[np.bool_]

FASTER_THAN_SPEECH = 2  # comments a second
RUN_COPIES = 40
RUN_GAP_SECONDS = 15
LISTED_COPIES = 20

# A notice stops here, where a person's sentence would go on: "he just followed her".
_END = r"(?=[!.,]|[^\w\n]*(?:\n|\Z)| (?:the (?:channel|stream)|for \d|with |at tier))"
_RAID = re.compile(r" raiders from \w+ have joined")
_COMMAND = re.compile(r"\n![a-z]{2}")
_BEGINNINGS = "!欢感谢"  # of the patterns that need no space
_NOTICES = [
    # Each starts with a literal, which the regex engine can skip to.
    re.compile(pattern)
    for pattern in (
        r" subscribed (?:at tier|with prime|with twitch prime|for \d+ months)",
        r" gifted (?:a|\d+ months of) tier \d",
        r" is (?:gifting \d+ tier \d|(?:continuing|paying forward) the gift)",
        r" converted from a prime sub",
        r" watched \d+ consecutive streams",
        rf" just (?:(?:re)?subscribed|followed){_END}",
        rf" is now following{_END}",
        r" was gifted a membership",
        r"\nthank(?:s| you) for (?:following|the follow) @?\w+[^\w\n]*(?=\n|\Z)",
        rf" (?:(?:关注了|进入|分享了)直播间|关注了主播|加入了?粉丝团){_END}",
        rf" 开通了(?:舰长|提督|总督){_END}",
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
    """lottery, flood or notices; or one of those in `timeline/distractions.py`."""
    comments: int
    example: str


class Spam(NamedTuple):
    """The masks have an item for each comment."""

    ignored: Mask
    notices: Mask
    """What no person typed."""
    raids: Mask
    """The notices that announce a raid."""
    passwords: Mask
    """The lottery entries that were typed, and not sent by a button."""
    discounts: list[Discount]


def find_spam(comments: Comments, folded: Sequence[str], texts: Rows, senders: Rows) -> Spam:
    """Which comments to ignore, and why. `texts` and `senders` are `numbered`."""
    raids, notices, commands = _automatic(folded, texts)
    notices |= comments.automatic | raids
    floods = _floods(comments, senders) & ~notices & ~commands
    kinds = defaultdict(lambda: np.zeros(len(comments), bool), flood=floods)
    kinds["notices"] = notices | commands
    passwords, typed = set(), np.zeros(len(comments), bool)
    for run in _repeated_runs(comments.times, folded, texts, ~floods & ~notices):
        if len(entries := password_entries(run, comments, folded, senders)):
            kinds["lottery"][entries] = True
            if is_typed(entries, texts, senders):
                typed[entries] = True
                passwords.add(int(texts[run[0]]))
        elif reason := judge_run(run, comments, folded):
            kinds[reason][run] = True
    lottery = kinds["lottery"]
    # An entry is listed once, though its sender floods or it begins with an exclamation mark.
    for reason in ("flood", "notices", "greetings"):
        kinds[reason] &= ~lottery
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
    ignored = np.logical_or.reduce(list(kinds.values()))
    # Hopefuls go on typing a password between draws.
    for row in passwords:
        ignored |= (texts == row) & (not is_cheer(comments.texts[row], folded[row]))
    return Spam(ignored, notices, raids, typed, sorted(discounts))


def _runs(rows: Rows, times: Times, gap: float, least: int) -> list[Rows]:
    """Groups of at least `least` rows with no pause longer than `gap` seconds."""
    edges = np.concatenate([[0], np.flatnonzero(np.diff(times[rows]) > gap) + 1, [len(rows)]])
    return [rows[edges[at] : edges[at + 1]] for at in np.flatnonzero(np.diff(edges) >= least)]


def _automatic(folded: Sequence[str], texts: Rows) -> list[Mask]:
    """Which comments announce a raid, which are other notices, and which command a bot."""
    is_first = texts == np.arange(len(texts))
    # A notice has a space after a name, or a fixed beginning. Most Chinese comments have neither.
    rows = [
        row
        for row in np.flatnonzero(is_first).tolist()
        if " " in (text := folded[row]) or text[:1] in _BEGINNINGS
    ]
    lines = "\n" + "\n".join([folded[row] for row in rows])
    masks = []
    for patterns in ([_RAID], _NOTICES, [_COMMAND]):
        found = np.zeros(len(texts), bool)
        found[rows] = _matching(lines, len(rows), patterns)
        masks.append(found[texts])
    return masks


def _matching(lines: str, count: int, patterns: Sequence[re.Pattern[str]]) -> Mask:
    """Which of the `count` lines match, other than where the subject is a pronoun and no name."""
    places = sorted(match.start() for pattern in patterns for match in pattern.finditer(lines))
    found = np.zeros(count, bool)
    row, counted = -1, 0
    for place in places:
        row += lines.count("\n", counted, place + 1)
        counted = place + 1
        subject = lines[lines.rfind("\n", 0, counted) + 1 : place].rpartition(" ")[2]
        found[row] |= subject not in STOP_WORDS
    return found


def _floods(comments: Comments, senders: Rows) -> Mask:
    """Long runs by one sender. A short burst is left to the methods, which may weigh it down."""
    times, order = comments.times, stable_order(senders)
    # Each sender's times are moved far from the others', so that one pass serves them all.
    when, reach = times[order] + senders[order] * 1e6, FAST_COPIES - 1
    firsts = np.flatnonzero(when[reach:] - when[:-reach] <= FAST_SECONDS)
    fast = np.zeros(len(times), bool)
    for offset in range(FAST_COPIES):
        fast[firsts + offset] = True
    found = np.zeros(len(times), bool)
    for run in _runs(np.flatnonzero(fast), when, FAST_SECONDS, RUN_COPIES):
        # Typed subtitles are as long a run, but each line is new and they come at speaking pace.
        rushed = len(run) > FASTER_THAN_SPEECH * (when[run[-1]] - when[run[0]])
        found[order[run]] = rushed or variety(order[run], comments) < 0.4
    return found


def _repeated_runs(
    times: Times, folded: Sequence[str], texts: Rows, considered: Mask
) -> Iterator[Rows]:
    """Runs in which one exact text comes far faster than it does in the rest of the video."""
    rows = np.flatnonzero(considered & (np.bincount(texts)[texts] >= RUN_COPIES))
    if not len(rows):
        return
    rows = rows[stable_order(texts[rows])]
    minutes = np.cumsum(changes(times // 60)) - 1  # silent minutes are not numbered
    for copies in np.split(rows, np.flatnonzero(np.diff(texts[rows])) + 1):
        if len(copies) < RUN_COPIES or not folded[int(copies[0])].strip():
            continue
        usual = quantile(np.bincount(minutes[copies], minlength=minutes[-1] + 1), 0.25) / 60
        gap = min(RUN_GAP_SECONDS, 0.5 / usual) if usual else RUN_GAP_SECONDS
        # The floor of 2 s keeps a lottery whole when it fills the video and so is what is usual.
        yield from _runs(copies, times, max(gap, 2.0), RUN_COPIES)
