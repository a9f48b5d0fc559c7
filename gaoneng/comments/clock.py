"""Times as people type them."""

import re
import unicodedata

_NUMBER = r"(?:\d{1,18}(?:[.,]\d{1,18})?|\.\d{1,18})"
_CLOCK = re.compile(rf"(?:(?:(\d{{1,9}}):)?(\d{{1,9}}):)?({_NUMBER})")
HOURS = "(?:hours?|hrs?|h|小[时時]|時間|[时時])"
MINUTES = "(?:minutes?|mins?|m|分[钟鐘]?)"
SECONDS = "(?:seconds?|secs?|s|秒)"
_UNITS = re.compile(
    rf"(?:({_NUMBER}) ?{HOURS} ?)?(?:({_NUMBER}) ?{MINUTES} ?)?(?:({_NUMBER}) ?({SECONDS})?)?"
)


def parse_time(text: str) -> float:
    """Seconds in '1:02:03.5', '02:03', '75', '90s' or '1h30m'. Raises ValueError."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if found := _CLOCK.fullmatch(typed):
        hours, minutes, seconds = map(_number, found.groups())
        valid = not (found[1] and minutes >= 60) and not (found[2] and seconds >= 60)
    elif typed and (found := _UNITS.fullmatch(typed)):
        hours, minutes, seconds = map(_number, found.groups()[:3])
        valid = not found[3] or bool(found[2] or found[4])  # '1h30' may not mean 30 seconds
    else:
        valid = False
    # '1,234' is a thousand to some and a fraction to others.
    if not valid or re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
        raise ValueError(f"{text!r} is not a time such as 1:02:03, 02:03, 75 or 5m")
    return round(hours * 3600 + minutes * 60 + seconds, 6)


def _number(digits: str | None) -> float:
    return float(digits.replace(",", ".")) if digits else 0.0
