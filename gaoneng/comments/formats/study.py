"""The JSON of learn-to-highlight-movies: {"comments": [{"time", "content", "hash", ...}]}."""

import re
from operator import itemgetter
from typing import Any

import numpy as np

from gaoneng.comments.collector import MALFORMED, Collector, Row, whole_number
from gaoneng.comments.json_scan import USUAL_KEY
from gaoneng.comments.model import SCROLLING, WHITE
from gaoneng.comments.tabular.units import settle_numbers

FIELDS = {"time", "content", "hash", "dbid", "mode", "fontcolor", "fontsize", "pool"}


def recognises(record: dict[str, Any]) -> bool:
    """Any other JSON with these two names is read as a table, which finds its own columns."""
    if not ("time" in record and isinstance(record.get("content"), str)):
        return False
    time = record["time"]
    if isinstance(time, str) and re.fullmatch(r"[\d]{1,9}(\.\d+)?", time):
        time = float(time)
    is_number = isinstance(time, int | float) and time < 1e9
    return is_number and ("hash" in record or record.keys() <= FIELDS)


def read_batch(records: list[Any], found: Collector) -> None:
    """A column at a time, which is quicker, unless a record is unlike the first or is damaged."""
    try:
        keys = list(records[0])
        if sum(map(len, records)) != len(keys) * len(records):
            raise KeyError
        columns = dict(zip(keys, zip(*map(itemgetter(*keys), records), strict=True), strict=True))
        times, texts = np.fromiter(columns["time"], np.float64), columns["content"]
        senders, ids = columns.get("hash"), columns.get("dbid")
        modes, colours = (
            np.fromiter(columns[key], np.int64) if key in columns else default
            for key, default in (("mode", SCROLLING), ("fontcolor", WHITE))
        )
    except MALFORMED:
        found.add(records, row)
    else:
        found.add_columns(times, texts, senders, ids, modes, colours)


def finish(found: Collector) -> None:
    """The study's times are seconds, but crawlers use the same names for milliseconds."""
    is_study = re.search(USUAL_KEY, found.source.head)
    settle_numbers(found, '"time"', 1 if is_study else None)


def row(record: dict[str, Any]) -> Row:
    get = record.get
    return (
        float(record["time"]),
        record["content"],
        get("hash", ""),
        get("dbid", ""),
        whole_number(get("mode", SCROLLING), SCROLLING),
        whole_number(get("fontcolor", WHITE), WHITE),
        False,
    )
