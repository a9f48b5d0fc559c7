"""Which of a table's columns hold the time and the text. What is unclear is asked, not guessed."""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.source import Source
from gaoneng.comments.tabular import cells, headings
from gaoneng.comments.wrong_kind import wrong_kind
from gaoneng.errors import GaonengError

TITLE_ROWS = 20
MAX_COLUMNS = 1000
CELLS_TESTED = 50
NEARLY_ALL = 0.95


class Column:
    """A column of the table's first rows."""

    def __init__(self, number: int, name: str, by_row: list[str]) -> None:
        self.number, self.name, self.by_row = number, name, by_row
        self.cells = list(filter(None, by_row))
        self.tested = self.cells[:: len(self.cells) // CELLS_TESTED + 1]

    def share(self, test: Callable[[str], object]) -> float:
        """Of the cells that are not blank; 1 if all are."""
        return sum(map(bool, map(test, self.tested))) / len(self.tested) if self.cells else 1

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) > 0.5

    def is_named(self, patterns: tuple[str, ...]) -> bool:
        return headings.rank(self.name, patterns) is not None

    @cached_property
    def times(self) -> list[float]:
        """Its numbers as they stand and its clock times in seconds, if they could be a video's."""
        if self.share(cells.is_time) < 0.2:
            return []
        read = list(map(cells.seconds_or_nan, self.cells))
        numbers = sorted(filter(math.isfinite, read))
        # Microseconds grow as large as Unix times, but those of one file are all much alike.
        from_zero = numbers and 0 < 2 * numbers[len(numbers) // 4] < numbers[-len(numbers) // 4]
        times = [
            time for time in read if time < (MAX_SECONDS * 1e6 if from_zero else cells.UNIX_TIMES)
        ]
        return times if 2 * len(times) > len(self.cells) else []

    @cached_property
    def holds_moments(self) -> bool:
        return bool(self.cells) and not self.times and self.mostly(cells.is_moment)

    @property
    def label(self) -> str:
        shown = self.name or (f"{self.cells[0]}, ..." if self.cells else "empty")
        return f"{self.number + 1} ({' '.join(shown.split())[:30]})"


class Roles(NamedTuple):
    time: Column
    text: Column
    sender: Column | None
    mode: Column | None
    kind: Column | None


def split_header(rows: list[list[str]], source: Source) -> tuple[list[str] | None, int]:
    """The header among a sheet's first rows, if it has one, and the first row of comments."""
    if rows and min(map(len, rows[:TITLE_ROWS])) > MAX_COLUMNS:
        raise source.error(f"has over {MAX_COLUMNS:,} columns. Give a table with a comment a row.")
    rows = [row[:MAX_COLUMNS] for row in rows]
    timed = (at for at, row in enumerate(rows) if len(row) > 1 and any(map(cells.is_when, row)))
    asked = asked_names(source)
    for at, row in enumerate(rows[:TITLE_ROWS]):
        names = [name.strip() for name in row if not cells.is_when(name)]
        if len(names) > 1 and headings.name_a_comment(names, asked) == 2:
            return row, at + 1
    if (first := next(timed, None)) is None:
        raise wrong_kind(source)
    if 0 < first < TITLE_ROWS and sum(bool(cell.strip()) for cell in rows[first - 1]) > 1:
        return rows[first - 1], first
    return None, first


def asked_names(source: Source) -> set[str]:
    reading = source.reading
    return {name.strip().casefold() for name in (reading.time_column, reading.text_column) if name}


def columns_of(header: list[str] | None, rows: list[list[str]]) -> list[Column]:
    width = len(header) if header else Counter(map(len, rows)).most_common(1)[0][0]
    regular = [row for row in rows if len(row) == width and row != header] or rows
    return [
        Column(
            at,
            header[at].strip() if header else "",
            [row[at].strip() if at < len(row) else "" for row in regular],
        )
        for at in range(min(width, MAX_COLUMNS))
    ]


def roles_of(columns: list[Column], source: Source) -> Roles:
    reading = source.reading
    source.show_columns([[column.name, *column.by_row[:5]] for column in columns])
    if not reading.text_column and headings.name_gifts([column.name for column in columns]):
        raise wrong_kind(source, "a table of gifts")
    times = (
        _chosen(columns, reading.time_column) if reading.time_column else _times(columns, source)
    )
    if len(times) != 1:
        raise _unclear(source, columns, "the time in the video", "--time-column")
    others = [column for column in columns if column is not times[0]]
    texts = _chosen(others, reading.text_column) if reading.text_column else _texts(others)
    if len(texts) != 1:
        raise _unclear(source, columns, "the comment", "--text-column")
    others.remove(texts[0])
    sender, mode, kind = (
        next(iter(_named(others, names)), None)
        for names in (headings.SENDER, headings.MODE, headings.KIND)
    )
    return Roles(times[0], texts[0], sender, mode, kind)


def _times(columns: list[Column], source: Source) -> list[Column]:
    """The columns that could be the time in the video, or failing that the time of day."""
    named = _named([each for each in columns if each.times or not each.cells], headings.TIME)
    if not any(column.cells for column in columns):
        return _named(columns, headings.TIME + headings.VAGUE_TIME)[:1]
    filled = _named([each for each in columns if each.times], headings.TIME)
    if filled:
        return _distinct(filled)
    timed = [
        column
        for column in columns
        if column.times and not column.is_named(headings.NEVER_TIME + headings.SENDER)
    ]
    headed = any(column.name and not column.name.isdecimal() for column in columns)
    clocks = [column for column in timed if column.mostly(lambda cell: ":" in cell)]
    if _named(timed, headings.END) or (not headed and len(clocks) == len(timed) == 2):
        raise wrong_kind(source, "a label file or subtitles")
    varied = [column for column in timed if not _is_counter(column)]
    if vague := _named([each for each in varied if _has_many_values(each)], headings.VAGUE_TIME):
        return _distinct(vague)
    likely = [each for each in varied if each in clocks or any(time % 1 for time in each.times)]
    moments = [column for column in columns if column.holds_moments]
    if headed:
        moments = _named(moments, headings.TIME + headings.VAGUE_TIME) or [
            column for column in moments if not column.is_named(headings.NEVER_TIME)
        ]
        if not _named(columns, headings.TEXT) and not _named(moments, headings.TIME):
            return []
        rising = [each for each in varied if _has_many_values(each) and _rises(each.times)]
        # Beside a date, an unknown column of times may or may not be the place in the video.
        return (likely or rising) + moments[:1] or named
    live = [column for column in moments if _lasts_one_stream(column)]
    return likely or (varied + live[:1] if varied or live else timed)


def _texts(columns: list[Column]) -> list[Column]:
    if named := _named([each for each in columns if each.cells], headings.TEXT):
        worded = [column for column in named if not column.mostly(cells.is_when)]
        return _distinct(worded or named)
    known = headings.SENDER + headings.MODE + headings.KIND
    worded = [
        each for each in columns if not each.mostly(cells.is_when) and not each.is_named(known)
    ]
    is_id = re.compile(r"[#\w.:/-]+", re.ASCII).fullmatch
    prose = [column for column in worded if column.share(is_id) < NEARLY_ALL]
    return _named(columns, headings.TEXT) or prose or worded


def _named(columns: list[Column], patterns: tuple[str, ...]) -> list[Column]:
    """Those whose names match best."""
    ranks = [headings.rank(column.name, patterns) for column in columns]
    best = min(filter(None, ranks), default=None)
    return [column for column, rank in zip(columns, ranks, strict=True) if rank and rank == best]


def _chosen(columns: list[Column], choice: str) -> list[Column]:
    choice = choice.strip()
    return (
        [column for column in columns if column.name == choice]
        or [column for column in columns if str(column.number + 1) == choice]
        or [column for column in columns if column.name.casefold() == choice.casefold()]
        or [column for column in columns if column.name.endswith(f".{choice}")]
    )


def _distinct(columns: list[Column]) -> list[Column]:
    return list({tuple(column.by_row): column for column in reversed(columns)}.values())


def _is_counter(column: Column) -> bool:
    """Row numbers, or a constant such as the font size."""
    numbers = column.times
    counting = numbers[0] in (0, 1) and numbers == [numbers[0] + n for n in range(len(numbers))]
    return len(numbers) > 2 and (counting or len(set(numbers)) == 1)


def _has_many_values(column: Column) -> bool:
    """Unlike a column of modes or places on the screen, which are numbered from 0 to 9."""
    return max(column.times) > 9 or any(time % 1 for time in column.times)


def _rises(times: list[float]) -> bool:
    return len(times) > TITLE_ROWS and all(a <= b for a, b in pairwise(times))


def _lasts_one_stream(column: Column) -> bool:
    moments = list(map(cells.Dates(), filter(cells.is_moment, column.tested)))
    return 0 < max(moments) - min(moments) < MAX_SECONDS


def _unclear(source: Source, columns: list[Column], wanted: str, option: str) -> GaonengError:
    listed = ", ".join(column.label for column in columns[:30])
    return source.error(
        f"has the columns {listed}, and it is unclear which holds {wanted}. "
        f"Give {option} its name or number."
    )
