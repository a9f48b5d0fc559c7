"""Rows of a small table, as typed or as a spreadsheet saves it."""

import csv
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments.source import Reading, Source
from gaoneng.files import opened

MOST_BYTES = 256 << 20
SAMPLE_LINES = 200


class TableRow(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: Path, wanted: str, delimiters: str, encoding: str | None) -> list[TableRow]:
    """The rows that are not blank, cut at the first of `delimiters` that most lines have.

    `wanted` says what the file should be, as in 'a table of captions'.
    """
    with opened(path, wanted) as file:
        source = Source(path, file, Reading(encoding=encoding))
        too_large = source.error(f"is over the limit of {MOST_BYTES >> 20} MiB. Give a part of it.")
        if path.stat().st_size > MOST_BYTES:
            raise too_large
        if source.is_binary or source.start.startswith(b"PK\x03\x04"):
            raise source.error(f"is not text. Give {wanted}; save a workbook as CSV first.")
        blocks, size = [], 0
        for block in source.blocks("\n"):
            blocks.append(block)
            if (size := size + len(block)) > MOST_BYTES:
                raise too_large
        if source.cut_short:
            raise source.error("is cut short. Get it again.")
    lines = "".join(blocks).rstrip("\x1a").split("\n")
    sample = [line for line in lines[:SAMPLE_LINES] if line.strip() and not line.startswith("#")]
    common = (mark for mark in delimiters if 2 * sum(mark in s for s in sample) > len(sample))
    delimiter = next(common, delimiters[0])
    rows = _quoted(lines, delimiter) or [
        TableRow(number, _cells(line, delimiter)) for number, line in enumerate(lines, 1)
    ]
    stripped = (
        TableRow(line, [cell.strip("\ufeff \t\u00a0\u3000") for cell in c]) for line, c in rows
    )
    return [row for row in stripped if any(row.cells)]


def _quoted(lines: list[str], delimiter: str) -> list[TableRow] | None:
    """None unless the file keeps CSV's rules throughout. In most TSV files a quote is just text."""
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        rows = [TableRow(reader.line_num, cells) for cells in reader]
    except csv.Error:
        return None
    swallowed = (delimiter in cell.partition("\n")[2] for row in rows for cell in row.cells)
    return None if any(swallowed) else rows


def _cells(line: str, delimiter: str) -> list[str]:
    rows = _quoted([line], delimiter) if '"' in line else None
    return rows[0].cells if rows else line.split(delimiter)
