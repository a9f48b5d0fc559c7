"""Reading a part's stamp. To add a recorder, write a module here and list it in RECORDERS.

A module has `NAME`, a pattern for the end of a file's path without its suffix, and `CHAT`, the
suffix of its chat files. It may have `HEADER`, a pattern for each field of its XML's header.
The fields are room, streamer, title, time, number and live_start.
"""

import html
import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from gaoneng.text.plain import one_line
from gaoneng.timeline.stamp import CHINA, Stamp

RECORDERS = (
    "bililive_recorder",
    "blrec",
    "biliup",
    "bililive_tools",
    "ddtv",
    "bililive_go",
    "shadowreplay",
    "douyin_live_recorder",
)
HEAD_BYTES = 8192
_CHINA = timezone(timedelta(seconds=CHINA))


def stamp_of(stem: str, chat: Path | None) -> Stamp:
    """`stem` is the part's path with no suffix, as the user has it, and `chat` its comments."""
    head = head_of(chat) if chat and chat.suffix.lower() == ".xml" else ""
    if re.search(r"<chatid>[1-9]", head):
        return Stamp()  # a posted video's danmaku, whatever the file is called
    named, stated = _from_name(stem, chat), _from_header(head)
    start, header_start = _moment(named.get("time")), _moment(stated.get("time"))
    if not (start or header_start):
        return Stamp()
    # A part that has no chat has only its name, so the name's room must come first.
    room = named.get("room") or stated.get("room") or named.get("streamer") or named.get("title")
    live_start = _moment(stated.get("live_start"))
    return Stamp(
        room or stem.rpartition("/")[0] or "?",
        stated.get("streamer") or named.get("streamer", ""),
        stated.get("title") or named.get("title", ""),
        start.timestamp() if start else None,
        header_start.timestamp() if header_start else None,
        int(named.get("number", 0)),
        (header_start.utcoffset() or timedelta()).total_seconds() if header_start else CHINA,
        live_start.timestamp() if live_start else None,
    )


def head_of(chat: Path) -> str:
    with suppress(OSError), chat.open("rb") as file:
        return file.read(HEAD_BYTES).decode(errors="replace")
    return ""  # reading its comments will say what is wrong


@cache
def _recorders() -> list[ModuleType]:
    return [import_module(f"{__name__}.{name}") for name in RECORDERS]


def _from_name(stem: str, chat: Path | None) -> dict[str, str]:
    stem = "/".join(stem.split("/")[-4:])
    if re.search(r"20\d\d\D?\d\d\D?\d\d\D\d\d|\d{13}/", stem):
        for recorder in _recorders():
            fits = not chat or chat.name.lower().endswith(recorder.CHAT)
            if fits and (found := re.search(rf"(?:^|/){recorder.NAME}$", stem)):
                return {field: one_line(text) for field, text in found.groupdict().items() if text}
    return {}


def _from_header(head: str) -> dict[str, str]:
    for recorder in _recorders() if "start_time" in head else ():
        header = getattr(recorder, "HEADER", {})
        found = {field: re.search(pattern, head) for field, pattern in header.items()}
        if found.get("time"):
            return {field: one_line(html.unescape(it[1])) for field, it in found.items() if it}
    return {}


def _moment(text: str | None) -> datetime | None:
    """From Unix milliseconds, ISO 8601, or the digits of a date and a time in China."""
    with suppress(ValueError):
        if text and re.fullmatch(r"\d{13}", text):
            return datetime.fromtimestamp(int(text) / 1000, _CHINA)
        if text and ":" in text:
            moment = datetime.fromisoformat(text)
            return moment if moment.tzinfo else moment.replace(tzinfo=_CHINA)
        if text:
            digits = re.sub(r"\D", "", text)
            return datetime.fromisoformat(f"{digits[:8]}T{digits[8:14]}.{digits[14:]}0+08:00")
    return None
