"""Any other XML: the element that repeats and has a time and a text is a comment."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from gaoneng.comments.collector import Collector
from gaoneng.comments.source import Source
from gaoneng.comments.tabular.nested import likeness, read_records
from gaoneng.comments.xml_scan import attributes, root_name, unescape

OTHER_ROOTS = {"html", "svg", "rss", "feed", "tt", "timedtext", "transcript", "xmeml", "fcpxml"}
TAGS_TRIED = 30

_ATTRIBUTES = r"""(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+\s*+"""
_TOKEN = re.compile(
    rf"<(/?)([^\W\d][\w:.-]*+)({_ATTRIBUTES})(/?)>|(<!\[CDATA\[.*?(?:\]\]>|\Z)|[^<]++|<)", re.DOTALL
)


def recognises(source: Source) -> bool:
    return root_name(source).lower() not in {"", *OTHER_ROOTS} and _opening(source) is not None


def read(source: Source, found: Collector) -> None:
    read_records(_records(source, found, _opening(source) or ""), found)


def _opening(source: Source) -> str | None:
    """How a comment's element begins, as in '<item>' or '<item '."""
    openings = Counter(re.findall(r"<[^\W\d][\w:.-]*+[\s>]", source.head))
    for opening, _ in openings.most_common(TAGS_TRIED):
        first = _pattern(opening).search(source.head)
        if first and likeness(_record(first[0]), source) == 2:
            return str(opening)
    return None


def _pattern(opening: str) -> re.Pattern[str]:
    tag = re.escape(opening[1:-1])
    inside = rf"(?:[^<]++|<(?!/?{tag}[\s>]))*+"
    return re.compile(rf"<{tag}{_ATTRIBUTES}(?:/>|>{inside}</{tag}\s*+>)")


def _records(source: Source, found: Collector, opening: str) -> Iterator[dict[str, Any]]:
    pattern, block, broken = _pattern(opening), "", 0
    for block in source.blocks(opening):
        found.skip_damaged(broken)
        whole = pattern.findall(block)
        broken = max(block.count(opening) - len(whole), 0)
        yield from map(_record, whole)
    if f"</{root_name(source)}" in block:
        found.skip_damaged(broken)
    else:
        source.cut_short = True


def _record(markup: str) -> dict[str, Any]:
    """The element's attributes and children. Its own words, if it has any, are its 'text'."""
    stack: list[tuple[str, dict[str, Any], list[str]]] = [("", {}, [])]
    for closes, tag, written, is_empty, words in _TOKEN.findall(markup):
        if tag and not closes:
            fields = {name: unescape(value) for name, value in attributes(written).items()}
            stack.append((tag.rpartition(":")[2], fields, []))
        if not tag:
            stack[-1][2].append(words)
        elif (closes or is_empty) and len(stack) > 1:
            name, fields, pieces = stack.pop()
            text = unescape("".join(pieces))
            if fields and text.strip():
                fields.setdefault("text", text)
            stack[-1][1].setdefault(name, fields or text)
    record = next(iter(stack[0][1].values()), None)
    return record if isinstance(record, dict) else {}
