"""What a column's times mean where nothing states their unit, judged once all have been read.

The evidence is the video's length, if it is known, and how long and how busy the video would be
in each unit. Any reading but the usual one gets a note, and what stays unclear is refused.
"""

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.collector import Collector
from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.tabular import bursts
from gaoneng.comments.time_units import DAY, EXCEL_MINUTES, TIME_OF_DAY
from gaoneng.errors import GaonengError

Times = NDArray[np.float64]

HOUR = 3600
TELLING_TIMES = 20
"""Fewer comments than this may lie anywhere in a video."""
SPARSEST = {4 * HOUR: np.inf, 12 * HOUR: 60, MAX_SECONDS: 15}
"""For a video up to each length, the most seconds between comments that need no second look."""
DESERTED = 200
"""Seconds between comments, on average, that nobody would save most of a day of."""
BUSIEST = 300
"""Comments a second, on average."""
SHORTEST = 12
"""Seconds in a video that has many comments."""
BURST_SAMPLE = 20_000
EXCEL_1970 = 25569
"""Excel counts days from 1900."""
WORDS = {
    1e-6: "microseconds",
    0.001: "milliseconds",
    0.01: "hundredths of a second",
    0.1: "tenths of a second",
    1: "seconds",
    60: "minutes",
}


class _Numbers:
    """A column's size and extent, without its few strays."""

    def __init__(self, values: Times) -> None:
        self.count = len(values)
        strays = max(self.count // 50, min(3, self.count // 4))
        ends = [strays, self.count - 1 - strays]
        self.first, self.last = np.partition(values, ends)[ends].tolist()
        self.gap = (self.last - self.first) / max(self.count - 2 * strays - 1, 1)
        self._sample = values[:: self.count // 1000 + 1]
        self.whole = self.are_multiples(1)
        self.many = self.count >= TELLING_TIMES

    def are_multiples(self, step: float) -> bool:
        steps = self._sample / step
        return bool(np.mean(np.abs(steps - steps.round()) < 0.01) > 0.9)

    @property
    def are_sixtieths(self) -> bool:
        """Whether they have the endless fractions of seconds that were divided by 60."""
        return not self.whole and not self.are_multiples(1e-5) and self.are_multiples(0.001 / 60)

    def is_usual_video(self, unit: float) -> bool:
        sparsest = next((gap for most, gap in SPARSEST.items() if self.last * unit <= most), -1)
        too_short = self.count > 1.5 * TELLING_TIMES and 0 < self.last * unit < SHORTEST
        return self.gap * unit <= sparsest and not too_short


def settle_numbers(found: Collector, column: str, usual: float | None = None) -> None:
    """Turn plain numbers into seconds. `usual` is the unit of whole numbers in such files."""
    if not len(values := found.times):
        return
    numbers = _Numbers(values)
    if found.source.reading.time_unit:
        found.retime(values * (found.source.reading.unit or DAY))
        if not found.source.reading.unit:
            settle_clock_times(found, column, None)
    elif _are_excel_dates(numbers):
        found.retime((values - EXCEL_1970) * DAY)
        found.wall_clock = True
    elif _are_day_fractions(numbers, found.source.length):
        found.note(f"has fractions of a day in {column}, as Excel keeps times; read as such.")
        found.retime((values * DAY).round(3))
        settle_clock_times(found, column, None)
    elif (unit := _unit(numbers, found, column, usual)) != 1:
        found.retime(values * unit)


def _unit(numbers: _Numbers, found: Collector, column: str, usual: float | None) -> float:
    length = found.source.length
    if usual and usual != 1 and numbers.whole:
        # A crawler may have turned them into seconds, and kept the heading.
        if length and numbers.many and _unit_by_length(numbers, length) == 1:
            return 1
        if numbers.last * usual > SHORTEST or not numbers.many:
            return usual
    if length and length / 5 <= numbers.last <= 1.5 * length + 60:
        return 1
    unit = _unit_by_length(numbers, length) if length else None
    if unit is None:
        unit = _unit_by_plausibility(numbers)
        if usual == 1 and numbers.last <= 12 * HOUR:
            unit = unit or 1
        elif unit is None:
            raise _unclear(found, column, numbers, "as seconds they would be unlikely")
        elif oddity := _odd_bursts(numbers, unit, found):
            raise _unclear(found, column, numbers, f"as {WORDS[unit]}, {oddity}")
    # Sparse whole seconds look just like tenths, and a crowded minute like an hour in minutes.
    doubtful = numbers.gap > 2 if numbers.whole else numbers.gap < 1 and numbers.last < 240
    doubtful = doubtful and (numbers.many or numbers.last > HOUR) and not usual
    if unit != 1 or (doubtful and not bursts.fit_seconds(*_sample(found))):
        minutes = numbers.last * unit / 60
        found.note(
            f"names no unit in {column}; read as {WORDS[unit]}, its comments run for about "
            f"{minutes:.{int(minutes < 10)}f} minutes. If that is wrong, give --time-unit."
        )
    return unit


def _odd_bursts(numbers: _Numbers, unit: float, found: Collector) -> str:
    """What speaks against a unit in which the video's length and pace are likely enough."""
    values, texts = _sample(found)
    times = values * unit
    if (numbers.whole or unit != 1) and bursts.are_too_slow(times, texts):
        return "its bursts of comments would last for minutes"
    could_be_longer = unit < 1 or numbers.last * 60 < 12 * HOUR
    if could_be_longer and bursts.are_too_quick(times, texts):
        return "its bursts of comments would be over in a second"
    return ""


def _sample(found: Collector) -> tuple[Times, list[str]]:
    return found.times[:BURST_SAMPLE], found.first_texts(BURST_SAMPLE)


def _unclear(found: Collector, column: str, numbers: _Numbers, cause: str) -> GaonengError:
    units = "s, min, h or day" if numbers.last < 720 else "s, tenths, hundredths, ms or us"
    return found.source.error(
        f"has times up to {found.times.max():.10g} in {column} and names no unit, and {cause}. "
        f"Give --time-unit: {units}."
    )


def _unit_by_length(numbers: _Numbers, length: float) -> float | None:
    """The one unit in which the comments run to near the video's end."""
    units = [1e-6, 0.001] + [0.01, 0.1] * (numbers.whole and numbers.many) + [1, 60] * numbers.many
    least = 0.5 if numbers.many else 0.01
    return next((u for u in units if least * length <= numbers.last * u <= length * 1.05), None)


def _unit_by_plausibility(numbers: _Numbers) -> float | None:
    may_be_sparse = not numbers.many or (not numbers.whole and numbers.last > HOUR)
    if numbers.is_usual_video(1) or (may_be_sparse and numbers.last <= 12 * HOUR):
        return 1
    if numbers.last > MAX_SECONDS or (numbers.last > 16 * HOUR and numbers.gap > DESERTED):
        for unit in (0.001, 1e-6):
            if numbers.is_usual_video(unit):
                return unit if numbers.gap * unit * BUSIEST > 1 or not numbers.many else None
            if numbers.last * unit <= MAX_SECONDS:
                break
    return None


def _are_excel_dates(numbers: _Numbers) -> bool:
    within_days = 0 < numbers.last - numbers.first < MAX_SECONDS / DAY
    return 40_000 < numbers.first < 60_000 and within_days and not numbers.are_multiples(0.001)


def _are_day_fractions(numbers: _Numbers, length: float | None) -> bool:
    if not 0 < numbers.last < MAX_SECONDS / DAY or numbers.are_multiples(0.001):
        return False
    if numbers.are_sixtieths or (length and length / 2 <= numbers.last * 60 <= length):
        return False
    return numbers.last < 1 or (numbers.many and numbers.are_multiples(1 / DAY))


def settle_clock_times(found: Collector, column: str, of_day: bool | None) -> None:
    """Put right times such as 12:30:00, which may be Excel's MM:SS or the time of day.

    `of_day` is whether they are times of day, or None if the column does not say.
    """
    asked = found.source.reading.time_unit
    if not len(times := found.times) or found.source.reading.unit:
        return
    if asked != TIME_OF_DAY and (mangled := _excel_minutes(times, found, column)).any():
        if not asked:
            found.note(f"has times in {column} that Excel changed from MM:SS; changed back.")
        found.retime(np.where(mangled, times / 60, times))
    elif asked == TIME_OF_DAY or of_day or (of_day is None and _are_of_day(times, found)):
        found.retime(across_midnight(times))
        found.wall_clock = True
    elif of_day is None and times.min() > 2 * HOUR:
        found.note(
            f"starts {times.min() / HOUR:.1f} hours in; if {column} holds times of day, "
            f"give --time-unit {TIME_OF_DAY}."
        )


def _excel_minutes(times: Times, found: Collector, column: str) -> NDArray[np.bool_]:
    """Which times Excel made sixty times too long, by taking MM:SS for hours and minutes."""
    on_the_minute: NDArray[np.bool_] = times % 60 == 0
    told = found.source.reading.time_unit == EXCEL_MINUTES
    length = found.source.length
    # Saved as CSV, times below 24:00 may keep their form while later ones become 25:30:00.
    beyond = times >= DAY
    if not on_the_minute.all():
        if beyond.any() and on_the_minute[beyond].all():
            if told or len(np.unique(times[beyond])) >= 3 or (times[~beyond] < DAY / 60).all():
                return beyond
        elif times[~on_the_minute].min() >= HOUR and len(np.unique(times[on_the_minute])) >= 20:
            raise _excel_unclear(found, column)
        return np.zeros_like(beyond)
    if told or (length and length / 5 <= times.max() / 60 <= length < times.max() / 1.5):
        return on_the_minute
    if len(np.unique(times)) < TELLING_TIMES / 2 or (length and times.max() <= length):
        return np.zeros_like(beyond)
    # They may also be true times, or times of day, that were logged only to the minute.
    if beyond.any() or (times.min() < 2 * HOUR and np.ptp(times) / len(times) >= 15):
        return on_the_minute
    raise _excel_unclear(found, column)


def _excel_unclear(found: Collector, column: str) -> GaonengError:
    return found.source.error(
        f"has times like 12:30:00 in {column}, as Excel saves MM:SS. Use the file from before "
        f"Excel, or give --time-unit {EXCEL_MINUTES}, or s if they are hours and minutes."
    )


def _are_of_day(times: Times, found: Collector) -> bool:
    if times.max() >= DAY or times.min() < 0:
        return False
    ordered = np.sort(times)
    crosses_midnight = ordered[0] + DAY - ordered[-1] < HOUR and (
        np.diff(ordered).max() > DAY / 4 or np.sum(np.diff(times) < -60) == 1
    )
    if length := found.source.length:
        return bool(ordered[0] > length or (crosses_midnight and ordered[-1] > length))
    return bool(crosses_midnight or ordered[0] >= 6 * HOUR)


def across_midnight(times: Times) -> Times:
    """Times of day in the file's order, running on past midnight: 23:59, 0:01 → 23:59, 24:01."""
    return times if (np.diff(times) > -60).all() else np.unwrap(times, period=DAY)
