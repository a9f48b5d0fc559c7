"""chat-downloader's JSON and JSON Lines: {"time_in_seconds", "message", "author", ...}."""

from typing import Any

from gaoneng.comments.collector import Collector, Row
from gaoneng.comments.formats.twitch import BOT_BADGE
from gaoneng.comments.model import SCROLLING, WHITE

VIEWER_TYPES = (None, "text_message", "highlighted_message", "send_message_in_subscriber_only_mode")


def recognises(record: dict[str, Any]) -> bool:
    if "time_in_seconds" in record:
        return "message" in record or "message_type" in record
    return {"timestamp", "author", "message", "message_type"} <= record.keys()


def read_batch(records: list[Any], found: Collector) -> None:
    if records and not found.records:
        # Chat captured live has only the time of day.
        found.wall_clock = not any(isinstance(r, dict) and "time_in_seconds" in r for r in records)
    found.add(records, _live_row if found.wall_clock else row)


def row(record: dict[str, Any]) -> Row | None:
    get = record.get
    # Files of 2020 have no types, and show a Super Chat by its amount or its ticker.
    if get("message_type") not in VIEWER_TYPES or "amount" in record or "ticker_duration" in record:
        return None
    author, is_bot = get("author", ""), False
    if isinstance(author, dict):
        is_bot = BOT_BADGE in [badge.get("name") for badge in author.get("badges") or ()]
        author = author.get("id") or author.get("name", "")
    seconds, text = float(record["time_in_seconds"]), get("message") or ""
    return seconds, text, author, get("message_id", ""), SCROLLING, WHITE, is_bot


def _live_row(record: dict[str, Any]) -> Row | None:
    sent = record.get("timestamp")
    return row(record | {"time_in_seconds": float(sent) / 1e6} if sent else record)
