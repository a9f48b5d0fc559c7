"""An Excel workbook (.xlsx). The first sheet that holds comments is read."""

from gaoneng.comments.collector import Collector
from gaoneng.comments.sheets import is_workbook, sheets
from gaoneng.comments.source import Source
from gaoneng.comments.tabular import headings
from gaoneng.comments.tabular.columns import TITLE_ROWS, asked_names
from gaoneng.comments.tabular.layout import read_sheet


def recognises(source: Source) -> bool:
    return is_workbook(source.start)


def read(source: Source, found: Collector) -> None:
    filled = sheets(source.chunks(), source.path)
    if not filled:
        raise source.error("is empty. Download or export the comments again.")
    asked = asked_names(source)
    headed = [
        name
        for name, rows in filled.items()
        if any(headings.name_a_comment(row, asked) == 2 for row in rows[:TITLE_ROWS])
    ]
    name = next(iter(headed or filled))
    if len(headed or filled) > 1:
        found.note(f"has several sheets; only {name!r} was read.")
    read_sheet(iter(filled[name]), found)
