"""Nested records, from JSON or XML, as a table with a column for each field, such as 'user.id'."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.source import Source
from gaoneng.comments.tabular import headings
from gaoneng.comments.tabular.columns import MAX_COLUMNS, asked_names
from gaoneng.comments.tabular.layout import Layout, batches
from gaoneng.comments.wrong_kind import wrong_kind

SAMPLE_RECORDS = 1000
"""More than of a sheet's rows, since a log's first records may all be arrivals and gifts."""
TELLING_RECORDS = 20
"""So many of one shape may be comments, whatever their fields are called."""
DEEPEST = 5
ITEMS = 20
"""Of a list inside a record, so many become columns."""

Field = tuple[str | int, ...]
"""The keys and positions that lead to a value."""

_PACKED = re.compile(r"-?[\d.]+(,[^,\s]*){3,}")  # as in bilibili's p="12.5,1,25,16777215"


def likeness(record: Any, source: Source) -> int:
    """How many of a time and a text the record's fields name."""
    return headings.name_a_comment(list(map(_name, _fields(record))), asked_names(source))


def read_records(records: Iterable[Any], found: Collector) -> None:
    remaining = iter(records)
    sample = list(islice(remaining, SAMPLE_RECORDS))
    fields = list(dict.fromkeys(chain.from_iterable(map(_fields, sample))))[:MAX_COLUMNS]
    names = list(map(_name, fields))
    by_position = len(fields) > 1 and all(isinstance(field[0], int) for field in fields)
    named = headings.name_a_comment(names, asked_names(found.source))
    if len(fields) < 2 or not (by_position or named or len(sample) >= TELLING_RECORDS):
        raise wrong_kind(found.source)
    # A gift's or an arrival's own fields say nothing of where a comment's time is.
    texts = [field for field in fields if headings.rank(_name(field), headings.TEXT)]
    chat = [each for each in sample if any(_cell(each, field) for field in texts)] or sample
    rows = [[_cell(record, field) or "" for field in fields] for record in chat]
    layout = Layout(None if by_position else names, rows, found)
    used = [(at, fields[at]) for at in layout.used if at != layout.text]

    def row(record: Any) -> Row | None:
        if (text := _cell(record, fields[layout.text])) is None:
            return None
        return layout.row(
            {at: _cell(record, field) or "" for at, field in used} | {layout.text: text}
        )

    for batch in batches(chain(sample, remaining)):
        found.add(batch, row)
    layout.finish()


def _fields(value: Any, within: Field = ()) -> Iterator[Field]:
    if isinstance(value, str) and len(within) == 1 and within[0] in ("p", "c"):
        value = value.split(",") if _PACKED.fullmatch(value) else value
    if not isinstance(value, dict | list) or (within and _are_runs(value)):
        if within and value is not None:
            yield within
    elif len(within) < DEEPEST:
        inner = value.items() if isinstance(value, dict) else enumerate(value[:ITEMS])
        for key, item in islice(inner, MAX_COLUMNS):
            yield from _fields(item, (*within, key))


def _name(field: Field) -> str:
    return ".".join(map(str, field))


def _cell(record: Any, field: Field) -> str | None:
    """None if the record has no such field."""
    try:
        for step in field:
            record = record.split(",") if isinstance(record, str) else record
            record = record[step]
    except LookupError, TypeError:
        return None
    if isinstance(record, str | int | float):
        return str(record)
    return "".join(str(run.get("text", "")) for run in record) if _are_runs(record) else None


def _are_runs(value: Any) -> bool:
    """Whether it is one text in pieces, as in [{"text": "gg "}, {"emoji": ...}]."""
    pieces = isinstance(value, list) and all(isinstance(run, dict) for run in value)
    return pieces and any("text" in run and len(run) <= 3 for run in value)
