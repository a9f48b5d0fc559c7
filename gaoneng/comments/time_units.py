"""Units of time, as a column's heading or --time-unit names them."""

import re
import unicodedata

DAY = 24 * 3600
EXCEL_MINUTES = "mm:ss"
"""A --time-unit: Excel took 12:30 for half past twelve, and saved it as 12:30:00."""
TIME_OF_DAY = "time-of-day"
"""A --time-unit: 20:00:05 is what the wall clock showed."""

# Seconds in a unit, and its names. A name that holds another comes before it.
_UNITS = {
    1e-6: r"[uμ]s|usecs?|micros(?:ec(?:ond)?s?)?|微秒",
    0.001: r"ms|msecs?|millis(?:ec(?:ond)?s?)?|毫秒|ミリ秒",
    0.01: r"cs|centisec(?:ond)?s?|hundredths?|百分之一秒|厘秒",
    0.1: r"ds|decisec(?:ond)?s?|tenths?|十分之一秒",
    1: r"s|secs?|seconds?|秒[数數钟鐘]?",
    60: r"m|mins?|minutes?|分[钟鐘]?[数數]?",
    3600: r"h|hrs?|hours?|小[时時]",
    DAY: r"d|days?|天",
}
UNIT_NAMES = "|".join(_UNITS.values())
_MULTIPLE = r"(?:(?P<times>\d{1,9}(?:\.\d{1,9})?)(?:/(?P<over>[1-9]\d{0,8}(?:\.\d{1,9})?))? ?)?"


def parse_unit(text: str) -> float:
    """Seconds in 'ms', 'tenths', '0.1' or '1/30'. Raises ValueError."""
    typed = re.fullmatch(rf"{_MULTIPLE}(?P<name>{UNIT_NAMES})?", _folded(text).strip())
    if not typed or not typed[0] or not (unit := _unit(typed)):
        raise ValueError(f"{text!r} is not a unit of time")
    return unit


def unit_in_heading(heading: str) -> float | None:
    """'start (min)' → 60, 'offsetMs' → 0.001, 'time (1/10 s)' → 0.1, 'time' → None."""
    words = _folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    if re.search(r"[a-z时時分]:[a-z分秒]|分秒", words):  # a clock's layout, such as (min:sec)
        return None
    words = re.sub(r"(time|stamp|pos|offset|progress)(?=ms|[mu]?sec|milli)", r"\1 ", words)
    named = re.search(
        rf"(?<![a-z\d]){_MULTIPLE}(?P<name>{UNIT_NAMES})(?![a-z\u4e00-\u9fff])", words
    )
    # A lone letter is a unit only after the name: 'm_time' and 's_time' have none.
    if named and not re.match(r"[a-z](?![a-z])", named[0] if not named.start() else ""):
        return _unit(named) or None
    return None


def _unit(named: re.Match[str]) -> float:
    name = named["name"] or "s"
    seconds = next(unit for unit, names in _UNITS.items() if re.fullmatch(names, name))
    return seconds * float(named["times"] or 1) / float(named["over"] or 1)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
