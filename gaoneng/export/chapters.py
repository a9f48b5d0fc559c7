"""Chapter lines for the description of a video on YouTube or bilibili.

YouTube shows no chapters at all unless the first is at 00:00, there are three or more, and each
lasts ten seconds. bilibili makes a link of every time, so the same lines serve it.
"""

import math
import re

from gaoneng.export.clip_list import ClipList
from gaoneng.timeline.spans import clock

SHORTEST_SECONDS = 10
FEWEST = 3

# YouTube refuses angle brackets; both sites make links of mentions and hashtags.
_INERT = str.maketrans("<>@#", "＜＞＠♯")
# They also make links of times (bilibili even with a full-width colon) and of addresses.
_LINKING_COLON = re.compile(r"(?<=\d)[:：](?=\d)|:(?=//)")
_LINKING_DOT = re.compile(r"(?<=[A-Za-z0-9])\.(?=[A-Za-z]{2})")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")


def format_chapters(edit: ClipList) -> str:
    """A chapter where each clip starts; of two that start too close, the better one."""
    if not edit.clips:
        return ""
    latest = math.inf if edit.duration is None else edit.duration - SHORTEST_SECONDS
    titles: dict[int, str] = {}

    def add(seconds: float, title: str) -> None:
        start = int(min(seconds, latest))
        start = start if start >= SHORTEST_SECONDS else 0
        if all(abs(start - other) >= SHORTEST_SECONDS for other in titles):
            titles[start] = title

    for rank, clip in enumerate(edit.clips, 1):
        # A title of punctuation alone, such as ？？？, is taken for the mark after the time.
        title = clip.title if re.search(r"\w", clip.title) else f"Clip {rank} {clip.title}"
        add(clip.start, _inert(title))
    opening, rest = ("开场", "其余") if _is_chinese("".join(titles.values())) else ("Start", "Rest")
    add(0, opening)
    for _, clip in reversed(edit.in_time_order()):
        if len(titles) < FEWEST and clip.end <= latest:
            add(clip.end, rest)
    hours = "" if max(titles) >= 3600 else "00:"
    return "".join(
        f"{clock(start).removeprefix(hours)} {title}\n" for start, title in sorted(titles.items())
    )


def _inert(title: str) -> str:
    """Put look-alikes in place of the characters that the sites act on."""
    title = _LINKING_COLON.sub("\N{RATIO}", title.translate(_INERT))
    return _LINKING_DOT.sub("\N{ONE DOT LEADER}", title)


def _is_chinese(text: str) -> bool:
    return len(_HAN.findall(text)) > 2 * len(_KANA.findall(text))
