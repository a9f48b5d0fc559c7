"""Templates, and users' text as the name of a chapter or a file."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from gaoneng.text.file_names import fit_name
from gaoneng.text.plain import one_line, visible_line, within_bytes
from gaoneng.timeline.clip import Clip
from gaoneng.timeline.spans import clock
from gaoneng.timeline.video import Video

CHAPTER_BYTES = 250  # MP4 keeps a chapter's length in one byte
TITLE_BYTES = 120  # of a file name's 255
DEFAULT_NAME = "{rank}_{time}_{title}"
FIELDS = ("title", "rank", "time", "streamer", "date", "room", "video", "quotes")
SHOWN_QUOTES = 3
_FIELD = re.compile(r"\{(\w+)\}")
# What Windows refuses in a name becomes its full-width twin, so "why?" still reads as a question.
_FIT_FOR_FILES = str.maketrans('<>:"/\\|?*', "＜＞：＂／＼｜？＊")
_UNKNOWN = "\0"
# An unknown field takes its brackets with it, and the mark that joined it to the rest.
_BRACKETED = re.compile(rf"[【\[(（「《]{_UNKNOWN}[】\])）」》]")
_JOINED = re.compile(
    rf"(?m)^(?:{_UNKNOWN}[ _|｜·:：-]*)+|[ _|｜·-]*{_UNKNOWN}(?=[ _|｜·-]|$)|{_UNKNOWN}"
)

Fields = Mapping[str, str]


def check_template(template: str) -> str:
    """Refuse a mistyped field. Other braces are only text."""
    for name in _FIELD.findall(template):
        if name not in FIELDS and (near := get_close_matches(name.lower(), FIELDS, 1, 0.75)):
            raise ValueError(f"has no field {{{name}}}; write {{{near[0]}}}")
    return template


def fields_of(clip: Clip, rank: int, video: Video | None = None) -> dict[str, str]:
    stamp = video.parts[video.time_map.part_at(clip.start)].stamp if video and video.parts else None
    quotes = [quote for quote in clip.quotes if quote != clip.title][:SHOWN_QUOTES]
    fields = {
        "title": clip.title,
        "rank": str(rank),
        "time": clock(clip.start),
        "streamer": stamp.streamer if stamp else "",
        # A night that runs past midnight keeps the date on which it began.
        "date": video.parts[0].stamp.date if video and video.parts else "",
        "room": stamp.title if stamp else "",
        "video": video.name if video else "",
        "quotes": " / ".join(quotes),
    }
    return {name: one_line(value) for name, value in fields.items()}


def fill(template: str, fields: Fields) -> str:
    """'【{streamer}】{title}' → '【阿梓】我养你啊', or with no streamer known, '我养你啊'."""
    lines = "\n".join(map(one_line, template.splitlines()))
    text = _FIELD.sub(lambda field: fields.get(field[1], field[0]) or _UNKNOWN, lines)
    text = _JOINED.sub("", _BRACKETED.sub(_UNKNOWN, text))
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def unfilled(template: str, fields: Fields) -> str:
    """The title without what `template` adds, if it has that already, as in a clips.json."""
    before, mark, after = fill(template, {**fields, "title": "\uffff"}).partition("\uffff")
    title = fields["title"]
    before, after = (text.replace("\n", " ") for text in (before, after))
    is_filled = mark and title.startswith(before) and title.endswith(after)
    return title[len(before) : len(title) - len(after)] if is_filled else title


def chapter_name(clip: Clip) -> str:
    return within_bytes(visible_line(clip.title), CHAPTER_BYTES) or clock(clip.start)


def file_stem(template: str, fields: Fields, count: int) -> str:
    """By default, the first of `count` clips, at 1:29:12 → '01_012912_我养你啊'."""
    short = {
        name: within_bytes(visible_line(value).translate(_FIT_FOR_FILES), TITLE_BYTES).strip(". ")
        for name, value in fields.items()
    }
    short["rank"] = fields["rank"].zfill(max(2, len(str(count))))
    short["time"] = fields["time"].replace(":", "")
    stem = fill(template.removesuffix(".mp4"), short).translate(_FIT_FOR_FILES).strip(". ")
    return fit_name(f"{stem or short['rank']}.mp4").removesuffix(".mp4")
