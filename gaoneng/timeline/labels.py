"""Label files: the highlights that a person typed, a start and an end on each line."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from gaoneng.comments.clock import HOURS, MINUTES, SECONDS, parse_time
from gaoneng.comments.limits import MAX_SECONDS
from gaoneng.errors import GaonengError
from gaoneng.files import decode_text, opened
from gaoneng.timeline.spans import Span, precise_clock

MAX_BYTES = 4 << 20
MAX_LINE = 2000
NOTES_SHOWN = 20

# One character for one, so that a match's place also holds in the line as typed.
_HALF_WIDTH = str.maketrans("０１２３４５６７８９：．，；～－∶", "0123456789:.,;~-:")
_CLOCK = r"\d+(?::\d+){1,2}(?:\.\d+|,\d+(?![\d:]))?"
_WITH_UNITS = rf"(?:\d+(?:\.\d+)?(?:{HOURS}|{MINUTES}|{SECONDS})){{1,3}}(?![a-z])"
_PLAIN = r"\d+(?:\.\d+)?"
_TIME = rf"(?:{_CLOCK}|{_WITH_UNITS}|{_PLAIN})"
_BETWEEN = r"(?:[\s\"'\[\]()]|[-‐‑‒–—―−~〜,;、|>→至到]|to)+"
_ENDED = r"(?![\d]|[:.]\d)"
_LEAD = r"[\s\"'\[(【,;|]*"
_TAG = r"[^\s:]{0,20}[^\W\d][^\s:]{0,20}\s+"  # P1, 第1段
# Tried in turn. A comma in plain seconds is a decimal point only if another mark parts the times.
_SPANS = (
    rf"{_LEAD}(\d+,\d+|\d+(?=\D+\d+,\d))\"?"
    rf"(?:\t|;| ?[-–~] ?|,\"|(?<=\"),)\"?(\d+(?:,\d+)?){_ENDED}",
    rf"{_LEAD}(\d+,\d+) +(\d+,\d+){_ENDED}",
    rf"(?:\d+[.)、]?[\s,;\"]+|[-*•]\s+|[^\d-]*[^\d:.-]|{_TAG})?({_CLOCK}){_BETWEEN}({_CLOCK}){_ENDED}",
    rf"{_LEAD}(?:[-*•] +|\d+[.)] +)?({_TIME}){_BETWEEN}({_TIME}){_ENDED}",
)
_DURATION_NAME = r"(?i)\W*(duration|length|dur\b|时长|時長|长度|長度|持续|持續)"
_HAS_A_TIME = r"\W*\d+\b(?![-/年]\d\d?[-/月])|.*\d[:：分]\d|(?:NaN|n/?a|null|-)?[\s,;]+\d"
_GROUPED = r'(?<![^"\t;])\d{1,3}(?:,\d{3})+\.\d+(?![^"\t;])'
_START_NAME = r"(?i)\W*(start|begin|from|in\b|开始|開始|起)"


class Labels(NamedTuple):
    spans: list[Span]
    """In the file's order, and not merged."""
    notes: tuple[str, ...]
    titles: list[str]
    """What was typed after each span."""


class _Header(NamedTuple):
    """What a spreadsheet's first row says of the lines below it."""

    leading: int = 0
    """Cells before the start: in 'no,start,end', the first number on a line is not a time."""
    between: str = ""
    """The pattern that parts cells; empty if the start's column is not named."""
    unit: float = 1
    """Seconds in a plain number."""
    has_duration: bool = False


def read_labels(path: Path, encoding: str | None = None) -> Labels:
    """The spans of a label file. A line that makes no sense is skipped and named, never guessed."""
    spans: list[Span] = []
    titles, faults = [], []
    header, has_text = _Header(), False
    for number, line in enumerate(_lines(path, encoding), 1):
        if line.startswith(("#", "//")) or not re.search(r"\w", line):
            continue
        has_text = True
        *before, rest = (
            re.split(header.between, line, maxsplit=header.leading) if header.leading else [line]
        )
        try:
            span, title = _parse_line(rest, header)
        except ValueError as fault:
            if not spans and not re.match(_HAS_A_TIME, line):
                header = _read_header(line)
            else:
                faults.append(f"line {number} {fault}")
            continue
        spans.append(span)
        titles.append(title or next((c.strip() for c in before if not c.isdecimal()), ""))
    if not spans and (faults or has_text):
        raise GaonengError(
            f"{path} holds no labels{f' ({faults[0]})' if faults else ''}. "
            "Write a start and an end on each line, as in 00:05:37 00:06:06."
        )
    notes = [f"{path.name} {fault}, so it was skipped." for fault in faults[:NOTES_SHOWN]]
    if len(faults) > NOTES_SHOWN:
        notes.append(f"{path.name} has {len(faults) - NOTES_SHOWN} more lines that were skipped.")
    if not spans:
        notes.append(f"{path.name} holds no labels.")
    return Labels(spans, tuple(notes), titles)


def format_labels(spans: Iterable[Span], titles: Sequence[str] = ()) -> str:
    """A label file's text, to the millisecond."""
    lines = []
    for span, title in zip_longest(spans, titles, fillvalue=None):
        if span is not None:
            words = " ".join((title or "").split())
            if _title(f" {words}") != words or _second_span(words):
                words = '"' + words.replace('"', '""') + '"'
            lines.append(f"{_exact_clock(span.start)} {_exact_clock(span.end)} {words}".rstrip())
    return "".join(f"{line}\n" for line in lines)


def _lines(path: Path, encoding: str | None) -> list[str]:
    with opened(path, "a label file") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise GaonengError(
            f"{path} is over {MAX_BYTES >> 20} MiB, too big for labels. Give a label file."
        )
    text = "".join(decode_text([data], path, encoding))
    text = re.sub("[\ufeff\u200b\u200e\u200f\0]", "", text)
    return [line[:MAX_LINE].strip(" ") for line in re.split(r"\r\n|[\r\n]", text)]


def _parse_line(line: str, header: _Header) -> tuple[Span, str]:
    line = re.sub(_GROUPED, lambda number: number[0].replace(",", ""), line)
    plain = re.sub(r"(?<=\d)['′’](?=\d\d)", ":", line.translate(_HALF_WIDTH))
    match = next(filter(None, (re.match(span, plain, re.IGNORECASE) for span in _SPANS)), None)
    if match is None:
        raise ValueError("has no start and end")
    try:
        start, end = (parse_time(t) * (1 if ":" in t else header.unit) for t in match.groups())
    except ValueError:
        raise ValueError(f"has an impossible or unclear time in {match[0].strip()!r}") from None
    span = Span(start, start + end if header.has_duration else end)
    third = re.match(r'[\s,;"]+(\d+(?:\.\d+)?)(?![^\s,;"])', plain[match.end() :])
    if third and float(third[1]) > end and ":" not in match[0] and not header.between:
        raise ValueError("has three numbers and no header, such as no,start,end")
    if span.end <= span.start:
        raise ValueError(f"ends {'before' if span.end < span.start else 'where'} it starts")
    if span.end > MAX_SECONDS:
        raise ValueError(f"ends past the limit of {MAX_SECONDS // 3600} hours")
    if _second_span(plain[match.end() :]):
        raise ValueError("has more than one span")
    before = line[: match.start(1)]
    return span, _title(line[match.end() :]) or (
        _title(before) if re.search(r"[^\W\d]", before) else ""
    )


def _second_span(rest: str) -> bool:
    return bool(re.match(rf"[\s,;、]*{_CLOCK}{_BETWEEN}{_CLOCK}", rest.translate(_HALF_WIDTH)))


def _title(typed: str) -> str:
    title = re.sub(r"^[\"'\])】]?[\s,，;；:：|]*(?:[-–—#]\s+)?", "", typed).strip().rstrip(",;|\t ")
    if len(title) > 1 and title[0] == title[-1] == '"':
        return title[1:-1].replace('""', '"')
    return title


def _read_header(line: str) -> _Header:
    between = r"[,;\t]" if re.search(r"[,;\t]", line) else r"\s+"
    cells = re.split(between, re.sub(r"(?i) (time|\(\w+\))", r"_\1", line))
    for at, (cell, following) in enumerate(pairwise(cells)):
        if re.match(_START_NAME, cell):
            unit = 0.001 if re.search(r"(?i)(?<![a-z])ms\b|(?-i:Ms)\b|millis|毫秒", cell) else 1
            return _Header(at, between, unit, bool(re.match(_DURATION_NAME, following)))
    return _Header()


def _exact_clock(seconds: float) -> str:
    return precise_clock(seconds).rstrip("0").rstrip(".")
