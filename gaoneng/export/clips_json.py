"""Reading clips from JSON: a clips.json, or what `find`, `search` or `cut` print with `--json`."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gaoneng.comments.clock import parse_time
from gaoneng.errors import GaonengError
from gaoneng.files import decode_text, opened
from gaoneng.text.plain import one_line
from gaoneng.timeline.clip import ListedClip

FORMAT = 1
MOST_BYTES = 64 << 20
_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')


class ClipsJson:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.is_manifest = path, False
        self._listed: list[tuple[str, ListedClip]] = []
        for record in _records(path, text):
            if record.get("format", FORMAT) != FORMAT:
                raise GaonengError(f"{path} was written by a newer gaoneng; upgrade to read it")
            self.is_manifest = "format" in record
            entries = record.get("clips", [record])
            for entry in entries if isinstance(entries, list) else [entries]:
                self._listed.append((str(record.get("video", "")), self._clip(entry)))
        if not self._listed:
            raise GaonengError(f"{path} holds no clips; give each a start and an end")

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> ClipsJson | None:
        """None if the file is not JSON."""
        with opened(path, "a label file") as file:
            start = file.read(256).replace(b"\0", b"").decode("ascii", "ignore")
            if not _START.match(start):
                return None
            file.seek(0)
            if len(data := file.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise GaonengError(f"{path} is over 64 MiB, too big for a list of clips")
        return cls(path, "".join(decode_text([data], path, encoding)))

    @property
    def videos(self) -> list[str]:
        return list(dict.fromkeys(video for video, _ in self._listed))

    def clips_of(self, video: str) -> list[ListedClip]:
        """Best first. A file that is about one video serves it under any name."""
        is_shared = len(self.videos) > 1
        clips = [clip for name, clip in self._listed if name == video or not is_shared]
        if not all(clip.rank for clip in clips):  # those that the user added go last
            last = max(clip.rank for clip in clips)
            clips = [
                clip if clip.rank else replace(clip, rank=(last := last + 1)) for clip in clips
            ]
        return sorted(clips, key=lambda clip: clip.rank)

    def _clip(self, entry: Any) -> ListedClip:
        try:
            start, end = (_seconds(entry[key]) for key in ("start", "end"))
            quotes, tags, description = (
                _texts(entry.get("quotes", ())),
                entry.get("tags"),
                entry.get("description"),
            )
            clip = ListedClip(
                start,
                end,
                float(entry.get("score") or 0),
                one_line(str(entry.get("title", quotes[0] if quotes else "") or "")),
                _texts(entry.get("keywords", ())),
                quotes,
                one_line(entry.get("reaction") or ""),
                max(int(entry.get("rank") or 0), 0),
                description and "\n".join(map(one_line, description.splitlines())),
                None if tags is None else _texts(tags),
            )
            if 0 <= start < end < math.inf and math.isfinite(clip.score):
                return clip
        except LookupError, TypeError, ValueError, AttributeError, OverflowError:
            pass
        raise GaonengError(
            f"{self.path}: clip {len(self._listed) + 1} cannot be read; it needs a start and a "
            "later end, in seconds or as 1:30, and its rank must be a number"
        )


def _records(path: Path, text: str) -> Iterator[dict[str, Any]]:
    """One value or several, a line each."""
    decoder, at = json.JSONDecoder(), 0
    while following := re.compile(r"\S").search(text, at):
        try:
            value, at = decoder.raw_decode(text, following.start())
        except (ValueError, RecursionError) as error:
            raise GaonengError(f"{path} is not valid JSON ({error}); correct it there") from None
        for each in value if isinstance(value, list) else [value]:
            yield each if isinstance(each, dict) else {}


def _seconds(value: Any) -> float:
    return parse_time(value) if isinstance(value, str) else float(value)


def _texts(value: Any) -> tuple[str, ...]:
    parts = re.split("[,，]", value) if isinstance(value, str) else value
    return tuple(filter(None, (one_line(str(each)) for each in parts)))
