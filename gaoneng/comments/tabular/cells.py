"""One cell as a number, a clock time or a date."""

import math
import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache

from gaoneng.comments.clock import parse_time
from gaoneng.comments.digits import NUMBER, ungrouped

UNIX_TIMES = 1e9
"""A number from here on is a moment since 2001, and no time in a video."""
USUAL_FRAME_RATE = 30

_HALF_DAY = r"[ap]\.?m\.?|[上下]午|午[前後]"
_DATE = re.compile(r"\s*(\d{1,4})[-/.年](\d\d?)[-/.月](\d{1,4})日?[,T\s]*(.*)", re.DOTALL)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_WORDED_DATE = re.compile(
    rf"(?i)\s*(?:[a-z]+,? )?(?:(?P<before>\d\d?)[ -])?(?P<month>{_MONTHS})[a-z]*\.?"
    r"(?(before)| (?P<after>\d\d?)),?[ -](?P<year>\d{4}),?(?: at)?"
)


def seconds(cell: str) -> float:
    """A plain number as it stands, or a clock time in seconds. Raises ValueError."""
    try:
        return float(cell)
    except ValueError:
        typed = cell.strip().lstrip("'")
    if re.fullmatch(rf"-?(?:{NUMBER})([eE]-\d+)?", typed):
        digits, _, exponent = typed.lstrip("-").lower().partition("e")
        plain = ungrouped(digits, "").replace(",", ".")
        return float(f"{'-' * typed.startswith('-')}{plain}e{exponent or 0}")
    try:
        return -parse_time(typed[1:]) if typed.startswith(("-", "−")) else parse_time(typed)
    except ValueError:
        return _unusual_clock(typed)


def _unusual_clock(typed: str) -> float:
    if timecode := re.fullmatch(r"(\d+:\d\d:\d\d)[:;](\d\d)", typed):
        return parse_time(timecode[1]) + min(int(timecode[2]) / USUAL_FRAME_RATE, 0.99)
    if days := re.fullmatch(r"(\d) days?,? (\d+:.*)", typed):  # as Python and pandas print them
        return int(days[1]) * 86400 + parse_time(days[2])
    if half := re.search(_HALF_DAY, typed, re.IGNORECASE):
        clock = typed.replace(half[0], "").strip()
        if ":" in clock:
            since_twelve = parse_time(clock + ":00" * (clock.count(":") == 1)) % 43200
            return since_twelve + 43200 * bool(re.search("[pP下後]", half[0]))
    return parse_time(typed.removeprefix("PT"))


def unix_seconds(number: float) -> float:
    """From a Unix time in any unit down to nanoseconds."""
    return next((number / unit for unit in (1e9, 1e6, 1e3) if number >= UNIX_TIMES * unit), number)


class Dates:
    """Reads one column's dates and Unix times as Unix seconds. With no time zone, a date is UTC."""

    def __init__(self) -> None:
        self._first: tuple[float, ...] = ()

    def __call__(self, cell: str) -> float:
        if not (date := _DATE.match(_month_as_number(cell))) or not date[4]:
            return unix_seconds(seconds(cell))
        days = _midnights(date[1], date[2], date[3])
        self._first = self._first or days
        # 1/2/2026 has two readings, but a stream's dates lie close together in only one of them.
        steps = [day - first for day, first in zip(days, self._first, strict=False)]
        midnight = self._known_first() + min((s for s in steps if not math.isnan(s)), key=abs)
        return midnight + _since_midnight(date[4])

    def _known_first(self) -> float:
        return min(day for day in self._first if not math.isnan(day))


def _month_as_number(cell: str) -> str:
    """'Jan 5, 2026 8:00 PM' → '2026-1-5 8:00 PM'."""
    if cell[:4].isdecimal() or not (date := _WORDED_DATE.match(cell)):
        return cell
    month = _MONTHS.split("|").index(date["month"].lower()) + 1
    return f"{date['year']}-{month}-{date['before'] or date['after']} {cell[date.end() :]}"


@lru_cache(maxsize=4096)
def _midnights(first: str, second: str, third: str) -> tuple[float, ...]:
    """The date with its month first and with its day first; NaN for one that does not exist."""
    a, b, c = int(first), int(second), int(third)
    year = c + 2000 * (c < 100)
    midnights = []
    for date in [(a, b, c)] * 2 if len(first) > 2 else [(year, a, b), (year, b, a)]:
        try:
            midnights.append(datetime(*date, tzinfo=UTC).timestamp())
        except ValueError:
            midnights.append(math.nan)
    if all(map(math.isnan, midnights)):
        raise ValueError("no such date")
    return tuple(midnights)


def _since_midnight(typed: str) -> float:
    """Seconds from midnight in UTC to a time such as '20:00:05+08:00' or '8:00 PM'."""
    try:
        moment = datetime.fromisoformat(f"1970-01-01 {typed}")
    except ValueError:
        clock = re.sub(r"\s*(UTC|GMT|Z)$", "", unicodedata.normalize("NFKC", typed).strip())
        if zoned := re.fullmatch(r"(.*\d)\s*(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?", clock):
            ahead = int(zoned[3]) * 3600 + int(zoned[4] or 0) * 60
            return _since_midnight(zoned[1]) - (ahead if zoned[2] == "+" else -ahead)
        return seconds(clock + ":00" * bool(re.fullmatch(r"\d+:\d+", clock)))
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def is_time(cell: str) -> bool:
    return reads(seconds, cell)


def is_number(cell: str) -> bool:
    """Whether it is a time with no unit of its own, unlike '1:30' and '90s'."""
    return bool(re.fullmatch(r"[-−+'’\d\s.,]+([eE][-+]?\d+)?", cell)) and is_time(cell)


def is_moment(cell: str) -> bool:
    """Whether it is a date with a time of day, or a Unix time."""
    try:
        return UNIX_TIMES <= Dates()(cell) < 4 * UNIX_TIMES
    except ValueError, OverflowError:
        return False


def is_when(cell: str) -> bool:
    return is_time(cell) or bool(_DATE.match(_month_as_number(cell)))


def has_half_day(cell: str) -> bool:
    return bool(re.search(_HALF_DAY, cell, re.IGNORECASE))


def reads(reader: Callable[[str], float], cell: str) -> bool:
    try:
        return math.isfinite(reader(cell))
    except ValueError, OverflowError:
        return False


def seconds_or_nan(cell: str) -> float:
    try:
        return number if math.isfinite(number := seconds(cell)) else math.nan
    except ValueError, OverflowError:
        return math.nan
