"""Turning a table's rows into comments, once its first rows have shown what each column holds."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from gaoneng.comments.collector import BOTTOM, POSITIONED, REVERSE, TOP, Collector, Row
from gaoneng.comments.digits import GROUPED_BY_COMMAS, GROUPED_BY_DOTS, decimal_mark, ungrouped
from gaoneng.comments.model import SCROLLING, WHITE
from gaoneng.comments.tabular import cells, headings
from gaoneng.comments.tabular.columns import (
    CELLS_TESTED,
    Column,
    columns_of,
    roles_of,
    split_header,
)
from gaoneng.comments.tabular.units import settle_clock_times, settle_numbers
from gaoneng.comments.time_units import DAY, unit_in_heading

SAMPLE_ROWS = 300
BATCH = 2000
MODE_WORDS = {"底": BOTTOM, "顶": TOP, "頂": TOP, "逆": REVERSE} | dict.fromkeys(
    ("高级", "高級", "特殊", "定位", "代码", "BAS"), POSITIONED
)

# Mode 7 keeps its drawing in the text: [x, y, "opacity-opacity", seconds, words, ...].
_POSITIONED = re.compile(r'\[(?: *"?-?[\d.]+"? *,){2} *"[\d.]+-[\d.]+" *,')
_GROUPED = re.compile(f"{GROUPED_BY_COMMAS}|{GROUPED_BY_DOTS}")
_CHAT = re.compile(r"(?i)chat|dan?mu|danmaku|comment|text|message|msg|[弹彈]幕|聊天|[评評][论論]")
_NOT_CHAT = re.compile(
    r"(?<![a-z])(gift|u?enter|join|leave|like|follow|share|social|member|guard|super ?chat|paid"
    r"|welcome|system|notice|interact)|礼物|禮物|进[入场房]|進[入場]|点赞|关注|系统|上舰|醒目留言"
)


class Layout:
    """How to read the rows of one table. Call `finish` after the last."""

    def __init__(self, header: list[str] | None, sample: list[list[str]], found: Collector) -> None:
        self._found = found
        self._columns = columns_of(header, sample)
        roles = roles_of(self._columns, found.source)
        self.width = len(self._columns)
        self.used = [column.number for column in roles if column]
        self.time, self.text = roles.time.number, roles.text.number
        self._sender, self._mode, self._kind = (each.number if each else None for each in roles[2:])
        if roles.kind and not any(map(_is_chat_event, roles.kind.cells)):
            self._kind = None  # kinds of something else, such as of viewers
        self._timed = roles.time
        self._name = headings.plain(roles.time.name.rpartition(".")[2])
        self._unit = found.source.reading.unit or self._stated_unit()
        self._is_clock = not self._unit and roles.time.share(cells.is_number) < 0.9
        self._seconds = self._time_reader()

    def row(self, row: Sequence[str] | Mapping[int, str]) -> Row | None:
        if self._kind is not None and _is_other_event(row[self._kind]):
            return None
        time, text = row[self.time], row[self.text].strip()
        mode = SCROLLING if self._mode is None else _mode(row[self._mode].strip())
        return (
            # bilibili's protobuf leaves out a field that is zero.
            self._seconds(time) if time or self._name != "progress" else 0.0,
            text,
            "" if self._sender is None else row[self._sender].strip(),
            "",
            POSITIONED if text.startswith("[") and _POSITIONED.match(text) else mode,
            WHITE,
            False,
        )

    def finish(self, of_day: bool = False) -> None:
        """Now that all times are in, put right those whose unit nothing stated."""
        found, column = self._found, self._timed
        label = f"column {column.name or column.number + 1}"
        if found.wall_clock:
            return
        in_days = self._unit == DAY and not found.source.reading.unit
        if self._is_clock or in_days or column.share(cells.is_number) < 0.1:
            of_day |= column.mostly(cells.has_half_day)
            of_video = column.is_named((headings.VIDEO_TIME,))
            settle_clock_times(found, label, True if of_day else False if of_video else None)
        elif not self._unit:
            settle_numbers(found, label, self._platforms_unit())

    def _stated_unit(self) -> float | None:
        name = self._timed.name
        if re.search(r"(?i)frames?\b|帧", name) and self._timed.mostly(cells.is_number):
            raise self._found.source.error(
                f"counts frames in column {name}. Give their length, as in --time-unit 1/30."
            )
        return unit_in_heading(name) or (0.01 if self._name == "vpos" else self._unit_in_step())

    def _unit_in_step(self) -> float | None:
        """The unit in which the times keep step with another column's dates or clock times."""
        if not self._timed.times or not self._timed.mostly(cells.is_number):
            return None
        step = len(self._timed.by_row) // CELLS_TESTED + 1
        for other in self._columns:
            if other.holds_moments or (other.times and not other.mostly(cells.is_number)):
                read = cells.Dates()
                pairs = [
                    (cells.seconds(number), read(time))
                    for number, time in zip(
                        self._timed.by_row[::step], other.by_row[::step], strict=True
                    )
                    if cells.is_time(number) and cells.reads(read, time)
                ]
                numbers, times = np.array(pairs).reshape(-1, 2).T
                if len(pairs) >= 10 and (span := _spread(times)) >= 10:
                    for unit in (1, 0.001, 0.01, 0.1, 1e-6, 60, DAY):
                        if _spread(times - numbers * unit) < span / 10:
                            return unit
        return None

    def _platforms_unit(self) -> float | None:
        """Of whole numbers, if the headings are those of a platform that does not use seconds."""
        names = {headings.plain(column.name) for column in self._columns}
        if self._name in ("progress", "playat"):  # bilibili, Youku
            return 0.001
        if self._name == "time" and len(names & {"sn", "userid", "position", "size"}) >= 3:
            return 0.1  # Bahamut
        return None

    def _time_reader(self) -> Callable[[str], float]:
        column, source, unit = self._timed, self._found.source, self._unit or 1
        if column.cells and not column.times:
            if not column.holds_moments:
                raise source.error(
                    f"has no times in column {column.label}. Pick another with --time-column."
                )
            self._found.wall_clock = True
            return cells.Dates()
        read = _number_reader(column, unit, self._found)
        if unit == 1:
            return read
        return lambda cell: (
            round(read(cell) * unit, 6) if cell.isdecimal() or _has_no_unit(cell) else read(cell)
        )


def read_sheet(rows: Iterator[list[str]], found: Collector) -> None:
    """Read rows that may have titles and a header above them."""
    sample = list(islice(rows, SAMPLE_ROWS))
    header, first = split_header(sample, found.source)
    layout = Layout(header, sample[first:], found)
    for batch in batches(chain(sample[first:], rows)):
        found.add(batch, lambda row: None if row == header else layout.row(row))
    layout.finish()


def batches[Record](records: Iterable[Record]) -> Iterator[list[Record]]:
    remaining = iter(records)
    return iter(lambda: list(islice(remaining, BATCH)), [])


def _number_reader(column: Column, unit: float, found: Collector) -> Callable[[str], float]:
    """'1,234' is a fraction or a thousand, by what the column's other cells show."""
    if len(column.cells) >= 20 and all(
        len(cell) <= 3 and cell.isdecimal() for cell in column.cells
    ):
        return _whole_number  # the rows from 1.000 on are yet to come
    mark = decimal_mark(column.cells)
    if not mark and _marks_thousands(column, GROUPED_BY_DOTS, unit):
        mark = ","
    if mark == ",":
        return lambda cell: cells.seconds(ungrouped(cell, ","))
    if grouped := next(filter(re.compile(GROUPED_BY_COMMAS).fullmatch, column.cells), None):
        if mark or _marks_thousands(column, GROUPED_BY_COMMAS, unit):
            return lambda cell: cells.seconds(ungrouped(cell, "."))
        raise found.source.error(
            f"has the time {grouped}, whose comma may mark thousands or a fraction. "
            "Save the column as plain numbers."
        )
    return cells.seconds


def _whole_number(cell: str) -> float:
    is_grouped = not cell.isdecimal() and _GROUPED.fullmatch(cell.strip())
    return cells.seconds(re.sub("[.,]", "", cell) if is_grouped else cell)


def _marks_thousands(column: Column, grouping: str, unit: float) -> bool:
    """Whether there are whole numbers up to 999, and from there on only the likes of 1.002."""
    grouped = sum(bool(re.fullmatch(grouping, cell)) for cell in column.cells)
    plain = [int(cell) for cell in column.cells if cell.isdecimal() and len(cell) < 20]
    runs_on = max(plain, default=1000) < 1000 and len(set(plain)) * grouped >= 9
    return grouped > 0 and (unit < 1 or runs_on)


def _is_chat_event(kind: str) -> bool:
    return bool(_CHAT.search(kind)) and not _is_other_event(kind)


@lru_cache(maxsize=256)
def _is_other_event(kind: str) -> bool:
    """As 'SEND_GIFT' or 'WebcastMemberMessage'."""
    return bool(_NOT_CHAT.search(re.sub("(?<=[a-z])(?=[A-Z])|_", " ", kind).lower()))


def _has_no_unit(cell: str) -> bool:
    return ":" not in cell and not cell.rstrip()[-1:].isalpha()


def _spread(values: np.ndarray) -> float:
    return float(np.ptp(np.quantile(values, [0.1, 0.9])))


def _mode(cell: str) -> int:
    if cell.isdecimal():
        return int(cell)
    return next((mode for word, mode in MODE_WORDS.items() if word in cell), SCROLLING)
