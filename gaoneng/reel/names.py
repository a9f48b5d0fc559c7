"""Users' text as the name of a chapter or a file."""

from gaoneng.text.plain import visible_line, within_bytes
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock

CHAPTER_BYTES = 250  # MP4 keeps a chapter's length in one byte
TITLE_BYTES = 120  # of a file name's 255
# What Windows refuses in a name becomes its full-width twin, so "why?" still reads as a question.
_FIT_FOR_FILES = str.maketrans('<>:"/\\|?*', "＜＞：＂／＼｜？＊")


def chapter_name(clip: Clip) -> str:
    return within_bytes(visible_line(clip.title), CHAPTER_BYTES) or clock(clip.start)


def file_name(rank: int, count: int, clip: Clip) -> str:
    """The first of `count` clips, at 1:29:12 → '01_012912_我养你啊.mp4'."""
    fit = visible_line(clip.title).translate(_FIT_FOR_FILES)
    title = within_bytes(fit, TITLE_BYTES).strip(". ")
    number = str(rank).zfill(max(2, len(str(count))))
    return "_".join(filter(None, [number, clock(clip.start).replace(":", ""), title])) + ".mp4"
