"""What the header of a label file says of the lines below it."""

import csv
import re
from typing import NamedTuple

from gaoneng.comments.time_units import unit_in_heading

_START = (
    r"(?:(?:clip|record|source|time|t)[ _]?)?(?:start|begin|from|in(?![a-z]))"
    r"|.*(?:开始|開始|起|入[点點])"
)
_END = (
    r"(?:(?:clip|record|source|time|t)[ _]?)?(?:end|stop|finish|until|(?:to|out)(?![a-z]))"
    r"|.*(?:结束|結束|[终終止]|出[点點])"
)
_DURATION = r"duration|length|(?:dur|len)(?![a-z])|.*(?:[时時长長][长長度]|持[续續])"
_TIME = (
    r"time|(?:when|range|span|position|sec(?:ond)?s?|t\d?)(?![a-z])|.*(?:[时時][间間刻]|位置|秒)"
)
_WORDS = (
    r".*(?:title|name|label|text|note|comment|desc|content|caption|event"
    r"|[标標][题題]|[内內]容|[备備][注註]|[说說]明|描述|名[称稱])"
)
_SCORE = r"score|rating|rank|likes|weight|.*(?:分[数數]|[评評得]分|[热熱]度)"
_COUNTER = r"(?:no|nr|id|index|number|n)(?![a-z])|[序编編][号號]"
_STATED_UNIT = r"(?i)\((\w+)\)|\b(?:in|units?:?) (\w{2,})|[单單]位\W*[为為是]?(\w+)"


class Header(NamedTuple):
    delimiter: str = ""
    """Empty where cells are parted by spaces, or where there is no header."""
    width: int = 0
    start: int | None = None
    """The column of the start. With no `end`, it holds the whole span."""
    end: int | None = None
    title: int | None = None
    units: tuple[float, float] = (1, 1)
    """Seconds in a plain number, for the start and for the end."""
    has_duration: bool = False
    """Whether `end` holds a length."""
    counts_frames: bool = False

    def cells(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))


def read_header(line: str, above: Header) -> Header:
    """The header that a line with no times gives. One that names no column changes nothing."""
    line = re.sub("[，；]", ",", line)
    delimiter = max("\t;,|", key=line.count) if re.search("[\t;,|]", line) else ""
    if delimiter:
        names = Header(delimiter).cells(line)
    else:
        names = re.sub(r"(?i)(?<!time) (?=time\b)| (?=[(\[（])", "_", line).split()

    def columns(pattern: str) -> list[int]:
        return [at for at, name in enumerate(names) if re.match(rf"(?i)\W*(?:{pattern})", name)]

    ends, durations = columns(_END), columns(_DURATION)
    starts = [at for at in columns(_START) if at not in ends] or [
        at for at in columns(_TIME) if at not in ends + durations
    ]
    if not starts and columns(_COUNTER) == [0] and delimiter and len(names) > 1:
        starts = [1]
    if not starts or len(names) < 2 or (not delimiter and starts[0] > 1):
        return _with_stated_unit(line, above)
    start = starts[0]
    described = columns(_WORDS) + columns(_SCORE)
    unnamed = [start + 1] if start + 1 < len(names) and start + 1 not in described else []
    end = next(iter(ends + durations + unnamed), None)
    return Header(
        delimiter,
        len(names),
        start,
        end,
        next((at for at in columns(_WORDS) if at not in (start, end)), None),
        _units(names, start, start if end is None else end, above),
        end in durations and end not in ends,
        bool(re.search("(?i)frames?|[帧幀]", names[start])),
    )


def _units(names: list[str], start: int, end: int, above: Header) -> tuple[float, float]:
    """'start (min),end' gives both in minutes, but 'start,duration (min)' only the duration."""
    first, second = unit_in_heading(names[start]), unit_in_heading(names[end])
    if not re.match(rf"(?i)\W*(?:{_DURATION})", names[end]):
        first = first or second
    return first or above.units[0], second or first or above.units[0]


def _with_stated_unit(line: str, above: Header) -> Header:
    """From a remark such as 'Times in minutes'."""
    for stated in re.finditer(_STATED_UNIT, line):
        name = stated[stated.lastindex or 0]
        if (unit := unit_in_heading(f"time ({name})")) and unit <= 60 and not name[0].isdecimal():
            return above._replace(units=(unit, unit))
    return above
