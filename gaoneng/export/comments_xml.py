"""Comments as bilibili's XML, which players and upload tools read."""

from collections.abc import Iterable
from xml.sax.saxutils import escape

from gaoneng.recordings.kinds import CLIP_MARK
from gaoneng.text.plain import one_line

USUAL_SIZE = 25


def format_comments(comments: Iterable[tuple[float, int, int, str]]) -> str:
    """From each one's time, mode, colour and text. Who sent it, and when, are left out."""
    lines = [
        f'<d p="{time:.3f},{mode},{USUAL_SIZE},{colour},0,0,{number:x},{number}">'
        f"{escape(one_line(text))}</d>\n"
        for number, (time, mode, colour, text) in enumerate(comments, 1)
    ]
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<i>{CLIP_MARK}\n{"".join(lines)}</i>\n'
