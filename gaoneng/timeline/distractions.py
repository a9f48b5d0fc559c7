"""Stretches in which the audience is busy with something other than the video.

They are as crowded as highlights, but are greetings, goodbyes, the haggling over a lottery, a vote,
mass thanks, a raid, a chant, an argument over credits or a stream that has dropped. No clip is
taken from them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaoneng.text.phrase_flags import FEELING, flag_of
from gaoneng.text.spam import Discount
from gaoneng.text.tokens import is_word
from gaoneng.timeline.crowds import comments_in, crowds, dense_spans, rows_in, share_in
from gaoneng.timeline.greetings import is_arriving, opening, sign_offs
from gaoneng.timeline.spans import Span, merge_spans
from gaoneng.timeline.video import Video


class Rule(NamedTuple):
    """A crowd is `least` comments with these meanings, that are `share` of all at the time."""

    reason: str
    meanings: tuple[str, ...]
    share: float
    least: int
    confirmed_by: str = ""
    """A meaning that some of the crowd's comments must have as well."""


RULES = (
    Rule("greetings", ("greeting",), 0.45, 8),
    Rule("chant", ("chant",), 0.3, 12),
    Rule("credits", ("credits",), 0.15, 6, confirmed_by="dispute"),
    Rule("vote", ("ballot", "digit"), 0.45, 12, confirmed_by="ballot"),
)
LIVE_RULES = (
    Rule("greetings", ("greeting", "arrival"), 0.45, 8),
    Rule("haggling", ("lottery",), 0.2, 6),
    Rule("raid", ("raid",), 0.15, 4),
)
CONFIRMING_SHARE = 0.15
THANKS_SHARE, LEAST_THANKS = 0.35, 8
ENTRY_SHARE, LEAST_ENTRIES = 0.12, 6
RECOVERY_SHARE, LEAST_RECOVERIES = 0.1, 4
COMPLAINT_SHARE, LEAST_COMPLAINTS = 0.015, 2

# All in seconds.
RAID = 15, 75  # before and after its notice
SIGN_OFF_LEAD = 25  # the streamer has begun to wind up before anyone says goodbye
LONGEST_OUTAGE, OUTAGE_LEAD = 150, 20  # viewers type ？ before they name the fault
HAGGLING_STEP, SHORTEST_HAGGLING, LONGEST_HAGGLING = 30, 30, 210

# Pinyin initials, such as xxlb for 谢谢老板.
_THANKS = re.compile(r"xx[a-wyz][a-z]{1,6}")


class Distractions(NamedTuple):
    spans: list[Span]
    """When the comments are distracted, merged."""
    discounts: tuple[Discount, ...]
    mid_stream: bool
    """Whether the recording starts when the stream is already under way."""

    def closed(self, lag: float) -> tuple[Span, ...]:
        """The same in the video's time: from each one's cause, which is `lag` earlier."""
        return tuple(merge_spans(Span(max(start - lag, 0), end) for start, end in self.spans))


def distractions(video: Video, live: bool) -> Distractions:
    first = opening(video, live)
    by_reason: dict[str, list[Span]] = {"greetings": [first]} if first else {}
    for reason, span in _found(video, live):
        inside = Span(max(span.start, 0), min(span.end, video.seconds))
        by_reason.setdefault(reason, []).append(inside)
    discounts = [
        Discount(
            float(span.start),
            float(span.end),
            reason,
            len(texts),
            Counter(texts).most_common(1)[0][0],
        )
        for reason, spans in by_reason.items()
        for span in merge_spans(spans)
        # A lottery's entries are no longer in the audience, and are listed with the spam.
        if reason != "lottery" and (texts := video.audience.texts[rows_in(video, span)])
    ]
    every = merge_spans(span for spans in by_reason.values() for span in spans)
    return Distractions(every, tuple(sorted(discounts)), live and not (first or is_arriving(video)))


def thanks(video: Video) -> NDArray[np.bool_]:
    """Which of the audience's comments thank someone, as for a gift."""
    tokens = video.tokens
    one_word = (tokens.lengths == 1) & is_word(tokens.ids[tokens.breaks[1:] - 1])
    initials = video.audience.which(_THANKS.fullmatch, among=one_word)
    return np.asarray(initials | ((video.phrase_flags & flag_of("thanks")) > 0))


def _found(video: Video, live: bool) -> Iterator[tuple[str, Span]]:
    times = video.audience.times
    for start, end in sign_offs(video, live):
        yield "goodbyes", Span(start - SIGN_OFF_LEAD * live, end)
    for rule in RULES + LIVE_RULES * live:
        for crowd in crowds(video, flag_of(*rule.meanings), rule.share, rule.least):
            confirming = flag_of(rule.confirmed_by or rule.meanings[0])
            if not rule.confirmed_by or share_in(video, crowd, confirming) >= CONFIRMING_SHARE:
                yield rule.reason, crowd
    if live:
        for crowd in dense_spans(times[thanks(video)], times, THANKS_SHARE, LEAST_THANKS):
            yield "thanks", crowd
        yield from (("outage", span) for span in _outages(video))
    for time in video.audience.raids.tolist():
        yield "raid", Span(time - RAID[0], time + RAID[1])
    for each in video.audience.discounts:
        if each.reason == "lottery":
            yield "lottery", Span(each.start, each.end)
    # A typed password has to be announced, and the draw is made on air. A button needs neither.
    if len(entries := video.audience.passwords):
        every = np.sort(np.append(times, entries))
        for lottery in dense_spans(entries, every, ENTRY_SHARE, LEAST_ENTRIES):
            yield "haggling", Span(_calm(video, lottery.start, -HAGGLING_STEP), lottery.start)
            yield "lottery", lottery
            yield "haggling", Span(lottery.end, _calm(video, lottery.end, HAGGLING_STEP))


def _outages(video: Video) -> Iterator[Span]:
    """From complaints that the stream has dropped, to the crowd that says it is back."""
    for back in crowds(video, flag_of("recovery"), RECOVERY_SHARE, LEAST_RECOVERIES):
        rows = rows_in(video, Span(back.start - LONGEST_OUTAGE, back.end))
        times = video.audience.times[rows]
        complaints = times[(video.phrase_flags[rows] & flag_of("outage")) > 0]
        if len(complaints) >= max(LEAST_COMPLAINTS, COMPLAINT_SHARE * len(times)):
            yield Span(min(float(complaints[0]), back.start) - OUTAGE_LEAD, back.end)


def _calm(video: Video, edge: float, step: int) -> float:
    """Going out from a lottery's edge, when the chat is calm again or is reacting to the video."""
    present = sum(span.length for span in video.audience.present)
    usual = len(video.audience.times) / present * abs(step)
    calm, quiet = edge + (SHORTEST_HAGGLING if step > 0 else 0), 0
    for near in np.arange(0, LONGEST_HAGGLING, abs(step)) * np.sign(step) + edge:
        span = Span(*sorted((float(near), float(near) + step)))
        if share_in(video, span, FEELING & ~flag_of("awe")) > 0.3:
            break
        # The crowd pauses while the winners are read out.
        quiet = quiet + 1 if comments_in(video, span) < 1.2 * usual else 0
        if quiet > 1:
            break
        if not quiet:
            calm = float(near) + step
    return calm
