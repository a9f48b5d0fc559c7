"""A workbook's sheets as rows of text, as its CSV would have them but with no time rounded."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import Path

from gaoneng.comments.limits import MAX_CELLS, MAX_UNSTREAMED
from gaoneng.errors import GaonengError


def is_workbook(start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") and (b"xl/" in start or b"[Content_Types]" in start)


def sheets(chunks: Iterable[bytes], path: Path) -> dict[str, list[list[str]]]:
    """The rows that are not blank of each sheet that has any, by its name."""
    import zlib
    from zipfile import BadZipFile

    from python_calamine import CalamineError, CalamineWorkbook

    file = BytesIO()
    for chunk in chunks:
        if file.write(chunk) + file.tell() > MAX_UNSTREAMED:
            raise _too_big(path)
    try:
        _check_size(file, path)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        rows = {}
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows[name] = [list(map(_text, row)) for row in sheet.to_python()]
    except CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
        raise GaonengError(
            f"{path} is a damaged workbook, or a document of another kind. Save it as XLSX or CSV."
        ) from None
    return {name: kept for name in rows if (kept := list(filter(any, rows[name])))}


def _check_size(file: BytesIO, path: Path) -> None:
    """calamine holds every cell up to the furthest one, and ends the process if they do not fit."""
    from zipfile import ZipFile

    with ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > 2 * MAX_UNSTREAMED:
            raise _too_big(path)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                markup = archive.read(name)
                letters = set(re.findall(rb""" r=["']([A-Za-z]+)""", markup))
                width = max((_column_number(each) for each in letters), default=1)
                height = max(map(int, re.findall(rb"""row r=["'](\d{1,18})""", markup)), default=1)
                if width * height > MAX_CELLS:
                    raise _too_big(path)


def _column_number(letters: bytes) -> int:
    """'A' → 1, 'AA' → 27."""
    return sum((letter - 64) * 26**at for at, letter in enumerate(letters[:9].upper()[::-1]))


def _too_big(path: Path) -> GaonengError:
    return GaonengError(f"{path} is too big a workbook. Save the sheet as CSV.")


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, date) and cell.year <= 1900:  # a time of over 24 hours, shown as a clock
        cell = datetime.fromisoformat(cell.isoformat()) - datetime(1899, 12, 31)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return cell.isoformat() if isinstance(cell, time) else str(cell)
