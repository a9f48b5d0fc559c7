"""Numbers as spreadsheets spell them: 1,234.5, 1.234,5 or 1 234,5."""

import re
from collections.abc import Iterable

NUMBER = r"\d{1,3}(?:[.,'’ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)?"
GROUPED_BY_COMMAS = r"[1-9]\d{0,2}(?:,\d{3})+"
GROUPED_BY_DOTS = r"[1-9]\d{0,2}(?:\.\d{3})+"

_SPACERS = re.compile(r"[\s'’]")
_DECIMAL_COMMA = re.compile(
    rf"-?(?:\d+,(?:\d\d?|\d{{4,}})|(?:0|\d{{4,}}|{GROUPED_BY_DOTS}),\d+|{GROUPED_BY_DOTS}\.\d{{3}})"
)
_SWAPPED = str.maketrans(".,", ",.")


def decimal_mark(numbers: Iterable[str]) -> str:
    """The mark that most of them show to be the decimal one; empty if none does, as 1,234."""
    bare = [_SPACERS.sub("", number) for number in numbers]
    commas = sum(bool(_DECIMAL_COMMA.fullmatch(number)) for number in bare)
    dots = sum(bool(_DECIMAL_COMMA.fullmatch(number.translate(_SWAPPED))) for number in bare)
    return "," if commas > dots else "." if dots else ""


def ungrouped(number: str, mark: str) -> str:
    """('1.234,5', ',') → '1234.5'. Whatever is not a number in that spelling stays as it is."""
    if not re.fullmatch(NUMBER, number := number.strip()):
        return number
    bare = _SPACERS.sub("", number)
    mark = decimal_mark([bare]) or mark
    if not mark:
        return bare
    return (bare.translate(_SWAPPED) if mark == "," else bare).replace(",", "")
