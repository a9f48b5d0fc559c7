"""The JSON of learn-to-highlight-movies: {"comments": [{"time", "content", "hash", ...}]}."""

from operator import itemgetter
from typing import Any

import numpy as np

from gaoneng.comments.collector import MALFORMED, Collector, Row, whole_number
from gaoneng.comments.model import SCROLLING, WHITE


def recognises(record: dict[str, Any]) -> bool:
    return "time" in record and "content" in record


def read_batch(records: list[Any], found: Collector) -> None:
    """A column at a time, which is quicker, unless some record is not as it should be."""
    try:
        times = np.fromiter(map(itemgetter("time"), records), np.float64)
        texts = list(map(itemgetter("content"), records))
        senders, ids = ([each.get(key, "") for each in records] for key in ("hash", "dbid"))
        modes, colours = (
            np.fromiter([each.get(key, default) for each in records], np.int64)
            for key, default in (("mode", SCROLLING), ("fontcolor", WHITE))
        )
    except MALFORMED:
        found.add(records, row)
    else:
        found.add_columns(times, texts, senders, ids, modes, colours)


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
