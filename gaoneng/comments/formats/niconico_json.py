"""niconico's JSON: the legacy array of one-key objects, and v1 comments in threads or flat."""

from typing import Any

from gaoneng.comments.collector import Row
from gaoneng.comments.formats.niconico import chat_row, is_command, look


def recognises(record: dict[str, Any]) -> bool:
    if "vposMs" in record:
        return True
    chat = record.get("chat")
    return (isinstance(chat, dict) and "vpos" in chat) or record.keys() == {"ping"}


def row(record: dict[str, Any]) -> Row | None:
    if "chat" in record:
        return chat_row(record["chat"], record["chat"].get("content") or "")
    if len(record) == 1:  # ping, thread, leaf and the like
        return None
    get = record.get
    text = get("body") or ""
    if is_command(text):
        return None
    mode, colour = look(" ".join(get("commands") or ()))
    seconds = float(record["vposMs"]) / 1000
    return seconds, text, get("userId", ""), get("id", ""), mode, colour, False
