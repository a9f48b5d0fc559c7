"""Reading SRT, WebVTT and ASS as cues, and writing SRT."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.errors import GaonengError
from gaoneng.progress import Progress
from gaoneng.text.documents import read_document
from gaoneng.text.folding import is_unspaced
from gaoneng.timeline.cues import Cue, Speech
from gaoneng.timeline.spans import Span

WANTED = "subtitles as SRT, VTT or ASS"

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
# SRT has no escapes, and players obey both HTML and ASS tags in it.
_INERT = str.maketrans("<>{}\\", "＜＞｛｝＼")
# Lenient players start a new cue at any line with such times in it.
_LIKE_A_TIME = re.compile(r"(?<=\d):(?=\d+[.,]\d)")


def read_subtitles(path: Path, encoding: str | None, progress: Progress) -> Speech:
    text = read_document(path, WANTED, encoding)
    if not is_subtitles(text):
        raise GaonengError(f"{path} has no times; give {WANTED}")
    return speech_of(rows_in(text, path, progress))


def speech_of(rows: Iterable[Cue]) -> Speech:
    """One speaker's rows that are shown together become one cue. Subtitles cover all of a video."""
    together = groupby(rows, lambda row: row._replace(text=""))
    cues = (cue._replace(text=" ".join(row.text for row in same)) for cue, same in together)
    return Speech.of(cues, [Span(0, MAX_SECONDS)])


def format_srt(cues: Iterable[Cue]) -> str:
    from pysubs2 import SSAEvent, SSAFile, make_time

    subtitles = SSAFile()
    subtitles.extend(
        SSAEvent(
            make_time(s=start), make_time(s=end), _LIKE_A_TIME.sub("：", text.translate(_INERT))
        )
        for start, end, text, *_ in cues
    )
    return subtitles.to_string("srt")


def is_subtitles(text: str) -> bool:
    return bool(_CUE_TIMES.search(text) or _ASS_EVENT.search(text) or text.startswith("WEBVTT"))


def _is_danmaku(text: str) -> bool:
    """Whether an ASS file draws scrolling comments."""
    return 2 * text.count("\\move(") > len(_ASS_EVENT.findall(text)) > 0


def rows_in(text: str, path: Path, progress: Progress) -> list[Cue]:
    """The rows of a file that has some. Its damaged cues get a note."""
    if _is_danmaku(text):
        raise GaonengError(f"{path} holds danmaku, not subtitles. Give it as --comments.")
    rows, damaged = parse_subtitles(text)
    if not rows:
        raise GaonengError(f"{path} has no speech with readable times. Give {WANTED}.")
    if damaged:
        progress.note(f"{path.name}: cues skipped for damaged or impossible times: {damaged}")
    return rows


def parse_subtitles(text: str) -> tuple[list[Cue], int]:
    """A cue for each row of speech, and the number of cues that were skipped as damaged."""
    if _ASS_EVENT.search(text):
        cues, unread = _ass_cues(text)
    else:
        cues = list(_srt_or_vtt_cues(text))
        unread = sum(row.count(":") > 1 and "-->" in row for row in text.split("\n")) - len(cues)
    sound = [cue for cue in cues if 0 <= cue.start <= cue.end <= MAX_SECONDS]
    sound.sort(key=lambda cue: cue.start)
    return _in_one_script(list(spoken_rows(sound))), unread + len(cues) - len(sound)


def _srt_or_vtt_cues(text: str) -> Iterator[Cue]:
    """SRT and WebVTT. pysubs2 would run WebVTT's notes and cue names into the speech."""
    _, *parts = _CUE_TIMES.split(text)
    for start, end, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # The cue's text ends at a blank line, or at the next cue's number if none precedes it.
        said = re.split(r"\n[ \t]*\n|\n\d+ *\n$|\n.*-->", body.replace("\n \n", "\n", 1))
        first = said[0] or (said[1] if len(said) > 2 else "")
        yield Cue(_seconds(start), _seconds(end), first)


def _seconds(time: str) -> float:
    fields = reversed(time.replace(",", ".").split(":"))
    return round(sum(float(field) * unit for field, unit in zip(fields, (1, 60, 3600))), 3)  # noqa: B905


def _ass_cues(text: str) -> tuple[list[Cue], int]:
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
        Cue(
            event.start / 1000,
            event.end / 1000,
            event.plaintext,
            speaker="" if _NOT_A_SPEAKER.fullmatch(event.name.strip()) else event.name.strip(),
        )
        for event in SSAFile.from_string("\n".join(["[Events]", *plain]), "ass")
        if not _DRAWN.search(event.text)
    ]
    return cues, len(events) - len(whole)


def spoken_rows(cues: Sequence[Cue]) -> Iterator[Cue]:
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
            rows[row] = cue.end
            if re.search(r"\w", row) and shown.get(row, -1) + 0.1 < cue.start:
                yield cue._replace(text=row, speaker=speaker)
        shown = rows or shown


def _in_one_script(rows: list[Cue]) -> list[Cue]:
    """If Chinese subtitles have a translation under each line, keep only the Chinese."""
    chinese = [row for row in rows if is_unspaced(row.text)]
    starts = Counter(row.start for row in chinese)
    doubled = sum(row.start in starts for row in rows) - len(chinese)
    return chinese if 2 * doubled > len(starts) > len({r.start for r in rows}) / 2 else rows
