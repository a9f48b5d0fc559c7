"""CSV and TSV, from crawlers and spreadsheets."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from gaoneng.comments.collector import BOTTOM, POSITIONED, REVERSE, TOP, Collector, Row
from gaoneng.comments.columns import Layout, is_time, lay_out
from gaoneng.comments.model import SCROLLING, WHITE
from gaoneng.comments.source import Source

DELIMITERS = "\t,;|"
SAMPLE_LINES = 300
LINES_IN_A_CELL = 50
BATCH = 2000
DAY = 24 * 3600
TELLING_TIMES = 20
MODE_WORDS = {"底": BOTTOM, "顶": TOP, "頂": TOP, "逆": REVERSE} | dict.fromkeys(
    ("高级", "高級", "特殊", "定位", "代码", "BAS"), POSITIONED
)

# Mode 7 keeps its drawing in the text: [x, y, "opacity-opacity", seconds, words, ...].
_POSITIONED = re.compile(r'\[(?: *"?-?[\d.]+"? *,){2} *"[\d.]+-[\d.]+" *,')
_NOT_A_TABLE = re.compile(r"<[?!a-z]|WEBVTT|\d+\s+[\d:,.]+ --> ")


def recognises(source: Source) -> bool:
    return not _NOT_A_TABLE.match(source.head) and _delimiter(source.head) is not None


def read(source: Source, found: Collector) -> None:
    delimiter = _delimiter(source.head) or ","
    lines = chain.from_iterable(
        block.removeprefix("\n").split("\n") for block in source.blocks("\n")
    )
    rows = _rows(lines, delimiter)
    sample = list(islice(rows, SAMPLE_LINES))
    layout = lay_out([cells for cells, _ in sample], source)
    found.wall_clock = layout.wall_clock
    remaining = chain(sample[layout.first_row :], rows)
    while batch := list(islice(remaining, BATCH)):
        found.add(batch, lambda row: _row(row[0], row[1], layout, delimiter))
    if not layout.wall_clock and not source.reading.time_column:
        name = layout.header[layout.time].strip() if layout.header else ""
        _check_times(np.sort(found.times), f"column {name or layout.time + 1}", found)


def _check_times(times: NDArray[np.float64], column: str, found: Collector) -> None:
    """Refuse what reads as times in a video, but is far likelier something else."""
    if len(times) < TELLING_TIMES:
        return
    beyond_a_day = times[times >= DAY]
    if len(beyond_a_day) >= TELLING_TIMES and not (beyond_a_day % 60).any():
        raise found.source.error(
            f"has times like 25:30:00 in {column}, as Excel saves MM:SS. "
            "Use the file from before Excel, or give seconds."
        )
    if len(beyond_a_day) >= TELLING_TIMES and len(times) < times[-1] / 20 and not (times % 1).any():
        raise found.source.error(
            f"has times up to {times[-1]:.0f} in {column}, which may be milliseconds. "
            "If so, name the column time_ms; if they are seconds, pick it with --time-column."
        )
    late = times[TELLING_TIMES // 2 - 1] < 3600 < DAY - 3600 < times[-TELLING_TIMES // 2] < DAY
    if late and np.diff(times).max() > DAY / 4:
        raise found.source.error(
            f"has times of day across midnight in {column}. Add their dates, or give video times."
        )
    if times[0] > 2 * 3600:
        found.note(
            f"starts {times[0] / 3600:.1f} hours in; if {column} holds times of day, "
            "a negative --offset lines them up with the video."
        )


def _delimiter(head: str) -> str | None:
    """The one that cuts the most lines into equally many cells."""
    if declared := re.match(r'"?sep=(.)', head):
        return declared[1]
    lines = [
        line for line in re.split("[\r\n]+", head, maxsplit=SAMPLE_LINES)[:SAMPLE_LINES] if line
    ]

    def agreement(delimiter: str) -> tuple[int, int]:
        rows = [cells for cells, _ in _rows(iter(lines), delimiter) if len(cells) > 1]
        widths = Counter(map(len, rows))
        # '12,5;text' splits evenly at either mark, but commas alone are also found in text.
        return max(widths.values(), default=0), delimiter != ","

    best = max(DELIMITERS, key=agreement)
    return best if agreement(best)[0] >= max(len(lines) / 8, 1) else None


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells and its line. Many crawlers quote nothing, so a quote may be text."""
    ahead: deque[str] = deque()
    blank = f'{delimiter} \t\0"\x1a'
    while (line := ahead.popleft() if ahead else next(lines, None)) is not None:
        if not line.strip(blank):
            continue
        if '"' not in line:
            yield line.split(delimiter), line
            continue
        ahead.extend(islice(lines, LINES_IN_A_CELL - len(ahead)))
        reader = csv.reader(
            (each + "\n" for each in chain([line], ahead)),
            delimiter=delimiter,
            skipinitialspace=delimiter != " ",
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        more = reader.line_num - 1
        if not cells or (more and _are_rows([line, *islice(ahead, more)], delimiter)):
            yield line.split(delimiter), line
            continue
        for _ in range(more):
            ahead.popleft()
        yield cells, line


def _are_rows(lines: list[str], delimiter: str) -> bool:
    """Whether lines between two quotes are rows of their own, rather than one cell."""
    return all(delimiter in line and any(map(is_time, line.split(delimiter))) for line in lines)


def _row(cells: list[str], line: str, layout: Layout, delimiter: str) -> Row | None:
    if cells == layout.header:  # a crawler that appends writes it again
        return None
    if len(cells) > layout.width and any(cells[layout.width :]):
        cells = cells if '"' not in line else line.split(delimiter)
        end = layout.text + len(cells) - layout.width + 1
        cells = [*cells[: layout.text], delimiter.join(cells[layout.text : end]), *cells[end:]]
    seconds = layout.seconds(cells[layout.time])
    cells = cells + [""] * (layout.width - len(cells))
    text = cells[layout.text].strip()
    mode = SCROLLING if layout.mode is None else _mode(cells[layout.mode].strip())
    return (
        seconds,
        text,
        "" if layout.sender is None else cells[layout.sender].strip(),
        "",
        POSITIONED if text.startswith("[") and _POSITIONED.match(text) else mode,
        WHITE,
        False,
    )


def _mode(cell: str) -> int:
    if cell.isdecimal():
        return int(cell)
    return next((mode for word, mode in MODE_WORDS.items() if word in cell), SCROLLING)
