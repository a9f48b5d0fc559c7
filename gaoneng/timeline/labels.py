"""Label files: the highlights that a person typed, a start and an end on each line."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments.clock import parse_time
from gaoneng.comments.digits import GROUPED_BY_DOTS, NUMBER, decimal_mark, ungrouped
from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.comments.sheets import is_workbook, sheets
from gaoneng.comments.time_units import DAY
from gaoneng.errors import GaonengError
from gaoneng.files import decode_text, opened
from gaoneng.timeline.label_header import Header, read_header
from gaoneng.timeline.label_line import TIMECODE, Typed, opens_with_a_span, split_line, tidy_title
from gaoneng.timeline.spans import Span, precise_clock

MAX_BYTES = 4 << 20
MAX_LINE = 2000
NOTES_SHOWN = 20
HOUR = 3600
USUAL_FRAME_RATES = (30, 60, 120)

_HAS_A_TIME = (
    r"\W*\d+\b(?![-/年]\d\d?[-/月])|.*\d[:：分]\d|(?:NaN|n/?a|null|-)?[\s,;]+\d"
    r"|[^,;\t]*[,;\t]\d+(?:\.\d+)?(?:[,;\t]|$)"
)
_EXPONENT = r"(?<![^,;\t\r\n\"])\d\.\d+[eE][-+]\d\d?(?![^,;\t\r\n\"])"


class Labels(NamedTuple):
    spans: list[Span]
    """In the file's order, and not merged."""
    notes: tuple[str, ...]
    titles: list[str]
    """What was typed after each span."""


def read_labels(
    path: Path,
    encoding: str | None = None,
    *,
    length: float | None = None,
    frame_rate: float | None = None,
) -> Labels:
    """The spans of a label file. A line that makes no sense is skipped and named, never guessed.

    The video's `length` and `frame_rate`, where known, settle what editors and Excel leave open.
    """
    return parse_labels(label_lines(path, encoding), path, length, frame_rate)


def parse_labels(
    lines: list[str], path: Path, length: float | None, frame_rate: float | None
) -> Labels:
    header, typed, faults = _split(lines)
    reader = _TimeReader(header, typed.values(), frame_rate)
    spans, titles = [], []
    for number, line in typed.items():
        try:
            spans.append(reader.span(line))
            titles.append(line.title)
        except ValueError as fault:
            faults[number] = str(fault)
    skipped = [f"line {number} {fault}" for number, fault in sorted(faults.items())]
    if not spans and any(re.search(r"\w", line) and not _is_remark(line) for line in lines):
        raise _no_labels(path, skipped[0] if skipped else "")
    if doubt := _doubt(spans, list(typed.values()), header):
        raise _no_labels(path, doubt)
    notes = [f"{path.name} {fault}, so it was skipped." for fault in skipped[:NOTES_SHOWN]]
    if len(skipped) > NOTES_SHOWN:
        notes.append(f"{path.name} has {len(skipped) - NOTES_SHOWN} more lines that were skipped.")
    if not spans:
        return Labels([], (f"{path.name} holds no labels.",), [])
    spans, remark = _in_video_time(spans, list(typed.values()), length, reader.hour)
    return Labels(spans, (*notes, *[f"{path.name} {remark}"] * bool(remark)), titles)


def format_labels(spans: Iterable[Span], titles: Sequence[str] = ()) -> str:
    """A label file's text, to the millisecond."""
    lines = []
    for span, title in zip_longest(spans, titles, fillvalue=None):
        if span is not None:
            words = " ".join((title or "").split())
            if tidy_title(f" {words}") != words or opens_with_a_span(words):
                words = '"' + words.replace('"', '""') + '"'
            lines.append(f"{_exact_clock(span.start)} {_exact_clock(span.end)} {words}".rstrip())
    return "".join(f"{line}\n" for line in lines)


def label_lines(path: Path, encoding: str | None) -> list[str]:
    with opened(path, "a label file") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise GaonengError(
            f"{path} is over {MAX_BYTES >> 20} MiB, too big for labels. Give a label file."
        )
    if is_workbook(data):
        rows = next(iter(sheets([data], path).values()), [])
        text = "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
    else:
        text = "".join(decode_text([data], path, encoding))
    text = re.sub("[\ufeff\u200b\u200e\u200f\0]", "", text)
    text = re.sub(_EXPONENT, lambda number: f"{float(number[0]):f}", text)  # as NumPy saves
    return [line[:MAX_LINE].strip(" ") for line in re.split(r"\r\n|[\r\n]", text)]


def _is_remark(line: str) -> bool:
    return line.startswith(("#", "//")) and not re.match(r"#(N/A|[A-Z/0]+[!?])", line)


def _split(lines: list[str]) -> tuple[Header, dict[int, Typed], dict[int, str]]:
    """The header; and by their numbers, the lines with two times and what the others lack."""
    header, typed, faults = Header(), dict[int, Typed](), {}
    for number, line in enumerate(lines, 1):
        if not re.search(r"\w", line):
            continue
        if _is_remark(line):
            if not typed:  # '#' may be the name of the first column
                stated = read_header(line, header)
                is_header = stated.delimiter and line[1:2] == stated.delimiter
                header = stated if is_header else header._replace(units=stated.units)
            continue
        try:
            typed[number] = split_line(line, header)
        except ValueError as fault:
            if not typed and not re.match(_HAS_A_TIME, line):
                header = read_header(line, header)
            else:
                faults[number] = str(fault)
    return header, typed, faults


class _TimeReader:
    """Reads one file's times. Its other lines show what '1.300' or a frame's number means."""

    def __init__(self, header: Header, lines: Iterable[Typed], frame_rate: float | None) -> None:
        times = [time for line in lines for time in line[:2]]
        self._header, self._video_rate = header, frame_rate
        self._mark = decimal_mark(times)
        self._has_minutes = any(re.fullmatch(r"\d\d?:\d\d", time) for time in times)
        codes = filter(None, (re.fullmatch(TIMECODE, time) for time in times))
        last_frame = max((int(code[5]) for code in codes if len(code[5]) == 2), default=0)
        rates = [*[frame_rate] * bool(frame_rate), *USUAL_FRAME_RATES]
        self._rate = next(rate for rate in rates if rate and last_frame < round(rate))
        drops_frames = any(";" in time for time in times)
        self.hour = self._seconds("01:00:00;00" if drops_frames else "01:00:00:00", 1)
        """Seconds in an hour of this file's timecode."""

    def span(self, line: Typed) -> Span:
        if self._header.counts_frames and not self._video_rate:
            raise ValueError("counts frames, whose length is not known here")
        try:
            start, end = map(self._seconds, line[:2], self._header.units)
        except ValueError:
            typed = f"{line.start} {line.end}"
            raise ValueError(f"has an impossible or unclear time in {typed!r}") from None
        span = Span(start, round(start + end, 6) if self._header.has_duration else end)
        may_be_thousands = not self._mark and re.fullmatch(GROUPED_BY_DOTS, line.end)
        if may_be_thousands and span.end - span.start < 1:
            raise ValueError(f"has the time {line.end}, whose dot may mark thousands")
        if span.end <= span.start:
            raise ValueError(f"ends {'before' if span.end < span.start else 'where'} it starts")
        if span.end > MAX_SECONDS:
            raise ValueError(f"ends past the limit of {MAX_SECONDS // HOUR} hours")
        return span

    def _seconds(self, time: str, unit: float) -> float:
        if code := re.fullmatch(TIMECODE, time):
            return self._timecode(code)
        if not re.fullmatch(NUMBER, time):
            # Excel saves 23:50 as it was typed, but 25:30 as 25:30:00.
            is_mangled = self._has_minutes and _is_on_the_minute(time) and parse_time(time) >= DAY
            return parse_time(time) / (60 if is_mangled else 1)
        if unit < 0.01 and not self._mark:  # nobody types thousandths of a millisecond
            time = re.sub("[.,]", "", time)
        if self._header.counts_frames:
            unit = 1 / self._rate
        return round(parse_time(ungrouped(time, self._mark)) * unit, 6)

    def _timecode(self, code: re.Match[str]) -> float:
        whole = parse_time(":".join(code.groups()[:3]))
        if len(code[5]) == 3:
            return round(whole + int(code[5]) / 1000, 3)
        counted = round(self._rate)
        frames = whole * counted + int(code[5])
        if code[4] == ":":
            return round(frames / self._rate, 6)
        # Drop-frame timecode, at 29.97 or 59.94, skips numbers in nine minutes of ten.
        counted = 30 if counted <= 30 else 60
        dropped = counted // 15 * (whole // 60 - whole // 600)
        return round((whole * counted + int(code[5]) - dropped) * 1.001 / counted, 6)


def _doubt(spans: list[Span], lines: list[Typed], header: Header) -> str:
    """Why lines that each make sense are, taken together, no highlights."""
    if not spans or any(":" in line.start for line in lines):
        return ""
    counting = [line.start for line in lines] == [str(n + 1) for n in range(len(lines))]
    if counting and header.end is None and 1 < len(lines) < min(span.end for span in spans) - 1:
        return "its lines are numbered, and have one time each"
    if all(span.end < 1 and span.end - span.start < 0.04 for span in spans):
        return "its times may be fractions of a day, as Excel keeps them"
    return ""


def _in_video_time(
    spans: list[Span], lines: list[Typed], length: float | None, hour: float
) -> tuple[list[Span], str]:
    """Undo what an editor or Excel did to the times. Also gives a remark on it."""
    first, last = min(spans).start, max(span.end for span in spans)
    if all(re.fullmatch(TIMECODE, line.start) for line in lines):
        if first < hour or last >= 2 * hour + (length or 0):
            return spans, ""
        if length and last > length >= last - hour:
            moved = [Span(round(start - hour, 6), round(end - hour, 6)) for start, end in spans]
            return moved, "counts from 01:00:00:00, as an editor's timeline does; read as such."
        return spans, "starts an hour in; if its timeline began at 01:00:00:00, take an hour off."
    # Excel takes 5:37 for hours and minutes, and may save it as 5:37:00.
    if all(_is_on_the_minute(time) for line in lines for time in line[:2]):
        if length and last > length + 60 and last / 60 <= length + 60:
            moved = [Span(start / 60, end / 60) for start, end in spans]
            return moved, "has times that Excel changed from MM:SS; changed back."
        if not length and min(end - start for start, end in spans) >= 300 and last > 3 * HOUR:
            return spans, "has times like 5:37:00; if Excel made them of MM:SS, change them back."
    return spans, ""


def _is_on_the_minute(time: str) -> bool:
    return bool(re.fullmatch(r"\d+:\d\d:00(\.0+)?", time))


def _no_labels(path: Path, cause: str) -> GaonengError:
    return GaonengError(
        f"{path} holds no labels{f' ({cause})' if cause else ''}. "
        "Write a start and an end on each line, as in 00:05:37 00:06:06."
    )


def _exact_clock(seconds: float) -> str:
    return precise_clock(seconds).rstrip("0").rstrip(".")
