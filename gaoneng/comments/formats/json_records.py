"""Any JSON or JSON Lines file. Its first records say if it is a known platform's."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from gaoneng.comments.collector import Collector
from gaoneng.comments.formats import JsonFormat, json_formats
from gaoneng.comments.json_scan import LINE_BY_LINE, USUAL_KEY, Records
from gaoneng.comments.source import Source
from gaoneng.comments.wrong_kind import wrong_kind

RECORDS_TRIED = 1000
KEYS_TRIED = 50
FIRST_TRIED = 20
KNOWN = 3
"""The likeness of a known platform's record: more than any other can have."""

_LIST = re.compile(r'"([^"\\]{1,80})"\s*+:\s*+\[\s*+(?=\{)')
_NEXT_OBJECT = re.compile(r"[\s,]*+(?=\{)")
_decode = json.JSONDecoder(strict=False).raw_decode


def recognises(source: Source) -> bool:
    # A table may open with a bracket too, as in '[doge],12.5'. JSONP opens with a call.
    opening = r'([\w$.]+\(\s*)?\{\s*("|\}|\Z)|\[\s*(\{|\[\s*[\[\]{"\d]|\]\s*\Z|\Z)'
    return bool(re.match(opening, source.head))


def record_end(source: Source) -> bytes:
    """Only JSON Lines is appended to."""
    return b"\n" if re.match(r"\{.*\}\s*[\r\n]\{", source.head) else b""


def read(source: Source, found: Collector) -> None:
    key, likeness = _place_of_records(source)
    is_document = source.head.startswith("{") and not LINE_BY_LINE.search(source.head)
    while is_document and likeness < 2 and source.look_further():
        key, likeness = _place_of_records(source)
    in_pages = likeness < KNOWN and re.match(r"\[\s*\[", source.head)
    is_unlisted = likeness < 2 or (likeness == 2 and is_document and key is None)
    if in_pages or (is_unlisted and not re.search(USUAL_KEY, source.head)):
        from gaoneng.comments.formats import json_tables

        if json_tables.recognises(source):
            return json_tables.read(source, found)
    records = Records(source, found, lambda record: _likeness(record, source) >= 2, key)
    batches = records.batches()
    platform = None
    first: list[Any] = []
    while (
        not platform and len(first) <= RECORDS_TRIED and (batch := next(batches, None)) is not None
    ):
        first += batch
        platform = _format_of(first, source)
    if platform:
        _read_known(platform, chain([first], batches), found)
    elif first:
        from gaoneng.comments.tabular.nested import read_records

        read_records(chain(first, chain.from_iterable(batches)), found)
    elif source.cut_short:
        raise source.error("is cut short before its first comment. Download it again.")
    elif not records.met_array:
        raise wrong_kind(source)
    return None


def _read_known(platform: JsonFormat, batches: Iterator[list[Any]], found: Collector) -> None:
    for batch in batches:
        if hasattr(platform, "read_batch"):
            platform.read_batch(batch, found)
        else:
            found.add(batch, platform.row)
    if hasattr(platform, "finish"):
        platform.finish(found)


def _place_of_records(source: Source) -> tuple[str | None, int]:
    """The key whose lists look most like comments, and how much; None for the top level."""
    head = source.head
    best: tuple[str | None, int] = None, -1
    if not re.match(rf"\{{\s*+{USUAL_KEY}", head):
        # A log may open with arrivals and gifts.
        for record in islice(_objects_from(head, head.find("{")), FIRST_TRIED):
            likeness = _likeness(_without_lists(record), source)
            if likeness == KNOWN:
                return None, KNOWN
            if likeness > best[1] and (likeness or head.startswith("[")):
                best = None, likeness
    tried = set[str]()
    for opening in _LIST.finditer(head):
        if (key := opening[1]) in tried or len(tried) == KEYS_TRIED:
            continue
        tried.add(key)
        for record in islice(_objects_from(head, opening.end()), 1):
            likeness = _likeness(record, source)
            if likeness == KNOWN:
                return key, KNOWN
            # A page of comments may have a time and a message of its own, as its status.
            is_page = best == (None, 2) and head.count(f'"{key}"', 0, opening.end() + 2000) <= 2
            if likeness > best[1] or (likeness == 2 and is_page):
                best = key, likeness
    return best


def _objects_from(text: str, at: int) -> Iterator[Any]:
    """Those that follow one another from `at`, as far as they are whole."""
    with suppress(ValueError, RecursionError):
        while at >= 0:
            record, end = _decode(text, at)
            yield record
            following = _NEXT_OBJECT.match(text, end)
            at = following.end() if following else -1


def _without_lists(record: Any) -> Any:
    """A page without the lists of records in it, whose fields are not its own."""
    if isinstance(record, dict):
        return {key: _without_lists(value) for key, value in record.items()}
    listed = isinstance(record, list) and any(isinstance(each, dict) for each in islice(record, 1))
    return "" if listed else record


def _likeness(record: Any, source: Source) -> int:
    if _format_of([record], source):
        return KNOWN
    from gaoneng.comments.tabular.nested import likeness

    return likeness(record, source)


def _format_of(records: list[Any], source: Source) -> JsonFormat | None:
    objects = [record for record in records[:RECORDS_TRIED] if isinstance(record, dict)]
    asked = {source.reading.time_column, source.reading.text_column}
    if objects and asked & objects[0].keys():
        return None
    return next((each for each in json_formats() if any(map(each.recognises, objects))), None)
