"""Telling a user what they gave in place of a comment file."""

import re

from gaoneng.comments.source import Source
from gaoneng.errors import GaonengError

REMEDY = (
    "Give the video's comment file (XML, JSON, protobuf, danmaku ASS, CSV, XLSX or a chat log)."
)

_SIGNATURES = {
    rb"....(ftyp|moov|mdat|styp)|FLV\x01|\x1aE\xdf\xa3|RIFF....AVI |G.{187}G.{187}G.*\xff\xff": (
        "a video"
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP": "a picture",
    rb"ID3|OggS|fLaC|RIFF....WAVE": "a sound file",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an archive or an old workbook (unpack it, or save as XLSX)",
}
_OPENINGS = {
    r"WEBVTT|\d+\s+[\d:,.]+ --> |\[Script Info\]": "a subtitle file",
    r"(?i:<!doctype html|<html)": "a web page",
    r"<": "XML of another kind",
    r"\{|\[\s*[\[{\"]": "JSON of another kind",
    r"(.*\n){1,3}\[?\s*\{\s*\"": "JSON below other lines (delete those)",
    r"(.*\n)?\d+:[\d:.]+\W+\d+:\d": "a label file",
}


def wrong_kind(source: Source, kind: str = "") -> GaonengError:
    if not source.start.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        return source.error("is empty. Download or export the comments again.")
    kind = kind or _kind_of(source)
    cause = f"is {kind}, not a comment file." if kind else "is not a comment file."
    return source.error(f"{cause} {REMEDY}")


def _kind_of(source: Source) -> str:
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, source.start, re.DOTALL):
            return kind
    return next((kind for start, kind in _OPENINGS.items() if re.match(start, source.head)), "")
