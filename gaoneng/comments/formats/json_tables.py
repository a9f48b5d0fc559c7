"""JSON whose records are no list of objects: rows as lists, a dictionary by id, or columns.

Such a file is read whole, since it has no records to stream.
"""

import json
import re
from itertools import chain
from typing import Any

from gaoneng.comments.collector import Collector
from gaoneng.comments.json_scan import LINE_BY_LINE, too_deep
from gaoneng.comments.limits import MAX_UNSTREAMED
from gaoneng.comments.source import Source
from gaoneng.comments.tabular.layout import read_sheet
from gaoneng.comments.tabular.nested import DEEPEST, likeness, read_records
from gaoneng.comments.wrong_kind import wrong_kind

_SHAPES = re.compile(
    r'^\[\s*\[|\[\s*\[\s*["\d-]|"\d+"\s*:\s*[\[{"\d]|"(?i:time|text|content|progress)\w*"\s*:\s*\[\s*["\d]'
)


def recognises(source: Source) -> bool:
    return bool(_SHAPES.search(source.head[:4096])) and not LINE_BY_LINE.search(source.head)


def read(source: Source, found: Collector) -> None:
    texts, size = [], 0
    for text in source.texts():
        texts.append(text)
        if (size := size + len(text)) > MAX_UNSTREAMED:
            raise source.error(
                f"is over the limit of {MAX_UNSTREAMED >> 20} MiB for JSON of this shape. "
                "Save it as JSON Lines or CSV."
            )
    try:
        document = json.loads("".join(texts), strict=False)
    except RecursionError:
        raise too_deep(source) from None
    except ValueError:
        raise source.error("is damaged JSON, or no comment file. Save it again.") from None
    if not (records := _records(document, source, DEEPEST)):
        raise wrong_kind(source)
    if isinstance(records[0], list) and all(isinstance(cell, str) for cell in records[0]):
        read_sheet((list(map(str, row)) for row in records if isinstance(row, list)), found)
    else:
        read_records(records, found)


def _records(value: Any, source: Source, depth: int) -> list[Any]:
    """The longest run of records in it."""
    if isinstance(value, list):
        pages = (
            isinstance(page, list) and all(isinstance(each, dict) for each in page)
            for page in value
        )
        value = list(chain.from_iterable(value)) if all(pages) else value
        return value if value and isinstance(value[0], list | dict) else []
    if not isinstance(value, dict) or not value or not depth:
        return []
    inner = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas
        return [list(map(str, value["columns"])), *value["data"]]
    columns = {
        name: list(column.values()) if isinstance(column, dict) else column
        for name, column in value.items()
        if isinstance(column, list | dict)
    }
    if (
        len(set(map(len, columns.values()))) == 1
        and likeness(dict.fromkeys(columns, 0), source) == 2
    ):
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    are_comments = all(isinstance(each, dict) and likeness(each, source) == 2 for each in inner[:3])
    if are_comments and all(re.search(r"\d", key) for key in value):
        return inner
    runs = [_records(each, source, depth - 1) for each in inner]
    if all(map(str.isdecimal, value)):  # a list for each page or each second
        return [record for run in runs for record in run]
    return max(runs, key=len)
