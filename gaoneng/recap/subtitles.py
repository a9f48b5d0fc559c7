"""Subtitles, parsed into sentences and split into scenes at pauses."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.recap.language import is_closed, is_unspaced, joined, length
from gaoneng.recap.story import Line, Scene
from gaoneng.timeline.spans import Span

SCENE_PAUSE = 6.0  # seconds
LONGEST_SCENE = 180.0
SENTENCE_PAUSE = 2.0
LONGEST_SENTENCE = 40  # words

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,3})?"
_CUE_TIMES = re.compile(rf"(?m)^[ \t]*({_TIME}) *--> *({_TIME}).*$")
_ASS_EVENT = re.compile(r"(?m)^[ \t]*Dialogue: ?[^,\n]*,\d+:\d\d:\d\d")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>\n]+)>")
_TAG = re.compile(r"<rt>[^<>]*</rt>|</?[A-Za-z\d][^<>\n]*>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|[♪♫].*")
_LABEL = re.compile(r"([A-Z][A-Z .'-]{1,24}): +")
_CREDIT = re.compile(
    r"(?i)https?://|www\.|\b(?:subtitles?|subs|sync(?:ed)?|corrected|captions?)\b.{0,20}\bby\b"
    r"|字幕[组組]|(?:翻译|翻譯|校对|校對|时间轴|時間軸|压制|壓制)[:：]"
)
_NOT_A_SPEAKER = re.compile(r"(?i)|default|ntp|\d+")
_DRAWN = re.compile(r"\\(?:move\(|p[1-9]|k[fo]?\d)")


def is_subtitles(text: str) -> bool:
    return bool(_CUE_TIMES.search(text) or _ASS_EVENT.search(text) or text.startswith("WEBVTT"))


def is_danmaku(text: str) -> bool:
    """Whether an ASS file draws scrolling comments."""
    return 2 * text.count("\\move(") > len(_ASS_EVENT.findall(text)) > 0


def parse_subtitles(text: str) -> tuple[list[Scene], int]:
    """The scenes, and the number of cues that were skipped as damaged."""
    if _ASS_EVENT.search(text):
        cues, unread = _ass_cues(text)
    else:
        cues = list(_arrowed_cues(text))
        unread = sum(row.count(":") > 1 and "-->" in row for row in text.split("\n")) - len(cues)
    sound = [cue for cue in cues if cue.span and 0 <= cue.span.start <= cue.span.end <= MAX_SECONDS]
    sound.sort(key=lambda cue: _span(cue).start)
    lines = _whole_sentences(_in_one_script(list(_spoken(sound))))
    return [Scene(tuple(scene)) for scene in _split(lines)], unread + len(cues) - len(sound)


def _span(line: Line) -> Span:
    assert line.span is not None
    return line.span


def _arrowed_cues(text: str) -> Iterator[Line]:
    """SRT and WebVTT. pysubs2 would run WebVTT's notes and cue names into the speech."""
    _, *parts = _CUE_TIMES.split(text)
    for start, end, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # The cue's text ends at a blank line, or at the next cue's number if none precedes it.
        said = re.split(r"\n[ \t]*\n|\n\d+ *\n$|\n.*-->", body.replace("\n \n", "\n", 1))
        first = said[0] or (said[1] if len(said) > 2 else "")
        yield Line(first, "", Span(_seconds(start), _seconds(end)))


def _seconds(time: str) -> float:
    fields = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(field) * unit for field, unit in zip(fields, (1, 60, 3600))), 3)  # noqa: B905


def _ass_cues(text: str) -> tuple[list[Line], int]:
    from pysubs2 import SSAFile

    events = [row.strip() for row in text.split("\n") if row.lstrip().startswith("Dialogue:")]
    whole = [
        row for row in events if re.match(r"[^,]*(?:,\d+:\d\d:\d\d[.:]\d+){2}(?:,[^,]*){7}", row)
    ]
    # Layers and margins are of no use here, and one that is mistyped would stop pysubs2.
    plain = (
        re.sub(r"^[^,]*((?:,[^,]*){4})(?:,[^,]*){3}", r"Dialogue: 0\1,0,0,0", r) for r in whole
    )
    cues = [
        Line(
            event.plaintext,
            "" if _NOT_A_SPEAKER.fullmatch(event.name.strip()) else event.name.strip(),
            Span(event.start / 1000, event.end / 1000),
        )
        for event in SSAFile.from_string("\n".join(["[Events]", *plain]), "ass")
        if not _DRAWN.search(event.text)
    ]
    return cues, len(events) - len(whole)


def _spoken(cues: Sequence[Line]) -> Iterator[Line]:
    """Each row of speech, without markup, sounds and credits, and without rolling repeats."""
    shown: dict[str, float] = {}
    for cue in cues:
        if _CREDIT.search(cue.text):
            continue
        speaker, rows = cue.speaker, {}
        marked = _VOICE.sub("\0\\1\0", cue.text)
        for row in _SOUND.sub("", html.unescape(_TAG.sub("", marked))).split("\n"):
            row, dashes = re.subn(r"^\s*(?:[-–—]+|>>)\s*", "", row)
            if named := re.match("\0([^\0]*)\0", row) or _LABEL.match(row):
                speaker, row = named[1].strip(), row[named.end() :]
            elif dashes:
                speaker = cue.speaker
            row = " ".join(re.sub("\0[^\0]*\0|\0", "", row).split())
            rows[row] = _span(cue).end
            if re.search(r"\w", row) and shown.get(row, -1) + 0.1 < _span(cue).start:
                yield Line(row, speaker, cue.span)
        shown = rows or shown


def _in_one_script(rows: list[Line]) -> list[Line]:
    """Of Chinese subtitles with a translation under each line, the Chinese."""
    chinese = [row for row in rows if is_unspaced(row.text)]
    starts = Counter(_span(row).start for row in chinese)
    doubled = sum(_span(row).start in starts for row in rows) - len(chinese)
    return chinese if 2 * doubled > len(starts) > len({_span(r).start for r in rows}) / 2 else rows


def _whole_sentences(rows: Sequence[Line]) -> list[Line]:
    """Rows joined until a sentence ends. Chinese subtitles leave out full stops, so not those."""
    lines: list[Line] = []
    for row in rows:
        if lines and _runs_on(lines[-1], row):
            last = lines.pop()
            span = Span(_span(last).start, max(_span(last).end, _span(row).end))
            mark = "，" if is_unspaced(last.text[-1]) else ""
            text = joined([last.text.removesuffix("...") + mark, row.text.removeprefix("...")])
            row = Line(text, row.speaker, span)
        lines.append(row)
    return lines


def _runs_on(last: Line, row: Line) -> bool:
    pause = _span(row).start - _span(last).end
    if last.speaker != row.speaker or pause > SENTENCE_PAUSE:
        return False
    if length(last.text) + length(row.text) > LONGEST_SENTENCE:
        return False
    if is_unspaced(last.text):
        return pause < 0 and not is_closed(last.text)
    return not is_closed(last.text) or (row.text.startswith("...") or row.text[0].islower())


def _split(lines: list[Line]) -> Iterator[list[Line]]:
    """At every long pause; then a scene that is still too long, at its longest."""
    pauses, spoken_until = [], 0.0
    for line in lines:
        pauses.append(_span(line).start - spoken_until)
        spoken_until = max(
            spoken_until, min(_span(line).end, _span(line).start + LONGEST_SCENE / 6)
        )
    starts = [at for at, pause in enumerate(pauses) if not at or pause >= SCENE_PAUSE]
    waiting = list(pairwise([*starts, len(lines)]))[::-1]
    while waiting:
        start, end = waiting.pop()
        if _span(lines[end - 1]).start - _span(lines[start]).start <= LONGEST_SCENE:
            yield lines[start:end]
            continue
        edge = max((end - start) // 5, 1)
        cut = max(range(start + edge, end - edge + 1), key=pauses.__getitem__)
        waiting += [(cut, end), (start, cut)]
