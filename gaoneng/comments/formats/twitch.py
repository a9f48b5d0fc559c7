"""TwitchDownloader's JSON: {"video", "comments": [{"content_offset_seconds", "message"}]}."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from gaoneng.comments.collector import MALFORMED, Collector, Row
from gaoneng.comments.model import SCROLLING, WHITE

BOT_BADGE = "bot-badge"

# Since 2022 a notice has no type of its own, but Twitch words it in fixed ways.
_NOTICE = re.compile(
    r"(?:\S+|An anonymous user) (?:subscribed (?:at Tier \d|with (?:Twitch )?Prime)"
    r"|gifted (?:a|\d+ months of) Tier \d|is gifting \d+ Tier \d|is continuing the Gift Sub"
    r"|converted from a Prime sub|is paying forward the Gift|watched \d+ consecutive streams)"
    r"|\d+ raiders from \S+ have joined!"
)


def recognises(record: dict[str, Any]) -> bool:
    return "content_offset_seconds" in record


def read_batch(records: list[Any], found: Collector) -> None:
    if records and not found.records:
        _read_header(found)
    found.add(records, row)


def row(record: dict[str, Any]) -> Row:
    message = record["message"]
    text = message.get("body")
    if text is None:
        text = "".join(fragment["text"] for fragment in message["fragments"])
    notice = message.get("user_notice_params") or {}
    kind = notice.get("msg-id") or notice.get("msg_id")
    automatic = bool(
        (kind and kind != "highlighted-message")
        or BOT_BADGE in [badge.get("_id") for badge in message.get("user_badges") or ()]
        or _NOTICE.match(text)
    )
    commenter = record.get("commenter") or {}
    sender = commenter.get("_id") or commenter.get("name", "")
    seconds = float(record["content_offset_seconds"])
    return seconds, text, sender, record.get("_id", ""), SCROLLING, WHITE, automatic


def _read_header(found: Collector) -> None:
    head = found.source.head
    if key := re.search(r'"video"\s*:\s*', head):
        with suppress(*MALFORMED, RecursionError):
            video, _ = json.JSONDecoder().raw_decode(head, key.end())
            found.video = str(video.get("id") or "")
            if (start := float(video.get("start", 0))) > 0:
                found.note(
                    f"starts {start:.0f} s into its broadcast; if the video is trimmed "
                    f"likewise, give --offset -{start:.0f}."
                )
            found.started = datetime.fromisoformat(video["created_at"]).timestamp()
