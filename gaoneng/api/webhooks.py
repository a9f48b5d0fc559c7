"""Taking recorders' webhooks as hints to the watchers. No path in one is ever opened."""

import json
import time
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from gaoneng.api.workspace import open_library
from gaoneng.recordings.finishing import Hint

MOST_PATHS, LONGEST_TEXT = 20, 1024


def take_webhook(body: Mapping[str, Any]) -> None:
    """An event that says nothing of an end is passed over, so that its sender does not retry."""
    try:
        event, closed, ended = _bililive_recorder(body) if "type" not in body else _blrec(body)
        paths = [path for path in closed[:MOST_PATHS] if len(path.strip()) <= LONGEST_TEXT]
    except LookupError, TypeError, AttributeError:
        return
    if paths or ended:
        hint = Hint(time.time(), paths, str(ended or "")[:LONGEST_TEXT])
        with open_library() as library:
            library.watched.add_hint(sha256(json.dumps(event).encode()).hexdigest(), hint)


def _bililive_recorder(body: Mapping[str, Any]) -> tuple[object, list[str], object]:
    """The event's id, the files that it closes, and the room whose broadcast it ends."""
    if "EventRandomId" in body:  # version 1
        return body["EventRandomId"], [body["RelativePath"]], None
    kind, data = body["EventType"], body["EventData"]
    closed = [data["RelativePath"]] if kind == "FileClosed" else []
    # SessionEnded also comes at each dropout.
    return body["EventId"], closed, data["RoomId"] if kind == "StreamEnded" else None


def _blrec(body: Mapping[str, Any]) -> tuple[object, list[str], object]:
    kind, data = body["type"], body["data"]
    # The events before this one are followed by a remux.
    closed = list(data["files"]) if kind == "PostprocessingCompletedEvent" else []
    has_ended = kind in ("RecordingFinishedEvent", "LiveEndedEvent")
    return body["id"], closed, data.get("room_info", data)["room_id"] if has_ended else None
