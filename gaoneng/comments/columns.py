"""Which of a table's columns hold the time and the text. What is unclear is asked, not guessed."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

from gaoneng.comments.clock import parse_time
from gaoneng.comments.source import Source
from gaoneng.comments.wrong_kind import wrong_kind
from gaoneng.errors import GaonengError

# Patterns for whole names without spaces, punctuation or a bracketed remark; the best come first.
TIME_NAMES = (
    r"timeinseconds|contentoffsetseconds|videooffsettimemsec|vpos(ms)?|progress(ms)?|stime"
    r"|(video|play|playback|appear|show|elapsed)(time|offset|position)(s|sec|seconds|ms)?"
    r"|(弹幕|彈幕)?(在?(视频|視頻|影片)[中内內]?的?(出[现現])?|出[现現]|播放)的?"
    r"(时间|時間|位置|进度|進度)[点點]?(秒|毫秒)?|再生(時間|位置)|进度|進度",
    r"(dm|danmu|danmaku|comment)?(time|offset|elapsed)(s|sec|secs|seconds|ms|msec)?"
    r"|t|secs?|seconds|ms|milliseconds|(弹幕|彈幕)?(时间|時間)[点點]?(秒|毫秒)?|秒[数數]?",
    r"timestamp(s|ms)?|ts|timetext|timecode|时间戳|時間戳",
)
TEXT_NAMES = (
    r"(dm|danmu|danmaku|comment|message|chat)?(text|content|body)|danmu|danmaku|dm|barrage"
    r"|comments?|messages?|msg|(弹幕|彈幕|评论|評論|留言)(内容|內容|文本|文字|信息)?"
    r"|内容|內容|文本|コメント|本文",
)
SENDER_NAMES = (
    r"(user|author|sender)(id|hash)|uid|uhash|midhash|hash|mid"
    r"|.*(发送者|發送者|用户|用戶|发送人).*(id|hash|哈希)|ユーザーid",
    r"(user|author|sender|nick)(name)?|uname|发送者|發送者|用户名?|用戶名?|昵称|暱稱",
)
MODE_NAMES = (r"(dm|danmu|danmaku)?mode|(弹幕|彈幕)?模式|(弹幕|彈幕)(类型|類型)",)
_GROUPED = r"\d{1,3}(,\d{3})+"
TITLE_ROWS = 20
UNIX_TIMES = 1e9
MAX_COLUMNS = 1000


class Layout(NamedTuple):
    header: list[str] | None
    first_row: int
    width: int
    time: int
    text: int
    sender: int | None
    mode: int | None
    seconds: Callable[[str], float]
    wall_clock: bool


class _Column(NamedTuple):
    number: int
    name: str
    cells: list[str]
    """The sampled cells that are not blank."""

    def mostly(self, test: Callable[[str], object]) -> bool:
        return not self.cells or 2 * sum(map(bool, map(test, self.cells))) > len(self.cells)


def lay_out(rows: list[list[str]], source: Source) -> Layout:
    if rows and min(map(len, rows[:TITLE_ROWS])) > MAX_COLUMNS:
        raise source.error(f"has over {MAX_COLUMNS:,} columns. Give a table with a comment a row.")
    rows = [cells[:MAX_COLUMNS] for cells in rows]
    reading = source.reading
    header_row = _header_row(rows, source)
    header = None if header_row is None else rows[header_row]
    if header_row is None:
        timed = (
            at for at, cells in enumerate(rows) if len(cells) > 1 and any(map(_is_when, cells))
        )
        if (first_row := next(timed, None)) is None:
            raise wrong_kind(source)
    else:
        first_row = header_row + 1
    body = rows[first_row:]
    width = len(header) if header else Counter(map(len, body)).most_common(1)[0][0]
    regular = [cells for cells in body if len(cells) == width and cells != header] or body
    columns = [
        _Column(
            at,
            header[at].strip() if header else "",
            [cells[at].strip() for cells in regular if at < len(cells) and cells[at].strip()],
        )
        for at in range(width)
    ]
    timed_columns = [column for column in columns if _holds_video_times(column)]
    if reading.time_column:
        times = _chosen(columns, reading.time_column)
    elif header:
        times = _named(timed_columns, TIME_NAMES)
    else:
        times = [column for column in timed_columns if column.cells]
        times = [column for column in times if not _is_counter(column)] or times
    if len(times) != 1:
        if not header and len(times) == 2 and all(c.mostly(lambda x: ":" in x) for c in times):
            raise wrong_kind(source, "a label file")
        raise _unclear(source, columns, "the time in the video", "--time-column")
    [time] = times
    others = [column for column in columns if column is not time]
    if reading.text_column:
        texts = _chosen(others, reading.text_column)
    else:
        texts = _named(others, TEXT_NAMES) or [
            column
            for column in others
            if not column.mostly(_is_when) and not _named([column], SENDER_NAMES + MODE_NAMES)
        ]
    if len(texts) != 1:
        raise _unclear(source, columns, "the comment", "--text-column")
    others.remove(texts[0])
    senders, modes = _named(others, SENDER_NAMES), _named(others, MODE_NAMES)
    seconds, wall_clock = _time_reader(time, source)
    return Layout(
        header,
        first_row,
        width,
        time.number,
        texts[0].number,
        senders[0].number if senders else None,
        modes[0].number if modes else None,
        seconds,
        wall_clock,
    )


def is_time(cell: str) -> bool:
    return _reads(_seconds, cell)


def _header_row(rows: list[list[str]], source: Source) -> int | None:
    """Of the rows above the data, the last that names a column, or else the last of full width."""
    top = rows[:TITLE_ROWS]
    asked = {
        _plain(name) for name in (source.reading.time_column, source.reading.text_column) if name
    }

    def known(cells: list[str]) -> int:
        names = [name for name in map(_plain, cells) if not name.isdecimal()]
        patterns = "|".join(TIME_NAMES + TEXT_NAMES)
        return sum(name in asked or bool(re.fullmatch(patterns, name)) for name in names)

    if named := [at for at, cells in enumerate(top) if known(cells) >= 2]:
        return named[0]
    data = next(
        (at for at, cells in enumerate(top) if len(cells) > 1 and any(map(_is_when, cells))), 0
    )
    return data - 1 if data and sum(bool(cell.strip()) for cell in top[data - 1]) > 1 else None


def _plain(name: str) -> str:
    """'Video Time (s)' → 'videotime'."""
    return re.sub(r"[(\[].*|[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def _named(columns: list[_Column], patterns: tuple[str, ...]) -> list[_Column]:
    for pattern in patterns:
        if named := [column for column in columns if re.fullmatch(pattern, _plain(column.name))]:
            return named
    return []


def _chosen(columns: list[_Column], choice: str) -> list[_Column]:
    choice = choice.strip()
    return (
        [column for column in columns if column.name == choice]
        or [column for column in columns if str(column.number + 1) == choice]
        or [column for column in columns if column.name.casefold() == choice.casefold()]
    )


def _holds_video_times(column: _Column) -> bool:
    return column.mostly(lambda cell: is_time(cell) and _seconds(cell) < UNIX_TIMES)


def _is_counter(column: _Column) -> bool:
    """Row numbers, or a constant such as the font size."""
    numbers = list(map(_seconds, filter(is_time, column.cells)))
    counting = numbers[0] in (0, 1) and numbers == [numbers[0] + n for n in range(len(numbers))]
    return len(numbers) > 2 and (counting or len(set(numbers)) == 1)


def _time_reader(column: _Column, source: Source) -> tuple[Callable[[str], float], bool]:
    """How to turn a cell into seconds, and whether those are Unix times."""
    if not _holds_video_times(column):
        if not column.mostly(lambda cell: _reads(_unix_time, cell)):
            raise source.error(
                f"has no times in column {_label(column)}. Pick another with --time-column."
            )
        return _unix_time, True
    name = unicodedata.normalize("NFKC", column.name).lower()
    per_second = 1
    if re.search(r"(?<![a-z])ms\b|(time|pos|offset|progress)ms|msec|millis|毫秒|ミリ秒", name):
        per_second = 1000
    elif name == "vpos":
        per_second = 100
    elif name == "progress" and column.mostly(str.isdecimal):  # as bilibili's protobuf has it
        per_second = 1000
    # '1,234' is plain enough where other cells show the comma to be a decimal point.
    if any(re.fullmatch(r"-?(\d+,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+)", cell) for cell in column.cells):
        return lambda cell: _seconds(re.sub(r"\.(?=\d{3}\b)", "", cell)) / per_second, False
    if grouped := next((c for c in column.cells if re.fullmatch(_GROUPED, c)), None):
        if any("." in cell for cell in column.cells) or per_second > 1:
            return lambda cell: _seconds(cell.replace(",", "")) / per_second, False
        raise source.error(
            f"has the time {grouped}, whose comma may mark thousands or a fraction. "
            "Save the column as plain numbers."
        )
    return lambda cell: _seconds(cell) / (1 if ":" in cell else per_second), False


def _seconds(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        typed = cell.strip().lstrip("'")
        if re.fullmatch(rf"{_GROUPED}\.\d+", typed):
            return float(typed.replace(",", ""))
        if re.fullmatch(r"\d+,\d+|\d{1,3}(\.\d{3})+,\d+", typed):
            return float(typed.replace(".", "").replace(",", "."))
        if re.fullmatch(r"\d{1,3}([\s']\d{3})+([.,]\d+)?", typed):
            return _seconds(re.sub(r"[\s']", "", typed))
        return -parse_time(typed[1:]) if typed.startswith(("-", "−")) else parse_time(typed)


def _unix_time(cell: str) -> float:
    if is_time(cell):
        number = _seconds(cell)
        return next((number / unit for unit in (1e6, 1e3) if number >= UNIX_TIMES * unit), number)
    padded = re.sub(r"(?<![\d.])(\d)(?!\d)", r"0\1", cell.strip().replace("/", "-"))
    moment = datetime.fromisoformat(padded)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _is_when(cell: str) -> bool:
    return is_time(cell) or bool(re.match(r"\s*\d{1,4}[-/.年]\d\d?[-/.月]\d", cell))


def _reads(reader: Callable[[str], float], cell: str) -> bool:
    try:
        return math.isfinite(reader(cell))
    except (ValueError, OverflowError):
        return False


def _label(column: _Column) -> str:
    shown = column.name or (f"{column.cells[0]}, ..." if column.cells else "empty")
    return f"{column.number + 1} ({' '.join(shown.split())[:30]})"


def _unclear(source: Source, columns: list[_Column], wanted: str, option: str) -> GaonengError:
    listed = ", ".join(map(_label, columns[:30]))
    return source.error(
        f"has the columns {listed}, and it is unclear which holds {wanted}. "
        f"Give {option} its name or number."
    )
