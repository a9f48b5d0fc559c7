"""Telling a user what they gave in place of a comment file."""

import re

from gaoneng.comments.source import Source
from gaoneng.errors import GaonengError

REMEDY = "Give the video's comment file (XML, JSON, protobuf, danmaku ASS or CSV)."

_SIGNATURES = {
    rb"....(ftyp|moov|mdat|styp)|FLV\x01|\x1aE\xdf\xa3|RIFF....AVI |G.{187}G.{187}G.*\xff\xff": (
        "a video"
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP": "a picture",
    rb"ID3|OggS|fLaC|RIFF....WAVE": "a sound file",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or an archive (save a sheet as CSV, or unpack it)",
}
_OPENINGS = {
    r"WEBVTT|\d+\s+[\d:,.]+ --> |\[Script Info\]": "a subtitle file",
    r"(?i:<!doctype html|<html)": "a web page",
    r"<": "XML of another kind",
    r"\{|\[\s*[\[{\"]": "JSON of another kind",
    r"(.*\n)?\d+:[\d:.]+\W+\d+:\d": "a label file",
}


def wrong_kind(source: Source, kind: str = "") -> GaonengError:
    if not source.start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        return source.error("is empty. Download or export the comments again.")
    kind = kind or _kind_of(source)
    return source.error(f"is {f'{kind}, ' if kind else ''}not a comment file. {REMEDY}")


def _kind_of(source: Source) -> str:
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, source.start, re.DOTALL):
            return kind
    return next((kind for start, kind in _OPENINGS.items() if re.match(start, source.head)), "")
