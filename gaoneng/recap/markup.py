"""Removing Fountain's markup, page numbers and running heads from a screenplay."""

import html
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

# Fountain's boneyard and notes. Neither may hold its own opening, which keeps the search linear.
_HIDDEN = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[|\n\n).)*?\]\]", re.DOTALL)
_GONE = "\0"
_TITLE_PAGE = re.compile(r"(?i)\A\s*(?:title|credit|authors?|source|draft date):.*(?:\n.*\S.*)*")
_TAG = re.compile(r"(?i)</?(?:b|i|u|pre|html|body)>")
_EMPHASIS = re.compile(r"(?<!\\)\*+|(?<![\\\w])_+|(?<!\\)_+(?!\w)|\\(?=[*_])")
_NUMBER = r"[A-Z]{0,2}\d{1,4}(?:-?[A-Z]{1,2})?"
_FURNITURE = re.compile(
    rf"""(?x)
      (?:{_NUMBER}\.?\s*)?
      (?: \(?\s*(?:CONTINUED|CONT'D|OMITTED|OMIT)\b[\s:.)(\d]* | \(MORE\) )?
      (?:(?<=\s){_NUMBER}\.?)?
    | [-=_.~\s]+ | (?i:page\ \d+\.?) | (?:\#+|=)\ ?[^\W\d].* | \#+\ .*
    | (?i:.{{0,50}}\b(?:rev\.?|revised|revisions?|draft)\b.{{0,30}}\d+[/.-]\d+[/.-]\d+.{{0,20}})
    """
)
_TWICE_NUMBERED = re.compile(rf"({_NUMBER})\.?\s*(\D.*?)\s*\1\.?")
_MARGIN_NUMBER = re.compile(rf"{_NUMBER}\.?\s{{2,}}(?=[A-Z])")
_DATE_OR_PAGE = re.compile(r"\d/\d\d?/\d\d|\w\W{0,3} \d{1,3}\.$")
_ENDINGS = ("ing", "ed", "ly", "er", "ers", "tion", "tions", "ment", "ness")
_LONGEST_FURNITURE = 200
LEAST_PAGES = 20


class Row(NamedTuple):
    number: int
    """In the file, from 0."""
    indent: int
    text: str
    numbered: bool = False
    """Whether a scene number stood in the margin."""


def rows_of(text: str) -> list[Row]:
    """The file's lines, with a blank one between paragraphs and between pages."""
    text = html.unescape(_TAG.sub("", text))
    for hidden in (_TITLE_PAGE, _HIDDEN):
        text = hidden.sub(lambda found: _GONE + f"\n{_GONE}" * found[0].count("\n"), text)
    rows = [
        _row(number, line.replace(_GONE, ""))
        for number, line in enumerate(text.split("\n"))
        if _GONE not in line or line.strip(f" {_GONE}")
    ]
    return _unhyphenated(_single_spaced(_without_running_heads(rows)))


def _row(number: int, line: str) -> Row:
    line = line.expandtabs()
    text = _EMPHASIS.sub("", line).strip()
    indent = len(line) - len(line.lstrip())
    if len(text) > _LONGEST_FURNITURE:
        return Row(number, indent, " ".join(text.split()))
    spaced_once = " ".join(text.split())
    if _FURNITURE.fullmatch(spaced_once):
        return Row(number, indent, "")
    if (twice := _TWICE_NUMBERED.fullmatch(spaced_once)) and twice[2].isupper():
        return Row(number, indent, twice[2], numbered=True)
    if (margin := _MARGIN_NUMBER.match(text)) and text.isupper():
        return Row(number, indent, " ".join(text[margin.end() :].split()), numbered=True)
    return Row(number, indent, spaced_once)


def _without_running_heads(rows: list[Row]) -> list[Row]:
    """The title and date that head every page."""
    shapes = {row: re.sub(r"\d+", "0", row.text) for row in rows if _DATE_OR_PAGE.search(row.text)}
    pages = Counter(shapes.values())
    return [
        row._replace(text="") if pages[shapes.get(row, "")] >= LEAST_PAGES else row for row in rows
    ]


def _unhyphenated(rows: list[Row]) -> list[Row]:
    """'sing-' / 'ing' is one word if the script has it elsewhere; 'well-' / 'known' is two."""
    known = set(re.findall(r"[a-z]+", " ".join(row.text for row in rows).lower()))
    emptied = set()
    for at in range(len(rows) - 1):
        row, below = rows[at], rows[at + 1]
        if not row.text.endswith("-") or not (head := re.search(r"([A-Za-z]+)-$", row.text[-30:])):
            continue
        if tail := re.match(r"([a-z]+)\S* ?", below.text):
            whole = (head[1] + tail[1]).lower() in known or tail[1] in _ENDINGS
            rows[at] = row._replace(text=row.text[: -1 if whole else None] + tail[0].rstrip())
            rows[at + 1] = below._replace(text=below.text[tail.end() :])
            if not rows[at + 1].text:
                emptied.add(at + 1)
    return [row for at, row in enumerate(rows) if at not in emptied]


def _single_spaced(rows: list[Row]) -> list[Row]:
    """Undo a blank line put after every line, which would part each speaker from the speech."""
    filled = [at for at, row in enumerate(rows) if row.text]
    steps = [after - before for before, after in pairwise(filled)]
    if 1 in steps or steps.count(2) > 0.9 * len(steps):
        return rows
    return [row for at, row in enumerate(rows) if row.text or not (at and rows[at - 1].text)]
