"""Times of day as times in the video: they count from the stated start, or the first comment."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.source import Source
from gaoneng.comments.tabular import cells
from gaoneng.comments.time_units import DAY

EARLIEST = -600
"""Seconds from a stated start to the first comment, which may be from a backlog."""
LATEST = 3 * 3600
LATEST_BY_NAME = 1800
"""Less, since a name's time zone has to be guessed."""
HEADER = 4096

_STATED = re.compile(
    r"""(?:(?P<own>record|video)\w{0,4}|live|stream|\b)[_ ]?(?:start|begin)(?:ed)?"""
    r"""(?:[_ ]?(?:time|at|ts|timestamp|ms)| logging at)?["']?\s*[:=> ]\s*["']?"""
    r"(?P<when>1\d{9,15}(?:\.\d+)?|\d{4}-\d\d-\d\d[T ][\d:.]{8,}(?:Z|[+-][\d:]{4,5})?)",
    re.IGNORECASE,
)
_IN_A_NAME = re.compile(r"(20\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)")


def start_of(times: NDArray[np.float64], source: Source) -> tuple[float, bool]:
    """The moment of the video's second zero, and whether the file states it.

    `times` are sorted: Unix times, or seconds from midnight where the file has no dates.
    """
    days = (times[len(times) * 9 // 10] - times[len(times) // 10]) / DAY
    if days * DAY > MAX_SECONDS:
        raise source.error(
            f"has dates over {days:,.0f} days, which say when each comment was sent and not where "
            "in the video. Give --time-column the time in the video, or split a log by stream."
        )
    if len(times) >= 20 and times[-1] > times[0] and not (times % 60).any():
        raise source.error(
            "has times only to the minute, as Excel saves dates. Use the file from before Excel."
        )
    first = float(times[np.searchsorted(times, times[len(times) // 2] - MAX_SECONDS)])
    for start, latest in _stated_starts(source):
        wait = first - start
        if not is_dated(first):
            wait = (wait - EARLIEST) % DAY + EARLIEST
        if EARLIEST <= wait <= latest:
            return first - wait, True
    return first, False


def is_dated(moment: float) -> bool:
    return moment >= cells.UNIX_TIMES


def _stated_starts(source: Source) -> Iterator[tuple[float, float]]:
    """Each start that the file or its name gives, and the longest wait for a first comment."""
    # bili-shadowreplay names a recording's folder by the Unix milliseconds of its start.
    if re.fullmatch(r"1\d{12}", folder := source.path.absolute().parent.name):
        yield int(folder) / 1000, MAX_SECONDS
    # A recording's own start comes before the broadcast's.
    ends = f"{source.head[:HEADER]}\n{source.tail}"
    for stated in sorted(_STATED.finditer(ends), key=lambda each: not each["own"]):
        if cells.is_moment(stated["when"]):
            yield cells.Dates()(stated["when"]), DAY + EARLIEST if "log" in stated[0] else LATEST
    if (name := _IN_A_NAME.search(source.path.name)) and cells.is_moment(
        written := "{}-{}-{} {}:{}:{}".format(*name.groups())
    ):
        moment = datetime.fromisoformat(written)
        # As the file's own dates are read, as on this machine, and as in China.
        for zone in (timezone(timedelta()), None, timezone(timedelta(hours=8))):
            yield moment.replace(tzinfo=zone).timestamp(), LATEST_BY_NAME
