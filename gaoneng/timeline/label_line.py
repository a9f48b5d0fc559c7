"""One line of a label file as a start, an end and a title, all still as typed."""

import re
from typing import NamedTuple

from gaoneng.comments.clock import HOURS, MINUTES, SECONDS
from gaoneng.comments.digits import GROUPED_BY_COMMAS, NUMBER
from gaoneng.timeline.label_header import Header

TIMECODE = r"(\d\d?)[:;](\d\d)[:;](\d\d)([:;])(\d{2,3})(?!\d|[:.]\d)"
"""An editor's HH:MM:SS:FF. A semicolon before the frames marks drop-frame timecode."""

# One character for one, so that a match's place also holds in the line as typed.
_HALF_WIDTH = str.maketrans("０１２３４５６７８９：．，；～－∶", "0123456789:.,;~-:")
_CLOCK = (
    r"(?:(?:\d\d?:\d\d:\d\d[:;]\d{2,3}(?![\d:])|\d\d(?:;\d\d){3}(?!\d))"
    r"|\d+(?::\d+){1,2}(?:\.\d+|,\d+(?![\d:]))?)"
)
_WITH_UNITS = rf"(?:\d+(?:\.\d+)?(?:{HOURS}|{MINUTES}|{SECONDS})){{1,3}}(?![a-z])"
_PLAIN = r"\d+(?:\.\d+)?"
_TIME = rf"(?:{_CLOCK}|{_WITH_UNITS}|{_PLAIN})"
_RANGE = r"[-‐‑‒–—―−~〜>→至到]|to"
_BETWEEN = rf"(?:[\s\"'\[\](),;、|]|{_RANGE})+"
_ENDED = r"(?![\d]|[:.]\d)"
_LEAD = r"[\s\"'\[(【,;|]*"
_TAG = r"[^\s:]{0,20}[^\W\d][^\s:]{0,20}\s+"  # P1, 第1段
_NUMBER_CELLS = rf"(?:\"? *(?:[\t;|]|{_RANGE}) *\"?|\"?,\"|\",)"
_SPACED = r"\d{1,3}\s\d{3}(?:[.,]\d+)?"
# Tried in turn. A comma is within a number only if another mark parts the times.
_SPANS = (
    rf"{_LEAD}(?!{_CLOCK})({NUMBER}){_NUMBER_CELLS}((?>{NUMBER})){_ENDED}(?!{HOURS}|{MINUTES})",
    rf"{_LEAD}({_SPACED}) +({_SPACED}){_ENDED}",
    rf"{_LEAD}(\d+,\d+|\d+\.\d{{3}},\d+|{GROUPED_BY_COMMAS}\.\d+) +([\d.,]+\d){_ENDED}",
    rf"(?:\d+[.)、]?[\s,;\"]+|[-*•]\s+|[^\d-]*[^\d:.-]|{_TAG})??({_CLOCK}){_BETWEEN}({_CLOCK}){_ENDED}",
    rf"{_LEAD}(?:[-*•] +|\d+[.)] +)?({_TIME}){_BETWEEN}({_TIME}){_ENDED}",
)


class Typed(NamedTuple):
    start: str
    end: str
    title: str


def split_line(line: str, header: Header) -> Typed:
    """Raises ValueError with the rest of a sentence that begins 'line 3'."""
    if header.start is None:
        return _split_freely(line, is_named=False)
    if header.delimiter and header.delimiter in line:
        return _split_cells(line, header, header.start)
    *before, rest = line.split(maxsplit=0 if header.delimiter else header.start)
    typed = _split_freely(rest, is_named=header.end is not None and not header.delimiter)
    if header.end is None and not header.delimiter and _is_number(typed.start, typed.end):
        raise ValueError("has no end, as the header names only one time")
    return typed._replace(title=typed.title or _first_words(before))


def _split_cells(line: str, header: Header, start: int) -> Typed:
    cells = header.cells(line)
    times = [_half_width(cell).strip() for cell in cells] + [""] * header.width
    end = start if header.end is None else header.end
    if end != start and all(
        re.fullmatch(rf"(?i){NUMBER}|{_TIME}", times[at]) for at in (start, end)
    ):
        typed = Typed(times[start], times[end], "")
    else:
        typed = _split_freely("".join(cells[start : start + 1]), is_named=False)
        end = start
    after = cells[max(start, end) + 1 :]
    if header.title is not None and header.title < len(cells):
        title = cells[header.title]
        if header.title > end and len(cells) > header.width:  # an unquoted delimiter
            title = header.delimiter.join(cells[header.title :][: len(cells) - header.width + 1])
    else:
        title = header.delimiter.join(after).strip(f"{header.delimiter} ")
    return typed._replace(title=title.strip() or typed.title or _first_words(cells[:start]))


def _split_freely(line: str, is_named: bool) -> Typed:
    """`is_named` says that a header vouches for the first two values being a start and an end."""
    plain = _half_width(line)
    match = next(filter(None, (re.match(span, plain, re.IGNORECASE) for span in _SPANS)), None)
    if match is None:
        raise ValueError("has no start and end")
    start, end = match.groups()
    rest = plain[match.end() :]
    is_range = re.search(_RANGE, plain[match.end(1) : match.start(2)], re.IGNORECASE)
    if not is_named and not is_range and _is_number(start) != _is_number(end) and start != "0":
        raise ValueError("has one time and a number, which may be no start and end")
    third = re.match(rf'[\s,;"]+({_PLAIN})(?![^\s,;"])', rest)
    if third and not is_named and re.fullmatch(_PLAIN, end) and float(third[1]) > float(end):
        raise ValueError("has three numbers and no header, such as no,start,end")
    if opens_with_a_span(rest):
        raise ValueError("has more than one span")
    before = line[: match.start(1)]
    lead = tidy_title(before) if re.search(r"[^\W\d]", before) else ""
    return Typed(start, end, tidy_title(line[match.end() :]) or lead)


def opens_with_a_span(text: str) -> bool:
    return bool(re.match(rf"[\s,;、]*{_CLOCK}{_BETWEEN}{_CLOCK}", text.translate(_HALF_WIDTH)))


def tidy_title(typed: str) -> str:
    title = re.sub(r"^[\"'\])】]?[\s,，;；:：|]*(?:[-–—#]\s+)?", "", typed).strip().rstrip(",;|\t ")
    if len(title) > 1 and title[0] == title[-1] == '"':
        return title[1:-1].replace('""', '"')
    return title


def _half_width(text: str) -> str:
    return re.sub(r"(?<=\d)['′’](?=\d\d(?!\d))", ":", text.translate(_HALF_WIDTH))


def _is_number(*times: str) -> bool:
    return all(re.fullmatch(NUMBER, time) for time in times)


def _first_words(cells: list[str]) -> str:
    return next((cell.strip() for cell in cells if re.search(r"[^\W\d]", cell)), "")
