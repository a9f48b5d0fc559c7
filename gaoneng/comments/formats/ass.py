"""Comments drawn as ASS subtitles, by Danmaku2ASS, biliass, DanmakuFactory or bililive-go."""

import re
from functools import lru_cache
from itertools import compress

import numpy as np

from gaoneng.comments.collector import BOTTOM, POSITIONED, REVERSE, TOP, Collector
from gaoneng.comments.model import SCROLLING, WHITE
from gaoneng.comments.source import Source
from gaoneng.comments.wrong_kind import wrong_kind

USUAL_FIELDS = "Layer,Start,End,Style,Name,MarginL,MarginR,MarginV,Effect,Text"
STYLE_MODES = {
    "TOP": TOP,
    "BTM": BOTTOM,
    "SP": POSITIONED,
    "MSG": POSITIONED,
    "message_box": POSITIONED,
}
PLACED_SHARE = 0.8
"""Of the lines of an unknown converter, which must be placed by hand unlike a film's dialogue."""

_CONVERTER = re.compile(r"(?i:danmaku|biliass|danmu)|弹幕|彈幕|Style: *R2L,")
_PATTERNS = {
    # Danmaku2ASS and biliass put positioned comments on layer -1.
    "layer": r"(?P<layer>-?)[^,\n]*+,",
    "start": r" *+(?P<minutes>-?\d{1,9}:\d\d?):(?P<seconds>\d\d?(?:\.\d++)?) *+,",
    "style": r"(?P<style>[^,\n]*+),",
    # A move off the left edge is the default, and passing over it leaves few distinct tags.
    "text": r"(?:\{\\move\(\d++,[ \d]++, ?-[ \d,]++\)(?=[^}\n]*+\}))?"
    r"(?P<tags>(?:(?<=\))[^}\n]*+\})?(?:\{\\[^}\n]*+\})*)(?P<text>.*+)",
}
_MOVE = re.compile(r"\\move\( *(-?\d++)[^,(]*+,[^,(]*+, *(-?\d+)")
_COLOUR = re.compile(r"\\1?c&H([0-9A-Fa-f]{1,8})")
_DRAWING = re.compile(r"\\p[1-9]")
_MARKUP = re.compile(r"\\[\\{}Nh\u200b]|\{\\[^{}]*+\}|\u2007")
_MEANINGS = {
    "\\\\": "\\",
    "\\\u200b": "\\",
    "\\{": "{",
    "\\}": "}",
    "\\N": "\n",
    "\\h": " ",
    "\u2007": " ",
}


def recognises(source: Source) -> bool:
    return source.head[:13].lower() == "[script info]"


def record_end(source: Source) -> bytes:
    return b"\n"


def read(source: Source, found: Collector) -> None:
    if not is_danmaku(source.head):
        raise wrong_kind(source, "a subtitle file")
    pattern = _event_pattern(source)
    # A third quicker, but its fields may run past a line's end. None did if every line matched.
    quick = re.compile(re.sub(r"\[\^([,}])\\n\]", r"[^\1]", pattern.pattern))
    has_names = _is_bililive_go(source.head)
    for block in source.blocks("\n"):
        lines, dialogues = block.count("\n"), block.count("\nDialogue:")
        events = quick.findall(block) if dialogues == lines else []
        if len(events) < lines:
            events = pattern.findall(block)
        if events:
            columns = dict(zip(pattern.groupindex, zip(*events, strict=True), strict=True))
            _add(_without_names(columns) if has_names else columns, found)
        if broken := dialogues - len(events):
            if lines == 1:  # the last line is always a block of its own
                source.cut_short = True
            else:
                found.skip_damaged(broken)


def is_danmaku(head: str) -> bool:
    header, *events = re.split("[\r\n]Dialogue:", head, maxsplit=200)[:200]
    # A subtitle's title may mention danmaku, and a file of fixed comments has nothing moving.
    marked = bool(_CONVERTER.search(header))
    moving = ["\\move(" in event or ",Banner;" in event for event in events]
    placed = sum(moves or "\\pos(" in event for moves, event in zip(moving, events, strict=True))
    if marked:
        return placed > 0 or not events or _is_bililive_go(head)
    return placed >= PLACED_SHARE * len(events) and any(moving)


def _is_bililive_go(head: str) -> bool:
    head = head.replace("\r", "\n")
    titled = re.search(r"\nTitle: (Bilibili|Douyin|Douyu) Danmaku\s", head[:500])
    return bool(titled) and "\nStyle: Danmaku," in head and "\\move(" not in head


def _without_names(columns: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """bililive-go writes a comment as 'name: words', and gifts and Super Chats in other styles."""
    chat = [style == "Danmaku" for style in columns.get("style", ())]
    kept = {name: tuple(compress(column, chat)) for name, column in columns.items()}
    parted = [text.split(": ", 1) for text in kept["text"]]
    senders = tuple(parts[0] if len(parts) > 1 else "" for parts in parted)
    return kept | {"sender": senders, "text": tuple(parts[-1] for parts in parted)}


def _event_pattern(source: Source) -> re.Pattern[str]:
    declared = re.search(r"\[Events\]\s+Format:([^\r\n]*)", source.head)
    fields = (declared[1] if declared else USUAL_FIELDS).lower().replace(" ", "").split(",")
    if "start" not in fields or fields[-1] != "text" or len(set(fields)) < len(fields):
        fields = USUAL_FIELDS.lower().split(",")
    return re.compile(r"\nDialogue: *+" + "".join(_PATTERNS.get(f, r"[^,\n]*+,") for f in fields))


def _add(columns: dict[str, tuple[str, ...]], found: Collector) -> None:
    # Converters write a space that matters as U+2007.
    texts = [text.strip(" ") for text in columns["text"]]
    size = len(texts)
    blank = ("",) * size
    looks = map(_look, columns["tags"], columns.get("style", blank), columns.get("layer", blank))
    modes, colours = np.divmod(np.fromiter(looks, np.int64, size), WHITE + 1)
    times = np.fromiter(map(_seconds_at_minute, columns["minutes"]), np.float64, size)
    signs = np.copysign(1, times)
    times += signs * np.fromiter(map(float, columns["seconds"]), np.float64, size)
    joined = "".join(texts)
    if "\\" in joined or "\u2007" in joined:
        for row in compress(range(size), ["\\" in text or "\u2007" in text for text in texts]):
            texts[row] = _MARKUP.sub(lambda markup: _MEANINGS.get(markup[0], ""), texts[row])
    found.add_columns(times.round(3), texts, columns.get("sender"), modes=modes, colours=colours)


@lru_cache(maxsize=1 << 13)
def _seconds_at_minute(clock: str) -> float:
    hours, minutes = clock.split(":")
    seconds = abs(float(hours)) * 3600 + int(minutes) * 60
    return -seconds if hours.startswith("-") else seconds


@lru_cache(maxsize=1 << 15)
def _look(tags: str, style: str, layer: str) -> int:
    """The mode, above the 24 bits of the colour."""
    if layer or _DRAWING.search(tags):
        mode = POSITIONED
    elif style in STYLE_MODES:
        mode = STYLE_MODES[style]
    elif move := _MOVE.search(tags):
        mode = REVERSE if float(move[1]) < float(move[2]) else SCROLLING
    else:
        mode = BOTTOM if "\\an2" in tags else TOP if "\\pos" in tags else SCROLLING
    colour = WHITE
    if written := _COLOUR.search(tags):
        blue_first = int(written[1], 16) & WHITE
        colour = int.from_bytes(blue_first.to_bytes(3), "little")
    return mode << 24 | colour
