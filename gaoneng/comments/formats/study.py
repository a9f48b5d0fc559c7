"""The JSON of learn-to-highlight-movies: {"comments": [{"time", "content", "hash", ...}]}."""

from typing import Any

from gaoneng.comments.collector import Row, whole_number
from gaoneng.comments.model import SCROLLING, WHITE


def recognises(record: dict[str, Any]) -> bool:
    return "time" in record and "content" in record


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
