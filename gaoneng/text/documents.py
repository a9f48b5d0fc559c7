"""Reading a screenplay or subtitles as clean text."""

import re
import unicodedata
from pathlib import Path

from gaoneng.errors import GaonengError
from gaoneng.files import decode_text, opened

MAX_BYTES = 32 << 20  # subtitles can be mostly typesetting and fonts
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


def read_document(path: Path, wanted: str, encoding: str | None) -> str:
    with opened(path, wanted) as file:
        data = file.read(MAX_BYTES + 1)
    for signature, kind in _DOCUMENTS.items():
        if re.match(signature, data):
            raise GaonengError(f"{path} is {kind}. Save the screenplay as plain text or Fountain.")
    # No text has two NUL characters in a row, and nearly every video or picture does.
    if b"\0" * 8 in data[:4096].rstrip(b"\0"):
        raise GaonengError(f"{path} is not a text file. Give {wanted}.")
    if len(data) > MAX_BYTES:
        raise too_big(path, f"{MAX_BYTES >> 20} MiB")
    text = re.sub(r"\r\r?\n|\r", "\n", "".join(decode_text([data], path, encoding)))
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text.translate(_PLAIN)))
    if not text.strip():
        raise GaonengError(f"{path} is empty. Give {wanted}.")
    return text


def too_big(path: Path, limit: str) -> GaonengError:
    return GaonengError(f"{path} is over the limit of {limit}. Give one film or episode at a time.")
