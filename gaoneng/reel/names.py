"""Users' text as the name of a chapter or a file."""

import unicodedata

from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock

CHAPTER_BYTES = 250  # MP4 keeps a chapter's length in one byte
TITLE_BYTES = 120  # of a file name's 255
# What Windows refuses in a name becomes its full-width twin, so "why?" still reads as a question.
_FIT_FOR_FILES = str.maketrans('<>:"/\\|?*', "＜＞：＂／＼｜？＊")


def one_line(text: str) -> str:
    """`text` with single spaces, and none of the characters that take up no room."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if c.isprintable() and not "\ufe00" <= c <= "\ufe0f").strip()


def chapter_name(clip: Clip) -> str:
    return _within(one_line(clip.title), CHAPTER_BYTES) or clock(clip.start)


def file_name(rank: int, count: int, clip: Clip) -> str:
    """The first of `count` clips, at 1:29:12 → '01_012912_我养你啊.mp4'."""
    title = _within(one_line(clip.title).translate(_FIT_FOR_FILES), TITLE_BYTES).strip(". ")
    number = str(rank).zfill(max(2, len(str(count))))
    return "_".join(filter(None, [number, clock(clip.start).replace(":", ""), title])) + ".mp4"


def _within(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
