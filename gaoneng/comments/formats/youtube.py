"""YouTube chat as yt-dlp saves it (.live_chat.json), from a replay or captured live."""

import re
from contextlib import suppress
from typing import Any

from gaoneng.comments.collector import MALFORMED, Collector, Row
from gaoneng.comments.model import SCROLLING, WHITE

REPLAY = "replayChatItemAction"
OFFSET = "videoOffsetTimeMsec"


def recognises(record: dict[str, Any]) -> bool:
    return REPLAY in record


def read_batch(records: list[Any], found: Collector) -> None:
    lines = []
    for record in records:
        try:
            replay = record[REPLAY]
            if len(replay["actions"]) == 1:
                lines.append(record)
            else:
                lines += [record | {REPLAY: replay | {"actions": [a]}} for a in replay["actions"]]
        except MALFORMED:
            found.skip_damaged()
    if not found.records:
        _note_live_capture(lines, found)
    found.add(lines, row)


def row(record: dict[str, Any]) -> Row | None:
    if (message := _message(record)) is None:
        return None
    offset = record[OFFSET] if OFFSET in record else record[REPLAY][OFFSET]
    body = message.get("message", {})
    text = body.get("simpleText") or "".join(map(_run_text, body.get("runs", ())))
    sender = message.get("authorExternalChannelId", "")
    return _seconds(offset, message), text, sender, message.get("id", ""), SCROLLING, WHITE, False


def _seconds(offset: Any, message: dict[str, Any]) -> float:
    """A replay puts the waiting room's chat at zero, and shows its true time as in '-5:00'."""
    if not (seconds := float(offset) / 1000):
        with suppress(*MALFORMED):
            shown = message["timestampText"]["simpleText"].strip("\u200e\u200f ")
            if shown.startswith(("-", "−")):
                parts = map(int, reversed(re.split("[:.]", shown[1:].replace(",", ""))))
                return -sum(part * 60**place for place, part in enumerate(parts))
    return seconds


def _message(record: dict[str, Any]) -> Any:
    added = record[REPLAY]["actions"][0].get("addChatItemAction")
    return added["item"].get("liveChatTextMessageRenderer") if added else None


def _run_text(run: dict[str, Any]) -> Any:
    if "text" in run:
        return run["text"]
    emoji = run["emoji"]
    # A standard emoji's id is the emoji itself; a channel's own has only a name.
    if emoji.get("isCustomEmoji") or "emojiId" not in emoji:
        return (emoji.get("shortcuts") or [":emoji:"])[0]
    return emoji["emojiId"]


def _note_live_capture(lines: list[Any], found: Collector) -> None:
    for line in lines:
        with suppress(*MALFORMED):
            if line.get("isLive"):
                sent = int(_message(line)["timestampUsec"]) // 1000
                found.started = (sent - int(line[OFFSET])) / 1000
                found.note(
                    "was captured live, so its times count from when the download began; "
                    "if the video starts elsewhere, give --offset."
                )
                return
