"""Reading a file as a story, whichever of the two kinds it is."""

import re
import unicodedata
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import decode_text, opened
from gaoneng.progress import Progress
from gaoneng.recap.cast import in_plain_case
from gaoneng.recap.screenplay import parse_screenplay
from gaoneng.recap.story import Story
from gaoneng.recap.subtitles import is_danmaku, is_subtitles, parse_subtitles

# A feature's screenplay is about 0.25 MiB. Subtitles can be mostly typesetting and fonts.
MAX_BYTES = 32 << 20
MAX_SCREENPLAY = 4 << 20
MAX_LINES = 100_000

WANTED = "a screenplay (plain text or Fountain) or subtitles (SRT, VTT or ASS)"
_DOCUMENTS = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf": "a word processor's file or an archive",
    rb"(?s).{0,200}<FinalDraft": "a Final Draft file",
}
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "\xa0": " ", "\u202f": " ", "\u3000": "  ", "\u2028": "\n", "\x85": "\n"}
)
_INVISIBLE = re.compile(
    "\x1b\\[[\\d;]*m|[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff]"
)


def read_story(path: Path, encoding: str | None, progress: Progress) -> Story:
    text = _text_of(path, encoding)
    if is_subtitles(text):
        if is_danmaku(text):
            raise GaonengError(f"{path} holds danmaku, not subtitles. Give it as --comments.")
        scenes, damaged = parse_subtitles(text)
        if not scenes:
            raise GaonengError(f"{path} has no speech with readable times. Give {WANTED}.")
        if damaged:
            progress.note(f"{path.name}: cues skipped for damaged or impossible times: {damaged}")
    elif len(text) > MAX_SCREENPLAY:
        raise _too_big(path, f"{MAX_SCREENPLAY >> 20} MiB of text")
    elif not (scenes := parse_screenplay(text)):
        raise GaonengError(f"{path} is neither a screenplay nor subtitles. Give {WANTED}.")
    story = Story(tuple(scenes))
    if len(story.lines) > MAX_LINES:
        raise _too_big(path, f"{MAX_LINES:,} lines")
    return in_plain_case(story)


def _text_of(path: Path, encoding: str | None) -> str:
    with opened(path, WANTED) as file:
        data = file.read(MAX_BYTES + 1)
    for signature, kind in _DOCUMENTS.items():
        if re.match(signature, data):
            raise GaonengError(f"{path} is {kind}. Save the screenplay as plain text or Fountain.")
    # No text has two NUL characters in a row, and nearly every video or picture does.
    if b"\0" * 8 in data[:4096].rstrip(b"\0"):
        raise GaonengError(f"{path} is not a text file. Give {WANTED}.")
    if len(data) > MAX_BYTES:
        raise _too_big(path, f"{MAX_BYTES >> 20} MiB")
    text = re.sub(r"\r\r?\n|\r", "\n", "".join(decode_text([data], path, encoding)))
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text.translate(_PLAIN)))
    if not text.strip():
        raise GaonengError(f"{path} is empty. Give {WANTED}.")
    return text


def _too_big(path: Path, limit: str) -> GaonengError:
    return GaonengError(f"{path} is over the limit of {limit}. Give one film or episode at a time.")
