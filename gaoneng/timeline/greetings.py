"""The crowds with which a video opens and a stream signs off, whatever their wording."""

import numpy as np

from gaoneng.numerics import quantile
from gaoneng.text.phrase_flags import FEELING, flag_of
from gaoneng.timeline.crowds import comments_in, crowds, share_in
from gaoneng.timeline.presence import mask_of
from gaoneng.timeline.spans import Span
from gaoneng.timeline.video import Video

SMOOTHING = 20  # seconds
CROWDED = 1.5  # times the usual rate
LEAST_CROWD = 10  # comments
# Each is a number of seconds, or a share of the video if that is less.
CROWD_BEGINS_BY = 180, 0.015
LONGEST = 600, 0.1
# Shares of an opening crowd's comments. Chat in mid-stream has about 0.01 of greetings.
LEAST_GREETINGS = 0.05
MOST_FEELING = {"film": 0.4, "live": 0.17}  # for a crowd that greets in words of its own

GOODBYE_SHARE, LEAST_GOODBYES = 0.2, 4
ENDING = 600  # seconds before the audience goes, in which a few goodbyes are enough
LAST_WORDS = 120  # seconds; less than this after a sign-off belongs to it
_HELLO, _GOODBYE, _APPLAUSE = (
    flag_of("greeting", "arrival"),
    flag_of("goodbye"),
    flag_of("applause"),
)


def opening(video: Video, live: bool) -> Span | None:
    """From the start until the first crowd has gone. None if there is none, or it is a reaction."""
    times, present = video.audience.times, video.audience.present
    for each in video.audience.discounts:
        # A crowd that all greet in the same words is spam, and no longer in the audience.
        if each.reason == "greetings" and each.start < present[0].start + CROWD_BEGINS_BY[0]:
            return Span(present[0].start, each.end)
    first = int(times[np.searchsorted(times, present[0].start)])
    counts = video.each_second(video.audience.weights)[first:][
        mask_of(present, video.seconds)[first:]
    ]
    running = np.cumsum(np.append(0, counts))
    ahead = running[SMOOTHING:] - running[:-SMOOTHING]
    if not len(ahead):
        return None
    begins_by, longest = (
        int(min(s, share * len(ahead))) for s, share in (CROWD_BEGINS_BY, LONGEST)
    )
    usual = max(quantile(ahead), 1)
    # The square root allows for chance.
    crowded = np.flatnonzero(ahead[: begins_by + 1] > CROWDED * usual + 2 * usual**0.5)
    if not len(crowded):
        return None
    calm = np.flatnonzero(ahead[crowded[-1] : longest] <= CROWDED * usual)
    span = Span(present[0].start, first + (int(crowded[-1] + calm[0]) if len(calm) else longest))
    if comments_in(video, span) < LEAST_CROWD:
        return None
    # A recording that starts in mid-stream may have a real moment in its first minutes.
    most_feeling = MOST_FEELING["live" if live else "film"]
    reacting = crowded[0] > 0 or share_in(video, span, FEELING) > most_feeling
    return None if reacting and share_in(video, span, _HELLO) < LEAST_GREETINGS else span


def is_arriving(video: Video) -> bool:
    """Whether people say hello in the first minutes, in a crowd or not."""
    start = video.audience.present[0].start
    return share_in(video, Span(start, start + CROWD_BEGINS_BY[0]), _HELLO) >= LEAST_GREETINGS


def sign_offs(video: Video, live: bool) -> list[Span]:
    """Where the audience says goodbye. 88888 is that only if it is worded too, or they leave."""
    present = video.audience.present
    usual = len(video.audience.times) / sum(span.length for span in present)
    found = []
    for crowd in crowds(video, _GOODBYE | _APPLAUSE, GOODBYE_SHARE, LEAST_GOODBYES):
        end = next((span.end for span in present if span.end > crowd.end), video.seconds)
        worded = share_in(video, crowd, _GOODBYE)
        after = Span(crowd.end + 30, crowd.end + 300)
        deserted = comments_in(video, after) < 0.25 * usual * after.length
        if end - crowd.end < LAST_WORDS or (deserted and end - crowd.end < ENDING):
            found.append(Span(crowd.start, end))
        elif worded > (0.08 if end - crowd.end < ENDING else 0.3):
            found.append(crowd)
    # A room may have a goodbye of its own: a last crowd that shows no feeling.
    last = Span(present[-1].end - 45, present[-1].end)
    crowded = comments_in(video, last) > max(CROWDED * usual * last.length, LEAST_CROWD)
    if live and crowded and share_in(video, last, FEELING) < 0.15:
        found.append(last)
    return found
