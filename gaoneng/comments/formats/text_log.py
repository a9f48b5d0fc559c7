"""Chat logged as text, a comment to a line.

[20:00:05] name: text
[0:00:03] <name> text
2026-01-01 20:00:05,250 - INFO - name: text
name [0:00:03]: text
1767268805250:text
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from gaoneng.comments.collector import Collector
from gaoneng.comments.source import Source
from gaoneng.comments.tabular.layout import SAMPLE_ROWS, Layout, batches
from gaoneng.comments.wrong_kind import wrong_kind

MOST_LINES = 0.6

_CLOCK = r"-?\d{1,3}(?::\d\d){1,2}(?:\.\d++|,\d{3}(?=[\] ]))?(?: ?[AaPp][Mm]\b)?"
_WHEN = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}[T ])?{_CLOCK}(?: ?(?:UTC|Z|[+-]\d\d:?\d\d)\b)?"
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|VRB|DBG|INF|WRN|ERR)\b"
_AFTER_TIME = rf"(?:[-|: ]*+(?:\[(?i:{_LEVEL})\]|{_LEVEL})[-|: ]*+)?+(?:[-|:] )?+"
# Each has a `time` and the `rest`, which may begin with a name unless the pattern has a `name`.
_TIME_FIRST = re.compile(
    rf"(?P<open>[\[【(] ?)?(?P<time>(?>{_WHEN})|(?(open)\d++(?:\.\d++)?s?|1\d{{9,12}}(?:\.\d++)?))"
    rf"(?(open) ?[\]】)]:?[^\S\t]*+|(?:[^\S\t]++|\t (?=From )))"
    rf"(?!\|.* \| ){_AFTER_TIME}(?![,;|\t])(?P<rest>.*)"
)
_MILLISECONDS = re.compile(r"(?P<time>\d{4,}+):(?!\d\d[:.]\d)(?P<name>)(?P<rest>.*)")
_SECONDS = re.compile(r"(?P<time>\d{1,6}(?:\.\d++)?) ++(?![,;|])(?P<rest>.*)")
_NAME_FIRST = re.compile(
    rf"(?P<name>[^\[(,\t]{{1,60}}?) ?[\[(](?P<time>{_WHEN})[\])][:：] ?(?P<rest>.*)"
)
_TWITCH_IRC = re.compile(
    r"@(?:[^ ;]*+;)*?tmi-sent-ts=(?P<time>\d++)\S*+ :(?P<name>[^! ]++)\S*+ "
    r"(?:PRIVMSG #\S++ :?(?P<rest>.*))?"
)
_PATTERNS = (_MILLISECONDS, _TIME_FIRST, _SECONDS, _NAME_FIRST, _TWITCH_IRC)

_NAMED = re.compile(
    r"(?:#\w++ |收到[弹彈]幕[:：])?+(?:[\[【][^\]】]{1,20}[\]】] ?(?![:：])|\(.{1,60}?\) (?!:))*+"
    r"(?:<([^<>]{1,60})>\s?|([^:：]{1,60}?)(?: [说說])? ?(?::\s|：|:$))(.*)"
)
_EVENT = re.compile(
    r"(?i)[\[【](?:gift|enter|join|like|follow|system|sc|礼物|禮物|进[入场房]|入场|点赞|关注|系统|上舰)[\]】]"
)
_SECOND_TIME = re.compile(r"[\W到至]*(?:to )?\d+(?::\d\d|\.\d+(?:\s|$))")


def recognises(source: Source) -> bool:
    return _pattern(_first_lines(source)) is not None


def is_surely_chat(source: Source) -> bool:
    """Whether it names senders or has Unix times, which a person's notes do not."""
    lines = _first_lines(source)
    if (pattern := _pattern(lines)) is None or "name" in pattern.groupindex:
        return pattern is not None
    senders = _senders(lines, pattern)
    # Notes such as '5:37 duel: the best bit' are few, and never repeat a name.
    is_logged = lines[0].startswith("[") or len(set(senders)) < len(senders) >= 20
    return bool(senders) and is_logged and not _has_levels(lines)


def record_end(source: Source) -> bytes:
    return b"\n"


def read(source: Source, found: Collector) -> None:
    lines = _first_lines(source)
    pattern = _pattern(lines) or _TIME_FIRST
    has_senders = bool(_senders(lines, pattern))
    if _has_levels(lines) and not has_senders:
        raise wrong_kind(source, "a program's log")
    rows = _rows(source, found, pattern, has_senders)
    sample = list(islice(rows, SAMPLE_ROWS))
    time = "time (ms)" if pattern is _MILLISECONDS else "time"
    layout = Layout([time, "user", "text"], sample, found)
    for batch in batches(chain(sample, rows)):
        found.add(batch, layout.row)
    layout.finish(of_day=source.head.startswith("# Start logging"))


def _rows(
    source: Source, found: Collector, pattern: re.Pattern[str], has_senders: bool
) -> Iterator[list[str]]:
    has_name = "name" in pattern.groupindex
    for block in source.blocks("\n"):
        for line in block.split("\n"):
            if not (timed := pattern.match(line)):
                if _is_content(line):
                    found.skip_damaged()
            elif (rest := timed["rest"]) is None or _EVENT.match(rest):
                continue
            elif not has_senders:
                yield [timed["time"], timed["name"] if has_name else "", rest]
            elif named := _NAMED.match(rest):  # any other line is a notice
                yield [timed["time"], named[1] or named[2], named[3]]


def _first_lines(source: Source) -> list[str]:
    lines = re.split("[\r\n]+", source.head, maxsplit=SAMPLE_ROWS)[:SAMPLE_ROWS]
    return [line[:2000] for line in lines if _is_content(line)]


def _is_content(line: str) -> bool:
    return bool(line.strip(" \t\0\ufeff\x1a")) and not line.startswith(("#", "---"))


def _rests(lines: list[str], pattern: re.Pattern[str]) -> list[str]:
    return [timed["rest"] or "" for timed in map(pattern.match, lines) if timed]


def _pattern(lines: list[str]) -> re.Pattern[str] | None:
    """The one that most lines fit, unless they are labels, with an end after each start."""
    for pattern in _PATTERNS:
        # Whole numbers at the start of lines may as well number them.
        timed = [line for line in lines if pattern is not _SECONDS or re.match(r"\d+\.\d", line)]
        fitting = sum(not _SECOND_TIME.match(rest) for rest in _rests(timed, pattern))
        if fitting >= max(MOST_LINES * len(lines), 1):
            return pattern
    return None


def _has_levels(lines: list[str]) -> bool:
    """Whether a logging library wrote it. It may still be a crawler's log of chat."""
    levels = (re.search(rf"\b{_LEVEL}|(?i:\[{_LEVEL}\])", line[:80]) for line in lines)
    return sum(map(bool, levels)) >= MOST_LINES * len(lines)


def _senders(lines: list[str], pattern: re.Pattern[str]) -> list[str]:
    """The names that open the rest of the lines, if most have one."""
    if "name" in pattern.groupindex:
        return []
    rests = [rest for rest in _rests(lines, pattern) if not _EVENT.match(rest)]
    names = [named[1] or named[2] for named in map(_NAMED.match, rests) if named]
    return names if len(names) >= MOST_LINES * len(rests) else []
