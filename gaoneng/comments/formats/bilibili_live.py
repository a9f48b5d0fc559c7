"""The raw messages of a bilibili live room, as blrec logs them: {"cmd": "DANMU_MSG", "info"}."""

from typing import Any

from gaoneng.comments.collector import Collector, Row, whole_number
from gaoneng.comments.model import SCROLLING, WHITE

SENT_BY_BUTTON = (1, 2)
"""A gift storm's comment, and a lottery entry."""


def recognises(record: dict[str, Any]) -> bool:
    return _is_comment(record) and isinstance(record.get("info"), list)


def read_batch(records: list[Any], found: Collector) -> None:
    found.wall_clock = True
    found.add(records, row)


def row(record: dict[str, Any]) -> Row | None:
    if not _is_comment(record):
        return None
    about, text, (uid, *_), *_ = record["info"]
    _, mode, _, colour, sent, _, _, uid_hash, *rest = about
    return (
        float(sent) / 1000,
        text,
        str(uid or uid_hash),  # signed out, every uid is 0
        "",
        whole_number(mode, SCROLLING),
        whole_number(colour, WHITE),
        len(rest) > 1 and rest[1] in SENT_BY_BUTTON,
    )


def _is_comment(record: dict[str, Any]) -> bool:
    return str(record.get("cmd")).startswith("DANMU_MSG")
