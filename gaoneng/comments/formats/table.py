"""CSV and TSV, from crawlers and spreadsheets."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.source import Source
from gaoneng.comments.tabular import headings
from gaoneng.comments.tabular.cells import is_time
from gaoneng.comments.tabular.columns import TITLE_ROWS, split_header
from gaoneng.comments.tabular.layout import SAMPLE_ROWS, Layout, batches

DELIMITERS = "\t,;|"
LINES_IN_A_CELL = 50

_NOT_A_TABLE = re.compile(r"<[?!a-z]|WEBVTT|\d+\s+[\d:,.]+ --> |(.*\n){1,3}\[?\s*\{\s*\"")


def recognises(source: Source) -> bool:
    return not _NOT_A_TABLE.match(source.head) and _delimiter(source.head) is not None


def read(source: Source, found: Collector) -> None:
    delimiter = _delimiter(source.head) or ","
    lines = chain.from_iterable(
        block.removeprefix("\n").split("\n") for block in source.blocks("\n")
    )
    rows = _rows(lines, delimiter)
    sample = list(islice(rows, SAMPLE_ROWS))
    header, first = split_header([cells for cells, _ in sample], source)
    layout = Layout(header, [cells for cells, _ in sample[first:]], found)

    def row(cells_and_line: tuple[list[str], str]) -> Row | None:
        cells, line = cells_and_line
        if cells == header:  # a crawler that appends writes it again
            return None
        return layout.row(
            cells if len(cells) == layout.width else _fit(cells, line, layout, delimiter)
        )

    for batch in batches(chain(sample[first:], rows)):
        found.add(batch, row)
    layout.finish()


def is_surely_chat(source: Source) -> bool:
    """Whether a header names a time, a text and a sender, which a person's notes do not."""
    rows = _rows(iter(source.head.splitlines()[:TITLE_ROWS]), _delimiter(source.head) or ",")
    return any(
        headings.name_a_comment(cells, set()) == 2
        and any(headings.rank(cell, headings.SENDER) for cell in cells)
        for cells, _ in rows
    )


def _delimiter(head: str) -> str | None:
    """The one that cuts the most lines into equally many cells."""
    if declared := re.match(r'"?sep=(.)', head):
        return declared[1]
    lines = [line for line in re.split("[\r\n]+", head, maxsplit=SAMPLE_ROWS)[:SAMPLE_ROWS] if line]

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
        if not cells or (more and _are_rows([line, *islice(ahead, more)], delimiter, len(cells))):
            yield line.split(delimiter), line
            continue
        for _ in range(more):
            ahead.popleft()
        yield cells, line


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines between two quotes are whole rows of their own, rather than one cell."""
    rows = [line.split(delimiter) for line in lines]
    return all(len(cells) >= max(width, 2) and any(map(is_time, cells)) for cells in rows)


def _fit(cells: list[str], line: str, layout: Layout, delimiter: str) -> list[str]:
    """A row of the table's width. Extra cells come from delimiters in an unquoted text."""
    if len(cells) > layout.width and any(cells[layout.width :]):
        cells = cells if '"' not in line else line.split(delimiter)
        end = layout.text + len(cells) - layout.width + 1
        cells = [*cells[: layout.text], delimiter.join(cells[layout.text : end]), *cells[end:]]
    if len(cells) <= max(layout.time, 1):  # a lone cell may be a time that was cut short
        raise ValueError("the row ends before its time")
    return cells + [""] * (layout.width - len(cells))
